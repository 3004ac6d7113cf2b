//! The first page: every package by how it stands, the locks, and what is wrong with the desk.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::extract::Query;
use axum::response::Response;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::page::Visit;
use crate::desk::Desk;
use crate::desk::index::Entry;
use crate::desk::lock::{Holder, Lock};
use crate::engine::heartbeat::Heartbeat;
use crate::engine::{Pause, Trouble};
use crate::files::Stamp;
use crate::hash::Digest;
use crate::intake::status::{self, Waiting};
use crate::ops::wiring;
use crate::package::progress::HaltKind;
use crate::package::state::State;
use crate::text;

/// How many packages of each group the first page shows.
const GLIMPSE: usize = 12;
/// How many a page of one group shows.
const PAGE: usize = 48;

/// What the address asks for.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    group: Option<Group>,
    /// Part of a title, id, author or state.
    q: String,
    /// Counted from 0.
    page: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Group {
    Attention,
    Moving,
    Held,
    Done,
    Closed,
}

impl Group {
    const ALL: [Self; 5] = [Self::Attention, Self::Moving, Self::Held, Self::Done, Self::Closed];

    fn of(entry: &Entry) -> Self {
        match entry.state {
            _ if entry.needs_attention() => Self::Attention,
            State::Held => Self::Held,
            State::Done => Self::Done,
            State::Withdrawn | State::Skipped if !entry.active => Self::Closed,
            _ => Self::Moving,
        }
    }
}

#[derive(Serialize)]
struct Overview<'a> {
    selection: &'a Selection,
    shelves: Vec<Shelf<'a>>,
    #[serde(flatten)]
    condition: Condition,
}

#[derive(Serialize)]
struct Shelf<'a> {
    group: Group,
    count: usize,
    shown: Vec<&'a Entry>,
    has_more: bool,
}

/// How the desk itself is doing.
#[derive(Serialize)]
struct Condition {
    locks: Vec<Resource>,
    pauses: Vec<(String, Pause)>,
    troubles: Vec<(String, Trouble)>,
}

#[derive(Serialize)]
struct Resource {
    name: String,
    holder: Option<Holder>,
    waiters: Vec<Holder>,
}

/// `GET /board/`.
pub async fn page(visit: Visit, Query(selection): Query<Selection>) -> Response {
    let mut entries = visit.desk.index().all();
    entries.extend(status::waiting(&visit.desk).into_iter().map(as_entry));
    let sought = text::fold(selection.q.trim());
    entries.retain(|entry| sought.is_empty() || mentions(entry, &sought));
    entries.sort_by_key(|entry| Reverse(entry.updated));
    let shelf = |group| {
        let all =
            Vec::from_iter(entries.iter().map(Arc::as_ref).filter(|it| Group::of(it) == group));
        let (skipped, most) = match selection.group {
            None => (0, GLIMPSE),
            Some(chosen) if chosen == group => (selection.page.saturating_mul(PAGE), PAGE),
            Some(_) => (0, 0),
        };
        let (count, has_more) = (all.len(), all.len() > skipped.saturating_add(most));
        Shelf { group, count, has_more, shown: all.into_iter().skip(skipped).take(most).collect() }
    };
    let (shelves, condition) = (Group::ALL.map(shelf).into(), Condition::of(&visit.desk));
    visit.render("overview.html", &Overview { selection: &selection, shelves, condition })
}

/// `GET /board/pulse`: a word that changes whenever a page may have. It opens no package.
pub async fn pulse(Visit { desk, .. }: Visit) -> String {
    let inbox = desk.inbox().metadata().ok().map(|folder| Stamp::of(&folder));
    let signs = (std::process::id(), desk.index().version(), inbox, Condition::of(&desk));
    Digest::of_json(&signs).short(16)
}

impl Condition {
    fn of(desk: &Desk) -> Self {
        let resource = |name: String| {
            let lock = Lock::new(desk, &name);
            Resource { holder: lock.holder(), waiters: lock.waiters(), name }
        };
        let beat = Heartbeat::read(desk).map(|beat| (beat.pauses, beat.troubles));
        let (pauses, troubles) = beat.unwrap_or_default();
        Self {
            locks: wiring::lock_names(desk).into_iter().map(resource).collect(),
            pauses: pauses.into_iter().filter(|(_, pause)| pause.kind != HaltKind::Busy).collect(),
            troubles: troubles.into_iter().collect(),
        }
    }
}

/// A drop in the shape of a package. It has no id, and so no page.
fn as_entry(Waiting { name, status, since }: Waiting) -> Arc<Entry> {
    Arc::new(Entry {
        title: format!("inbox/{name}"),
        state: status.state,
        problem: status.problem,
        halt: (status.state == State::Failed).then_some(HaltKind::Failed),
        updated: since.unwrap_or_else(Timestamp::now),
        ..Entry::default()
    })
}

fn mentions(entry: &Entry, sought: &str) -> bool {
    let author = entry.author.as_deref().unwrap_or_default();
    let words = [entry.state.word(), author, &entry.id, &entry.title];
    words.iter().any(|word| text::fold(word).contains(sought))
}
