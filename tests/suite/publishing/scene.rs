//! A desk with both stand-ins, and the owner's doings on either site in common terms.

use henshubu::target::Target;

use crate::standins::note::{self, NoteStandin};
use crate::standins::server::Server;
use crate::standins::substack::{self, SubstackStandin};
use crate::support::{Outcome, TestDesk, samples};

pub const BOTH: [Target; 2] = [Target::Note, Target::Substack];
pub const ID: &str = "walk";
pub const TITLE: &str = "朝の散歩";
/// The words of [`TEXT`].
pub const WORDS: &str = "川沿いの道を歩いた。";
pub const TEXT: &str = "川沿いの道を歩いた。\n\n![](river.png)\n";

pub struct Sites {
    pub note: NoteStandin,
    pub substack: SubstackStandin,
}

/// A desk that is logged in to both sites, and whose settings allow email.
pub fn scene() -> (TestDesk, Sites) {
    let sites = Sites { note: NoteStandin::start(), substack: SubstackStandin::start() };
    let desk = TestDesk::with_settings(&sites.settings(true))
        .with_env("HENSHUBU_NOTE_SESSION", note::SESSION)
        .with_env("HENSHUBU_SUBSTACK_SID", substack::SID);
    (desk, sites)
}

/// A scene in which the usual article is live on both sites.
pub fn published() -> (TestDesk, Sites) {
    let (desk, sites) = scene();
    drop_walk(&desk, "");
    desk.run().exits(0);
    (desk, sites)
}

/// Drops the usual article for both sites.
pub fn drop_walk(desk: &TestDesk, more_keys: &str) {
    drop_for(desk, ID, "note, substack", more_keys, TEXT);
}

pub fn drop_for(desk: &TestDesk, name: &str, targets: &str, more_keys: &str, text: &str) {
    let title =
        if more_keys.contains("title: 別") { String::new() } else { format!("title: {TITLE}\n") };
    let manifest = format!("{title}targets: [{targets}]\ncover: cover.png\n{more_keys}\n");
    let (cover, river) = (&*samples::COVER, samples::png(240, 20, 1));
    let files = [
        ("manifest.yaml", manifest.as_bytes()),
        ("article.md", text.as_bytes()),
        ("cover.png", cover),
        ("river.png", &river),
    ];
    desk.drop_files(name, &files);
}

/// Edits a file of the usual article as a person would, and says `retry`.
pub fn revise(desk: &TestDesk, file: &str, from: &str, to: &str) {
    let path = format!("packages/{ID}/{file}");
    let text = desk.read(&path);
    assert!(text.contains(from), "{text}");
    desk.write(&path, text.replacen(from, to, 1));
    desk.steer(ID, "retry");
}

/// Runs a desk in which something will keep waiting.
pub fn run_briefly(desk: &TestDesk) -> Outcome {
    desk.henshubu(&["run", "--max-wait", "300ms"])
}

impl Sites {
    pub fn settings(&self, send_email: bool) -> String {
        self.note.settings() + &self.substack.settings(send_email)
    }

    /// The API's server, and the picture storage's.
    pub fn servers(&self, target: Target) -> [&Server; 2] {
        match target {
            Target::Note => [&self.note.server, &self.note.storage],
            _ => [&self.substack.server, &self.substack.storage],
        }
    }

    /// The address and the body of each live post.
    pub fn live(&self, target: Target) -> Vec<(String, String)> {
        if target == Target::Note {
            let site = self.note.site();
            site.published().into_iter().map(|note| (site.url(&note), note.live.body)).collect()
        } else {
            let site = self.substack.site();
            site.published().into_iter().map(|post| (site.url(&post), post.body.unwrap())).collect()
        }
    }

    /// How many posts there are, drafts included.
    pub fn made(&self, target: Target) -> usize {
        match target {
            Target::Note => self.note.site().notes.len(),
            _ => self.substack.site().posts.len(),
        }
    }

    /// How often readers were notified or mailed.
    pub fn announcements(&self, target: Target) -> usize {
        match target {
            Target::Note => self.note.site().notifications,
            _ => self.substack.site().emails,
        }
    }

    /// Asserts that a site has one live post, which holds `words` and is the package's, and that the
    /// desk has done nothing there that it never should.
    #[track_caller]
    pub fn assert_one(&self, desk: &TestDesk, target: Target, words: &str) {
        let live = self.live(target);
        assert!(live.len() == 1 && live[0].1.contains(words), "{target}: {live:?}");
        let urls: Vec<_> =
            desk.statuses().iter().map(|it| it["urls"][target.name()].clone()).collect();
        assert!(urls.contains(&live[0].0.as_str().into()), "{target}: {:#?}", desk.statuses());
        assert!(self.announcements(target) <= 1, "{target} told its readers twice");
        self.assert_no_offence();
    }

    #[track_caller]
    pub fn assert_no_offence(&self) {
        let offences = [self.note.site().offences.clone(), self.substack.site().offences.clone()];
        assert_eq!(offences.concat(), [""; 0]);
    }

    /// The owner publishes a post by hand on each site.
    pub fn owner_posts(&self, title: &str, words: &str) {
        let mut note = self.note.site();
        note.write(title, &format!("<p>{words}</p>")).publish();
        self.substack.site().write(title, words).publish();
    }

    /// The owner changes the first post's words on each site.
    pub fn owner_edits(&self, from: &str, to: &str, and_publishes: bool) {
        let (mut notes, mut posts) = (self.note.site(), self.substack.site());
        let (note, post) = (&mut notes.notes[0], &mut posts.posts[0]);
        let mut text = note.draft.take().unwrap_or_else(|| note.live.clone());
        text.body = text.body.replace(from, to);
        note.draft = Some(text);
        post.draft_body = post.draft_body.take().map(|body| body.replace(from, to));
        if and_publishes {
            note.publish();
            post.publish();
        }
    }

    pub fn owner_unpublishes(&self) {
        self.note.site().notes[0].unpublish();
        self.substack.site().posts[0].is_published = false;
    }

    pub fn owner_deletes(&self) {
        self.note.site().notes[0].status = note::Status::Deleted;
        self.substack.site().posts.remove(0);
    }
}
