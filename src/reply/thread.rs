//! A conversation with a client, as it was read: `thread.json`.

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::guard::reply::{self as guard, Hit};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::{record, text};

/// The file's name.
pub const FILE: &str = "thread.json";

/// A thread. A package answers the last message of its own copy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thread {
    /// The site's number for it.
    pub number: u64,
    /// Its address.
    pub url: Url,
    /// Whether the platform has approved contact outside it.
    pub outside_contact_approved: bool,
    /// The messages that its page shows, oldest first.
    pub messages: Vec<Message>,
}

/// One bubble.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Whose it is.
    pub author: Author,
    /// The name above it.
    pub sender: String,
    /// When it was sent, if the page says.
    pub at: Option<Timestamp>,
    /// What it says.
    pub text: String,
    /// Its links' targets, and its text outside the body. These are screened, and shown to no model.
    pub extras: Vec<String>,
}

/// Whose a message is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    /// The owner's, by hand or by the desk.
    Owner,
    /// The other party's.
    Client,
    /// The page does not tell.
    Unknown,
}

impl Thread {
    /// Reads the copy in a package's folder.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let problem = |what: String| {
            Problem::new(what, "Take it back with `git -C packages restore`, or answer by hand")
                .in_file(FILE)
        };
        let thread: Option<Self> =
            record::read(&folder.join(FILE)).map_err(|it| problem(it.to_string()))?;
        thread
            .filter(|thread| !thread.messages.is_empty())
            .ok_or_else(|| problem("it is missing or empty".into()))
    }

    /// How the ids of its packages begin.
    pub fn id_prefix(&self) -> String {
        format!("reply-{}-", self.number)
    }

    /// The id of the package that answers its last message.
    pub fn package_id(&self) -> String {
        format!("{}{}", self.id_prefix(), self.last_key().short(10))
    }

    /// What tells its last message from every other.
    pub fn last_key(&self) -> Digest {
        self.key(self.messages.len().saturating_sub(1))
    }

    /// The messages after the one with this key, if the thread shows that one.
    pub fn after(&self, key: Digest) -> Option<&[Message]> {
        let index = (0..self.messages.len()).rfind(|&index| self.key(index) == key)?;
        Some(&self.messages[index + 1..])
    }

    /// The messages since the owner's last.
    pub fn unanswered(&self) -> &[Message] {
        self.messages.rsplit(|message| message.author == Author::Owner).next().unwrap_or_default()
    }

    /// Whether any of its messages is known for the owner's.
    pub fn shows_owner(&self) -> bool {
        self.messages.iter().any(|message| message.author == Author::Owner)
    }

    /// The other party's name.
    pub fn client(&self) -> String {
        let named = self.incoming().map(|message| &message.sender).rfind(|name| !name.is_empty());
        named.map_or_else(|| "a client".into(), |name| text::shorten(name, 40))
    }

    /// Why it must not be answered as it was read, if anything about it is unclear.
    pub fn doubt(&self) -> Option<&'static str> {
        if self.messages.iter().any(|message| message.author == Author::Unknown) {
            return Some("has a message whose author or body cannot be told");
        }
        self.messages.last()?.at.is_none().then_some("does not say when its last message was sent")
    }

    /// The first sign that the other party leads off the platform.
    pub fn solicitation(&self) -> Option<Hit> {
        let mut parts =
            self.incoming().flat_map(|it| [&it.text, &it.sender].into_iter().chain(&it.extras));
        parts.find_map(|part| guard::screen(part))
    }

    /// The messages that are not the owner's.
    pub fn incoming(&self) -> impl DoubleEndedIterator<Item = &Message> {
        self.messages.iter().filter(|message| message.author != Author::Owner)
    }

    /// Times are shown to the minute and older messages get folded away, so a message is known by
    /// its time, its words, and how many twins it follows.
    fn key(&self, index: usize) -> Digest {
        let mut marks =
            self.messages.iter().take(index + 1).rev().map(|it| (it.at, wording(&it.text)));
        let own = marks.next();
        Digest::of_json(&(own, marks.filter(|&mark| Some(mark) == own).count()))
    }
}

/// The hash of a text's words, whatever a page does to its spaces, line breaks and widths.
pub fn wording(text: &str) -> Digest {
    Digest::of(text::fold(text).split_whitespace().collect::<String>())
}
