//! What a file's name says about it.

use super::{history, manifest, progress, receipt};

/// The one source text.
pub const ARTICLE: &str = "article.md";
/// The list of sums that seals a drop.
pub const SEAL: &str = "SHA256SUMS";
/// The folder of what the desk has drawn, fetched or had written.
pub const GENERATED: &str = "generated";
/// The folder of the released revision.
pub const OUT: &str = "out";
/// The folder of the page checks.
pub const CHECKS: &str = "checks";
/// A package's lock file.
pub const LOCK: &str = ".lock";

/// What a file or folder is to the desk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Something that its author meant to send.
    Content,
    /// What desktops, editors and sync tools leave about. It is ignored in silence.
    Litter,
    /// A sign that a transfer is under way.
    InTransit,
    /// A sync tool's second version of a file.
    Conflict,
    /// Any other name that starts with a dot. It is disregarded, and that is reported.
    Hidden,
}

/// The role of one file or folder name, at any depth.
pub fn role(name: &str) -> Role {
    const LITTER: &[&str] = &[
        ".ds_store",
        ".appledouble",
        ".localized",
        ".spotlight-v100",
        ".trashes",
        ".fseventsd",
        ".temporaryitems",
        "__macosx",
        "icon\r",
        "thumbs.db",
        "ehthumbs.db",
        "desktop.ini",
        "$recycle.bin",
        "@eadir",
        "#recycle",
        ".directory",
        "lost+found",
        ".stfolder",
        ".stversions",
        ".stignore",
        ".dropbox",
        ".dropbox.attr",
        ".dropbox.cache",
        "4913",
        LOCK,
    ];
    let lower = name.to_ascii_lowercase();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| lower.starts_with(prefix));
    let ends = |suffixes: &[&str]| suffixes.iter().any(|suffix| lower.ends_with(suffix));
    if LITTER.contains(&lower.as_str()) || starts(&["._", ".#", "~$", crate::durable::TEMP_PREFIX])
    {
        Role::Litter
    } else if starts(&[".~tmp~", ".rsync-partial", ".syncthing.", "~syncthing~"])
        || ends(&[".icloud", ".crdownload", ".part", ".partial", ".filepart", ".download"])
        || is_rsync_temporary(name)
    {
        Role::InTransit
    } else if ends(&["~", ".swp", ".swx", ".swo", ":zone.identifier"])
        || (starts(&["#"]) && ends(&["#"]))
    {
        Role::Litter
    } else if [".sync-conflict-", "conflicted copy", "競合コピー"]
        .iter()
        .any(|mark| lower.contains(mark))
    {
        Role::Conflict
    } else if starts(&["."]) {
        Role::Hidden
    } else {
        Role::Content
    }
}

/// rsync writes to `.<name>.<six random characters>`. A word in lower case, as in `.env.sample`, is
/// not taken for those.
fn is_rsync_temporary(name: &str) -> bool {
    name.strip_prefix('.').and_then(|rest| rest.rsplit_once('.')).is_some_and(|(_, random)| {
        random.len() == 6
            && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !random.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}

/// Whether a folder of this name in `packages/` is taken for a package.
pub fn is_id(name: &str) -> bool {
    !name.starts_with('.') && role(name) != Role::Litter
}

/// Whether a path within a package is its manifest.
pub fn is_manifest(path: &str) -> bool {
    manifest::NAMES.iter().any(|name| path.eq_ignore_ascii_case(name))
}

/// Whether a path within a package is, or lies in, one of the desk's own records.
pub fn is_record(path: &str) -> bool {
    let top = crate::text::fold(path.split('/').next().unwrap_or(path));
    [GENERATED, OUT, CHECKS, receipt::FOLDER, progress::FILE, history::FILE].contains(&top.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_told_apart() {
        for (name, expected) in [
            ("図 1.png", Role::Content),
            ("._article.md", Role::Litter),
            (".manifest.yaml.swp", Role::Litter),
            (".article.md.Xk29fq", Role::InTransit),
            (".~tmp~", Role::InTransit),
            (".cover.png.icloud", Role::InTransit),
            ("manifest.sync-conflict-20270102-101010-ABCDEFG.yaml", Role::Conflict),
            (".env.sample", Role::Hidden),
        ] {
            assert_eq!(role(name), expected, "{name}");
        }
    }
}
