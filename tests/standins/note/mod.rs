//! A stand-in for note.com, as strict and as awkward as public descriptions say the real one is.

mod api;
mod dialect;
mod page;
mod reads;
mod storage;
mod writes;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};

use super::server::Server;

/// The account's name.
pub const ACCOUNT: &str = "henshubu";
/// The cookie that is logged in to it.
pub const SESSION: &str = "rehearsal-note-session";

/// A title and a body.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Text {
    pub title: String,
    pub body: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Status {
    #[default]
    Draft,
    Published,
    Reserved,
    Deleted,
}

#[derive(Debug, Clone, Default)]
pub struct Note {
    pub id: u64,
    pub key: String,
    pub status: Status,
    /// What readers get.
    pub live: Text,
    /// The editor's copy, while it has not been published.
    pub draft: Option<Text>,
    pub cover: Option<String>,
    pub tags: Vec<String>,
    pub magazines: Vec<String>,
    pub price: u64,
    pub published_at: Option<jiff::Timestamp>,
}

/// Ways in which every call can be turned away.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Barrier {
    /// A 403 with no message.
    Throttled,
    /// CloudFront's page for a client that it does not like.
    Blocked,
    /// A 502.
    Down,
}

/// What a publishing call answers after it has worked.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum PutReply {
    #[default]
    Minimal,
    Whole,
    /// `result: false`.
    Denial,
    /// A 500.
    Error,
}

/// Faults, and the things that nobody has measured.
#[derive(Debug, Clone, Default)]
pub struct Switches {
    /// The login is dead from the call with this number on, counting calls to the API from 0.
    pub expires_at_call: Option<usize>,
    /// A dead login is taken for a guest's, which gets a 404 where others get a 401.
    pub guest: bool,
    /// The login is that of this other account.
    pub other_account: Option<&'static str>,
    pub barrier: Option<Barrier>,
    /// Only writes are throttled.
    pub throttles_writes: bool,
    /// The list of challenges names one.
    pub announces_challenge: bool,
    /// Publishing is refused for want of a challenge, with this status.
    pub enforces_challenge: Option<u16>,
    pub put_reply: PutReply,
    /// Lists leave out this many of the newest notes.
    pub list_lag: usize,
    /// Public pages give this many more 404s.
    pub page_lag: usize,
    pub title_limit: Option<usize>,
    pub tag_length_limit: Option<usize>,
    pub daily_limit: Option<usize>,
    /// This many more upload slots have expired by the time that they are used.
    pub stale_slots: usize,
    pub refuses_pictures: bool,
    pub refuses_covers: bool,
    /// Publishing refuses a body with a picture, as it does for one that note does not host.
    pub disowns_pictures: bool,
    pub embeds_fail: bool,
    pub update_moves_date: bool,
}

/// Everything that the site holds. Tests play the owner by changing it.
#[derive(Debug, Default)]
pub struct Site {
    pub switches: Switches,
    pub notes: Vec<Note>,
    /// Names by key.
    pub magazines: BTreeMap<String, String>,
    /// How often followers were notified.
    pub notifications: usize,
    /// Publishing calls, whether or not they worked.
    pub puts: usize,
    /// Pictures received, covers included.
    pub uploads: usize,
    /// What a client did that it never should, such as sending its cookie to storage.
    pub offences: Vec<String>,
    /// When each call to the API came.
    pub call_times: Vec<std::time::Instant>,
    origin: String,
    storage: String,
    files: BTreeMap<String, Vec<u8>>,
    /// The note that each embed key was made for.
    embeds: BTreeMap<String, String>,
    serial: u64,
}

impl Site {
    pub fn published(&self) -> Vec<Note> {
        self.notes.iter().filter(|note| note.status == Status::Published).cloned().collect()
    }

    /// Adds a draft, as the owner would by hand.
    pub fn write(&mut self, title: &str, body: &str) -> &mut Note {
        let id = 100_000_000 + self.next();
        let key = format!("n{:012x}", id.wrapping_mul(0x9E37_79B9) & 0xFFFF_FFFF_FFFF);
        let draft = Some(Text { title: title.into(), body: body.into() });
        self.notes.push(Note { id, key, draft, ..Note::default() });
        self.notes.last_mut().unwrap()
    }

    pub fn url(&self, note: &Note) -> String {
        format!("{}/{ACCOUNT}/n/{}", self.origin, note.key)
    }

    fn next(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

impl Note {
    /// Publishes the editor's copy, as the owner would by hand.
    pub fn publish(&mut self) -> &mut Self {
        self.live = self.draft.take().unwrap_or_else(|| self.live.clone());
        self.status = Status::Published;
        self.published_at.get_or_insert_with(jiff::Timestamp::now);
        self
    }

    pub fn unpublish(&mut self) {
        self.draft.get_or_insert_with(|| self.live.clone());
        self.status = Status::Draft;
        self.published_at = None;
    }
}

type Shared = Arc<Mutex<Site>>;

/// The site, and its picture storage on another port. A browser would send a cookie to both.
pub struct NoteStandin {
    pub server: Server,
    pub storage: Server,
    site: Shared,
}

impl NoteStandin {
    pub fn start() -> Self {
        let site = Shared::default();
        let server =
            Server::start(api::routes(&site).merge(page::routes()).with_state(site.clone()));
        let storage = Server::start(storage::routes().with_state(site.clone()));
        site.lock().origin = server.url();
        site.lock().storage = storage.url();
        Self { server, storage, site }
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock()
    }

    /// The `note` section of a desk that publishes here, with no waits.
    pub fn settings(&self) -> String {
        let url = self.server.url();
        format!("note: {{account: {ACCOUNT}, pace: 0s, spacing: 0s, base_url: \"{url}\"}}\n")
    }
}
