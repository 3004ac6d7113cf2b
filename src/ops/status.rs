//! How everything on a desk stands. This takes no lock and writes nothing.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::office::Occupant;
use super::wiring;
use crate::article::source::Source;
use crate::desk::Desk;
use crate::desk::index::Entry;
use crate::engine::{self, heartbeat::Heartbeat};
use crate::intake::status::{self, DropStatus, Waiting};
use crate::package::history::{self, Event};
use crate::package::names::{self, Role};
use crate::package::state::State;
use crate::problem::Problem;
use crate::{intake, package, text};

/// How one package or drop stands.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Status {
    /// The package's id, or the drop's name.
    pub id: String,
    /// Its title.
    pub title: String,
    /// Its state.
    pub state: State,
    /// What it waits for, or what is wrong and what to do.
    pub problem: Option<String>,
    /// When the desk tries again.
    #[schemars(with = "Option<String>")]
    pub retry_at: Option<Timestamp>,
    /// Where it can be read, by target.
    pub urls: BTreeMap<String, String>,
    /// Who dropped it.
    pub author: Option<String>,
    /// Whether a person has to do something.
    #[serde(skip)]
    pub needs_attention: bool,
}

impl Status {
    /// The status of something that was not dropped, because of `problem`.
    pub fn refused(name: &str, problem: &Problem) -> Self {
        Waiting { name: name.to_owned(), status: DropStatus::refused(problem), since: None }.into()
    }
}

impl From<&Entry> for Status {
    fn from(entry: &Entry) -> Self {
        Self {
            id: entry.id.clone(),
            title: entry.title.clone(),
            state: entry.state,
            problem: entry.problem.clone(),
            retry_at: entry.retry_at,
            urls: entry.urls.clone().into(),
            author: entry.author.clone(),
            needs_attention: entry.needs_attention(),
        }
    }
}

impl From<Waiting> for Status {
    fn from(Waiting { name, status, .. }: Waiting) -> Self {
        Self {
            title: name.clone(),
            id: name,
            state: status.state,
            problem: status.problem,
            retry_at: None,
            urls: BTreeMap::new(),
            author: None,
            needs_attention: status.state == State::Failed,
        }
    }
}

/// Which packages to list. An empty list lets every state, or every author, through.
#[derive(Debug, Clone, Default)]
pub struct Filter {
    /// In one of these states.
    pub states: Vec<State>,
    /// By one of these authors.
    pub authors: Vec<String>,
}

impl Filter {
    fn passes(&self, status: &Status) -> bool {
        let is_by =
            |author: &String| status.author.as_deref().map(text::fold) == Some(text::fold(author));
        (self.states.is_empty() || self.states.contains(&status.state))
            && (self.authors.is_empty() || self.authors.iter().any(is_by))
    }
}

/// The size and shape of an article's text.
#[derive(Debug, Clone, Serialize)]
pub struct Outline {
    /// Its characters, white space apart.
    pub characters: usize,
    /// Its chapters' titles.
    pub chapters: Vec<String>,
}

impl Outline {
    /// The outline of a source.
    pub fn of(source: &Source) -> Self {
        let chapters =
            source.document.chapters().into_iter().map(|chapter| chapter.title).collect();
        Self { characters: source.document.characters(), chapters }
    }
}

/// Every package as it stands on disk, oldest first. The index spares opening the unchanged ones.
pub fn entries(desk: &Desk) -> io::Result<Vec<Arc<Entry>>> {
    let (index, workflows) = (desk.index(), wiring::workflows_at_rest(desk));
    let current = |id: &String| match index.get(id) {
        Some(entry) if entry.stamp == package::stamp(&desk.package(id)) => entry,
        _ => engine::peek(desk, &workflows, id).into(),
    };
    let mut entries: Vec<_> = package::ids(desk)?.par_iter().map(current).collect();
    entries.sort_by(|a, b| (a.created, &a.id).cmp(&(b.created, &b.id)));
    Ok(entries)
}

/// The packages, oldest first, and then the drops that are still in the inbox.
pub fn list(desk: &Desk, filter: &Filter) -> io::Result<Vec<Status>> {
    let packages = entries(desk)?.into_iter().map(|entry| Status::from(&*entry));
    Ok(packages
        .chain(status::waiting(desk).into_iter().map(Status::from))
        .filter(|status| filter.passes(status))
        .collect())
}

/// The package `id` as it stands on disk.
pub fn entry(desk: &Desk, id: &str) -> Entry {
    engine::peek(desk, &wiring::workflows_at_rest(desk), id)
}

/// The package that `name` means, or else the drop.
pub fn one(desk: &Desk, name: &str) -> Result<Status, Problem> {
    find(desk, name).map(|id| Status::from(&entry(desk, &id))).or_else(|problem| {
        status::waiting(desk)
            .into_iter()
            .find(|drop| text::fold(&drop.name) == text::fold(name))
            .map(Status::from)
            .ok_or(problem)
    })
}

/// The id that `name` means: in any letter case, and perhaps as the path of the package's folder.
pub fn find(desk: &Desk, name: &str) -> Result<String, Problem> {
    let name = name.trim_end_matches('/').rsplit('/').next().unwrap_or(name);
    if names::role(name) == Role::Content && package::read_progress(&desk.package(name)).is_ok() {
        return Ok(name.to_owned());
    }
    let ids = package::ids(desk)
        .map_err(|error| Problem::new(error.to_string(), "Make packages/ readable"))?;
    let folded = text::fold(name);
    let found = ids
        .iter()
        .find(|id| *id == name)
        .or_else(|| ids.iter().find(|id| text::fold(id) == folded));
    found.cloned().ok_or_else(|| {
        let meant = text::nearest(name, ids.iter().map(String::as_str));
        let remedy = meant.map_or_else(
            || "`henshubu status` lists them".into(),
            |id| format!("Did you mean `{id}`?"),
        );
        Problem::new(format!("there is no package `{name}`"), remedy)
    })
}

/// The outline of the package `id`, if it has a text that can be read.
pub fn outline(desk: &Desk, id: &str) -> Option<Outline> {
    Source::read(&desk.package(id))
        .ok()
        .filter(|source| source.markdown.is_some())
        .map(|source| Outline::of(&source))
}

/// The history of the package `id`.
pub fn log(desk: &Desk, id: &str) -> io::Result<Vec<Event>> {
    history::read(&desk.package(id))
}

/// What is wrong with the desk itself: a stuck process, or what its chores last failed at.
pub fn troubles(desk: &Desk) -> Vec<String> {
    let stuck = Occupant::of(desk)
        .filter(|occupant| occupant.is_stuck)
        .map(|occupant| occupant.to_string());
    let reported = Heartbeat::read(desk).into_iter().flat_map(|beat| beat.troubles);
    let mut troubles = BTreeMap::from_iter(reported.map(|(name, it)| (name, it.problem)));
    if let Err(problem) = intake::require_inbox(desk) {
        troubles.insert(intake::CHORE.into(), problem.to_string());
    }
    stuck.into_iter().chain(troubles.iter().map(|(name, what)| format!("{name}: {what}"))).collect()
}
