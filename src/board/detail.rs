//! One package's page.

use std::fs;
use std::path::Path;

use axum::extract;
use axum::http::StatusCode;
use axum::response::Response;
use serde::{Deserialize, Serialize};

use super::page::Visit;
use super::preview;
use crate::article::check::{self, Check};
use crate::desk::index::Entry;
use crate::ops::status;
use crate::package::history::Event;
use crate::package::manifest::ManifestFile;
use crate::package::names::{ARTICLE, GENERATED};
use crate::package::progress::Kind;
use crate::package::revision::Revision;
use crate::readable::Viewport;
use crate::reply::thread::Thread;
use crate::target::Target;
use crate::{files, limits, record, text};

/// How many of the latest events are shown. `henshubu log` has them all.
const EVENTS: usize = 200;
/// How much of a text that has no copies yet is shown.
const TEXT_CHARS: usize = 100_000;

/// A package, and the `rev` under which a command about what is shown may be given.
#[derive(Serialize)]
pub struct Seen {
    rev: Option<String>,
    package: Entry,
}

#[derive(Serialize)]
struct Detail<'a> {
    #[serde(flatten)]
    seen: Seen,
    refusal: Option<&'a str>,
    events: Vec<Event>,
    pictures: Vec<(String, Making)>,
    checks: Vec<Checked>,
    /// Of the released revision, with a mark that changes when that does.
    copies: Vec<(Target, String)>,
    /// The reply's draft, or the article's source while that differs from what was released.
    text: Option<String>,
    thread: Option<Thread>,
}

/// What a picture's record says that a person would want to see. A title card has none of it.
#[derive(Serialize, Deserialize)]
struct Making {
    sha256: String,
    prompt: String,
    seed: u64,
    model: String,
    objection: Option<String>,
}

#[derive(Serialize)]
struct Checked {
    target: Target,
    check: Check,
    screenshots: Vec<(Viewport, String)>,
}

impl Seen {
    /// The `rev` is read first. Should the package change in between, a command is refused, rather
    /// than applied to findings that the page did not show.
    pub fn now(visit: &Visit, id: &str) -> Result<Self, StatusCode> {
        visit.package(id)?;
        let manifest = ManifestFile::read(&visit.desk.package(id)).ok();
        let rev = manifest.and_then(|manifest| manifest.rev()).map(|rev| rev.to_string());
        Ok(Self { rev, package: status::entry(&visit.desk, id) })
    }
}

/// `GET /board/packages/{id}/`.
pub async fn page(visit: Visit, id: extract::Path<String>) -> Result<Response, StatusCode> {
    show(&visit, &id, None)
}

/// The page, perhaps with the reason why a command was not taken. A record that cannot be read is
/// left out: a damaged package is the one that its owner most needs to see.
pub fn show(visit: &Visit, id: &str, refusal: Option<&str>) -> Result<Response, StatusCode> {
    let (seen, folder) = (Seen::now(visit, id)?, visit.desk.package(id));
    let is_reply = seen.package.kind == Kind::Reply;
    let revision = Revision::read(&folder).ok().flatten();
    let text = read_text(&folder, if is_reply { "reply.txt" } else { ARTICLE })
        .filter(|text| revision.as_ref().is_none_or(|revision| revision.markdown != *text));
    let copies = revision.iter().flat_map(|revision| {
        let mark = revision.hash().short(8);
        Target::ALL.map(|target| (target, format!("{}?{mark}", preview::copy_address(target))))
    });
    let events = status::log(&visit.desk, id).unwrap_or_default();
    let detail = Detail {
        seen,
        refusal,
        events: events.into_iter().rev().take(EVENTS).collect(),
        pictures: pictures(&folder),
        checks: Target::ALL.into_iter().filter_map(|target| checked(&folder, target)).collect(),
        copies: copies.collect(),
        text: text.map(|text| text::shorten(&text, TEXT_CHARS)),
        thread: Thread::read(&folder).ok().filter(|_| is_reply),
    };
    Ok(visit.render("package.html", &detail))
}

fn read_text(folder: &Path, name: &str) -> Option<String> {
    text::decode(&files::read_beneath(folder, name, limits::ARTICLE_BYTES).ok()?).ok()
}

/// The pictures that the desk has made, by their paths in the package, with the cover first.
fn pictures(folder: &Path) -> Vec<(String, Making)> {
    let picture = |file: fs::DirEntry| {
        let name = file.file_name().into_string().ok().filter(|name| name.ends_with(".png"))?;
        let making = record::read(&file.path().with_extension("json")).ok()??;
        Some((format!("{GENERATED}/{name}"), making))
    };
    let files = fs::read_dir(folder.join(GENERATED)).into_iter().flatten().flatten();
    let mut pictures: Vec<_> = files.filter_map(picture).collect();
    pictures.sort_by_key(|(path, _)| (!path.contains("cover"), path.clone()));
    pictures
}

fn checked(folder: &Path, target: Target) -> Option<Checked> {
    let screenshots = [Viewport::Desktop, Viewport::Mobile]
        .map(|viewport| (viewport, check::screenshot(target, viewport)))
        .into_iter()
        .filter(|(_, path)| folder.join(path).exists());
    let check = Check::read(folder, target).ok()??;
    Some(Checked { target, check, screenshots: screenshots.collect() })
}
