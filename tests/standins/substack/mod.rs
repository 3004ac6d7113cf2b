//! A stand-in for Substack, as strict and as awkward as public descriptions say the real one is.
//! Above all, it mails unless it is told twice not to.

mod api;
mod drafts;
mod page;
mod publication;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use serde::Serialize;
use serde_json::json;

use super::server::Server;

/// The publication's subdomain.
pub const PUBLICATION: &str = "henshubu";
/// The cookie that is logged in to it.
pub const SID: &str = "s%3Arehearsal-substack-sid";
const USER: u64 = 4200;

/// A post, under Substack's own names for its fields.
#[derive(Debug, Clone, Default, Serialize, serde::Deserialize)]
pub struct Post {
    pub id: u64,
    pub is_published: bool,
    pub should_send_email: bool,
    pub section_chosen: bool,
    pub audience: String,
    pub slug: Option<String>,
    pub cover_image: Option<String>,
    pub description: Option<String>,
    pub draft_title: Option<String>,
    pub draft_subtitle: Option<String>,
    pub draft_body: Option<String>,
    pub draft_section_id: Option<u64>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub body: Option<String>,
    pub section_id: Option<u64>,
    pub post_date: Option<Timestamp>,
    pub email_sent_at: Option<Timestamp>,
    #[serde(rename = "postSchedules")]
    pub schedules: Vec<Timestamp>,
}

impl Post {
    /// Copies the editor's fields to the live ones, mailing nobody.
    pub fn publish(&mut self) -> &mut Self {
        self.title = self.draft_title.clone();
        self.subtitle = self.draft_subtitle.clone();
        self.body = self.draft_body.clone();
        self.section_id = self.draft_section_id;
        self.is_published = true;
        self.schedules.clear();
        self.slug.get_or_insert_with(|| format!("{:x}", self.id));
        self.post_date.get_or_insert_with(Timestamp::now);
        self
    }
}

/// Ways in which every call can be turned away.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Barrier {
    /// Cloudflare's challenge, with this status.
    Challenge(u16),
    /// Cloudflare's error 1010.
    Blocked,
    /// A 429 with no hint of how long to wait.
    Throttled,
    /// The login is good, and has no editor's role.
    NoRights,
    /// A 301 to the picture storage's host, as to a custom domain.
    Redirected,
}

/// Faults, and the things that nobody has measured.
#[derive(Debug, Clone, Default)]
pub struct Switches {
    /// The login is dead from the call with this number on, counting calls to the API from 0.
    pub expires_at_call: Option<usize>,
    /// The cookie counts only under the name `connect.sid`.
    pub wants_connect_sid: bool,
    /// The login is that of this other publication.
    pub other_publication: Option<&'static str>,
    pub barrier: Option<Barrier>,
    /// Setting `should_send_email` gets a 200 and does nothing.
    pub ignores_email_flag: bool,
    /// `send: false` alone keeps a post from being mailed. Otherwise either flag is enough to mail.
    pub send_flag_wins: bool,
    /// `email_sent_at` stays empty after a mail.
    pub hides_email_time: bool,
    /// Publishing works, and answers 500.
    pub publish_errs: bool,
    /// A draft does not tell its schedule; only the route for that does.
    pub omits_schedules: bool,
    pub prepublish_fails: bool,
    pub uploads_hang: bool,
    pub refuses_pictures: bool,
    /// Attaching a tag a second time is refused.
    pub refuses_second_attach: bool,
    /// Slugs are cut to this length without a word.
    pub slug_limit: Option<usize>,
    pub title_limit: Option<usize>,
    /// Lists leave out this many of the newest posts.
    pub list_lag: usize,
    /// Lists stop counting at this total.
    pub total_cap: Option<usize>,
    /// The pop-up's labels are in Japanese.
    pub translates_pop_up: bool,
}

/// Everything that the site holds. Tests play the owner by changing it.
#[derive(Debug, Default)]
pub struct Site {
    pub switches: Switches,
    pub posts: Vec<Post>,
    /// Names by id.
    pub sections: BTreeMap<u64, String>,
    /// Names by id.
    pub tags: BTreeMap<String, String>,
    /// Pairs of a post's id and a tag's.
    pub tagged: Vec<(u64, String)>,
    /// How often subscribers were mailed.
    pub emails: usize,
    /// Publishing calls that worked, repeats included.
    pub publishes: usize,
    pub uploads: usize,
    /// What a client did that it never should, such as sending a node that no editor knows.
    pub offences: Vec<String>,
    calls: usize,
    origin: String,
    storage: String,
    files: BTreeMap<String, Vec<u8>>,
    serial: u64,
}

impl Site {
    pub fn published(&self) -> Vec<Post> {
        self.posts.iter().filter(|post| post.is_published).cloned().collect()
    }

    /// Adds a draft of one paragraph, as the owner would by hand.
    pub fn write(&mut self, title: &str, text: &str) -> &mut Post {
        let paragraph = json!({"type": "paragraph", "content": [{"type": "text", "text": text}]});
        let post = Post {
            id: 150_000_000 + self.next(),
            should_send_email: true,
            audience: "everyone".into(),
            draft_title: Some(title.into()),
            draft_body: Some(json!({"type": "doc", "content": [paragraph]}).to_string()),
            ..Post::default()
        };
        self.posts.push(post);
        self.posts.last_mut().unwrap()
    }

    /// The names of a post's tags.
    pub fn tags_of(&self, post: &Post) -> Vec<&str> {
        let ids = self.tagged.iter().filter(|(id, _)| *id == post.id);
        ids.map(|(_, tag)| self.tags[tag].as_str()).collect()
    }

    pub fn url(&self, post: &Post) -> String {
        format!("{}/p/{}", self.origin, post.slug.as_deref().unwrap_or_default())
    }

    fn next(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }
}

type Shared = Arc<Mutex<Site>>;

/// The account's and the publication's routes on one port, and picture storage on another.
pub struct SubstackStandin {
    pub server: Server,
    pub storage: Server,
    site: Shared,
}

impl SubstackStandin {
    pub fn start() -> Self {
        let site = Shared::default();
        let server =
            Server::start(api::routes(&site).merge(page::routes()).with_state(site.clone()));
        let storage = Server::start(publication::storage().with_state(site.clone()));
        site.lock().origin = server.url();
        site.lock().storage = storage.url();
        Self { server, storage, site }
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock()
    }

    /// The `substack` section of a desk that publishes here, with no waits.
    pub fn settings(&self, send_email: bool) -> String {
        let url = self.server.url();
        format!(
            "substack: {{publication: {PUBLICATION}, send_email: {send_email}, pace: 0s, spacing: 0s,\n  \
             base_url: \"{url}\", account_url: \"{url}\"}}\n"
        )
    }
}
