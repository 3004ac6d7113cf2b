//! A desk, its blog's repository and a host, driven through the publisher alone.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use axum::Router;
use axum::http::{Response, Uri};
use henshubu::clock::Clock;
use henshubu::cx::{Cancel, Cx};
use henshubu::desk::Desk;
use henshubu::desk::settings::Settings;
use henshubu::package::Package;
use henshubu::package::progress::Progress;
use henshubu::package::revision::{Picture, Revision};
use henshubu::picture::{self, Encoded};
use henshubu::problem;
use henshubu::stop::Stop;
use henshubu::targets::{LocalBlog, Post, Published, Publisher, blog};
use henshubu::{durable, record};
use tempfile::TempDir;
use url::Url;

use crate::standins::server::Server;

pub struct Rig {
    pub folder: TempDir,
    pub desk: Desk,
    pub clock: Clock,
    pub local: LocalBlog,
    pub host: Server,
}

/// A package with a released revision.
pub struct Article {
    pub package: Package,
    pub revision: Revision,
}

impl Article {
    pub fn post(&self) -> Post<'_> {
        Post { package: &self.package, revision: &self.revision }
    }

    /// Does what `approved` would, and returns what was accepted.
    pub fn approve(&mut self, stop: Stop) -> String {
        let Stop::Review(review) = stop else { panic!("not a review: {stop:?}") };
        self.package.progress.approvals.extend(review.accepts);
        problem::list(&review.findings)
    }

    /// Releases another text.
    pub fn revise(&mut self, markdown: &str) {
        self.revision.markdown = markdown.into();
        self.release();
    }

    pub fn release(&self) {
        record::write(&Revision::path(self.package.folder()), &self.revision).unwrap();
    }

    pub fn add_picture(&mut self, src: &str, picture: Encoded) {
        self.revision.pictures.insert(src.into(), store(self.package.folder(), picture));
    }
}

impl Rig {
    /// A desk with no settings, whose `site/` the host serves.
    pub fn local() -> Self {
        Self::hosting("desk")
    }

    /// A desk whose blog is an empty bare repository. `settings` are further keys of `blog`.
    pub fn remote(settings: &str) -> Self {
        let mut rig = Self::hosting("host");
        git(rig.folder.path(), &["init", "--bare", "--initial-branch=main", "remote.git"]);
        rig.configure(&format!(
            "blog: {{repo: ../remote.git, url: '{}', {settings}}}",
            rig.host.url()
        ));
        rig
    }

    fn hosting(served: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| Desk::with_settings(folder.path().join(name), Settings::default());
        let (desk, served) = (at("desk"), at(served));
        desk.create_folders().unwrap();
        let host = Server::start(Router::new().fallback(move |uri: Uri| async move {
            let served = blog::serve_local(&served, uri.path());
            let mut response = Response::builder().status(served.status);
            if let Some(to) = served.redirect {
                response = response.header("location", to);
            }
            let body = axum::body::Body::from(served.bytes);
            response.header("content-type", served.media_type).body(body).unwrap()
        }));
        let url: Url = host.url().parse().unwrap();
        let local = LocalBlog { public: url.clone(), served: url };
        Self { folder, desk, clock: Clock::system(), local, host }
    }

    pub fn configure(&mut self, settings: &str) {
        self.desk =
            Desk::with_settings(self.desk.root().into(), Settings::parse(settings).unwrap());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn cx(&self) -> Cx {
        Cx::new(self.clock.clone(), Cancel::default(), Duration::from_mins(5))
    }

    pub fn publisher(&self) -> Box<dyn Publisher + '_> {
        blog::publisher(&self.desk, &self.local)
    }

    /// A released article whose id, slug and owner are all `name`.
    pub fn article(&self, name: &str) -> Article {
        let folder = self.desk.package(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("manifest.yaml"), "title: t\n").unwrap();
        let progress = Progress { id: name.into(), ..Progress::default() };
        fs::write(folder.join("progress.json"), record::encode(&progress)).unwrap();
        let revision = Revision {
            owner: name.into(),
            title: format!("記事 {name}"),
            slug: name.into(),
            description: None,
            date: "2026-05-01T09:00+09:00".parse().unwrap(),
            tags: vec!["AI".into()],
            note: Default::default(),
            substack: Default::default(),
            cover: store(&folder, plain_picture(40)),
            cover_is_card: true,
            cover_src: None,
            pictures: Default::default(),
            illustrations: Vec::new(),
            markdown: format!("これは {name} の本文です。"),
        };
        fs::write(Revision::path(&folder), record::encode(&revision)).unwrap();
        let package = Package::open(&self.desk, name, &self.clock).unwrap().unwrap();
        Article { package, revision }
    }

    pub fn publish(&self, article: &Article) -> Result<String, Stop> {
        self.publish_all(std::slice::from_ref(article)).remove(0)
    }

    /// The path of each article's address.
    pub fn publish_all(&self, articles: &[Article]) -> Vec<Result<String, Stop>> {
        let posts: Vec<_> = articles.iter().map(Article::post).collect();
        let path = |published| match published {
            Published::At(url) => url.path().to_owned(),
            Published::TakenDown => panic!("the blog asks before it gives a post up"),
        };
        self.publisher().publish(&posts, &self.cx()).into_iter().map(|end| end.map(path)).collect()
    }

    pub fn withdraw(&self, article: &Article) -> Result<(), Stop> {
        self.publisher().withdraw(&[article.post()], &self.cx()).remove(0)
    }

    pub fn served(&self, article: &Article, gone: bool) -> Result<(), Stop> {
        self.publisher().await_served(article.post(), gone, &self.cx())
    }

    pub fn rebuild(&self, out: Option<&Path>) -> Result<blog::Built, Stop> {
        blog::rebuild(&self.desk, &self.local.public, out, &self.cx())
    }

    /// Runs git in the blog's repository.
    pub fn git(&self, arguments: &[&str]) -> String {
        let remote = self.desk.settings().blog.is_some();
        git(&if remote { self.path("remote.git") } else { self.desk.local_site() }, arguments)
    }

    /// A file at the blog's head.
    pub fn file(&self, path: &str) -> String {
        self.git(&["show", &format!("main:{path}")])
    }

    pub fn files(&self) -> Vec<String> {
        self.git(&["ls-tree", "-r", "--name-only", "main"]).lines().map(Into::into).collect()
    }

    /// The subjects of the blog's commits, newest first.
    pub fn log(&self) -> Vec<String> {
        self.git(&["log", "--format=%s", "main"]).lines().map(Into::into).collect()
    }

    /// A fresh clone of the remote in the folder `name`.
    pub fn clone_to(&self, name: &str) -> PathBuf {
        fs::remove_dir_all(self.path(name)).ok();
        git(self.folder.path(), &["clone", "--quiet", "remote.git", name]);
        self.path(name)
    }

    /// Has the host serve the remote's head.
    pub fn deploy(&self) {
        self.clone_to("host/site");
    }

    /// Pushes files as the owner would, to `branch`. Empty content deletes one.
    pub fn owner_pushes_to(&self, branch: &str, files: &[(&str, &str)]) {
        let clone = self.clone_to("owner");
        for (path, content) in files {
            match *content {
                "" => fs::remove_file(clone.join(path)).unwrap(),
                _ => durable::write(&clone.join(path), content).unwrap(),
            }
        }
        git(&clone, &["add", "--all"]);
        git(&clone, &["commit", "--message", "By hand"]);
        git(&clone, &["push", "origin", &format!("HEAD:refs/heads/{branch}")]);
    }

    pub fn owner_pushes(&self, files: &[(&str, &str)]) {
        self.owner_pushes_to("main", files);
    }

    pub fn hook(&self, name: &str, script: &str) {
        let path = self.path("remote.git/hooks").join(name);
        durable::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

pub fn git(folder: &Path, arguments: &[&str]) -> String {
    let identity = ["-c", "user.name=Owner", "-c", "user.email=owner@example.com"];
    let output = Command::new("git").current_dir(folder).args(identity).args(arguments).output();
    let output = output.unwrap();
    assert!(
        output.status.success(),
        "git {arguments:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// A small picture in one shade.
pub fn plain_picture(shade: u8) -> Encoded {
    let mut png = std::io::Cursor::new(Vec::new());
    let pixels = image::RgbImage::from_pixel(32, 16, image::Rgb([shade, 90, 160]));
    pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
    Encoded { bytes: png.into_inner(), format: picture::Format::Png, width: 32, height: 16 }
}

/// Puts a picture among the released ones of the package in `folder`.
fn store(folder: &Path, encoded: Encoded) -> Picture {
    let picture = Picture::of(&encoded);
    fs::create_dir_all(folder.join("out/pictures")).unwrap();
    fs::write(picture.path(folder), encoded.bytes).unwrap();
    picture
}
