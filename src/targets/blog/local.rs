//! Serving the local blog's files the way Cloudflare Pages would.

use percent_encoding::percent_decode_str;

use crate::desk::Desk;
use crate::{files, limits};

/// The answer to a request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Served {
    /// 200, 308 or 404.
    pub status: u16,
    /// The value of `Content-Type`.
    pub media_type: String,
    /// The body.
    pub bytes: Vec<u8>,
    /// With status 308, the value of `Location`. It is relative to the address asked for.
    pub redirect: Option<String>,
}

/// The answer to a GET of `request_path`, which is below the local blog's address, still
/// percent-encoded, and without its query. No hidden file is served and no link in the site is followed.
pub fn serve_local(desk: &Desk, request_path: &str) -> Served {
    let site = desk.local_site();
    let site = site.canonicalize().unwrap_or(site);
    let read = |path: &str| {
        let hidden = path.split('/').any(|name| name.is_empty() || name.starts_with('.'));
        (!hidden).then(|| files::read_beneath(&site, path, limits::FILE_BYTES).ok()).flatten()
    };
    let request = request_path.trim_prefix('/');
    let path = percent_decode_str(request).decode_utf8_lossy();
    let is_folder = path.is_empty() || path.ends_with('/');
    let file = if is_folder { format!("{path}index.html") } else { path.to_string() };
    let name = request.rsplit('/').next().unwrap_or_default();
    match read(&file) {
        Some(_) if name == "index.html" => moved("./".into()),
        Some(bytes) => content(200, &file, bytes),
        None if read(&format!("{path}/index.html")).is_some() => moved(format!("./{name}/")),
        None => match (read(&format!("{path}.html")), read("404.html")) {
            (Some(page), _) => content(200, "page.html", page),
            (None, Some(page)) => content(404, "404.html", page),
            (None, None) => {
                content(404, "404.txt", b"Nothing has been published here yet.\n".into())
            }
        },
    }
}

fn content(status: u16, file: &str, bytes: Vec<u8>) -> Served {
    let kind = mime_guess::from_path(file).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    Served { status, media_type: format!("{kind}{charset}"), bytes, redirect: None }
}

fn moved(to: String) -> Served {
    Served { redirect: Some(to), ..content(308, "moved.txt", Vec::new()) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desk::settings::Settings;
    use crate::durable;

    #[test]
    fn only_the_sites_own_files_are_served() {
        let root = tempfile::tempdir().unwrap();
        let desk = Desk::with_settings(root.path().into(), Settings::default());
        for file in ["site/posts/a/index.html", "site/404.html", "site/.git/config", "private"] {
            durable::write(&root.path().join(file), file).unwrap();
        }
        std::os::unix::fs::symlink(root.path(), root.path().join("site/out")).unwrap();
        let get = |path| serve_local(&desk, path);

        assert_eq!(get("/posts/a/").bytes, b"site/posts/a/index.html");
        assert_eq!(get("/posts/a/").media_type, "text/html; charset=utf-8");
        assert_eq!(get("/posts/a").redirect.unwrap(), "./a/");
        assert_eq!(get("/posts/a/index.html").redirect.unwrap(), "./");
        for path in
            ["/", "/posts/b/", "/.git/config", "/%2egit/config", "/../private", "/out/private"]
        {
            assert_eq!(
                (get(path).status, get(path).bytes),
                (404, b"site/404.html".into()),
                "{path}"
            );
        }
    }
}
