//! What `page.js` finds on a page, and what follows from it. Pure.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Deserialize;
use url::Url;

use super::Profile;
use crate::reply::thread::{Author, Message, Thread};
use crate::text;
use crate::yaml::values::When;

/// A page of the site as the selectors see it.
#[derive(Debug, Clone, Deserialize)]
pub struct Page {
    /// How many elements each selector matches.
    pub found: BTreeMap<String, usize>,
    /// The links in the message list.
    pub rows: Vec<Row>,
    /// Why no reply can be sent from it.
    pub obstacle: Option<Obstacle>,
    pub(super) bubbles: Vec<Bubble>,
    status: String,
}

/// What is wrong with a page's reply form.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Obstacle {
    /// There is not exactly one box and one button.
    Count {
        /// How many reply boxes are shown.
        boxes: usize,
        /// How many buttons with the label for sending are shown.
        buttons: usize,
    },
    /// The button or its form matches the selector `never`.
    Forbidden,
    /// The box and the button are in different forms.
    Apart,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count { boxes, buttons } => write!(
                f,
                "has no one form to answer in (reply boxes: {boxes}, send buttons: {buttons})"
            ),
            Self::Forbidden => f.write_str(
                "has a send button that leads to an action that the profile forbids under `never`, \
                 such as agreeing to a contract",
            ),
            Self::Apart => f.write_str("has its reply box and its send button in different forms"),
        }
    }
}

/// A link in the message list.
#[derive(Debug, Clone, Deserialize)]
pub struct Row {
    /// Where it points.
    pub link: String,
    /// What its row says.
    pub text: String,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Bubble {
    own: bool,
    sender: String,
    time: String,
    has_body: bool,
    pub text: String,
    extras: Vec<String>,
}

impl Page {
    /// Whether the selector of this name matches anything.
    pub fn has(&self, selector: &str) -> bool {
        self.found.get(selector).is_some_and(|&count| count > 0)
    }

    /// The thread that the page shows to the owner, who is called `owner` there.
    pub(super) fn thread(&self, number: u64, url: Url, profile: &Profile, owner: &str) -> Thread {
        let is_ours = |bubble: &Bubble| bubble.own || name(&bubble.sender) == name(owner);
        let others = self.bubbles.iter().filter(|bubble| !is_ours(bubble));
        let names: BTreeSet<_> =
            others.map(|bubble| name(&bubble.sender)).filter(|name| !name.is_empty()).collect();
        let message = |bubble: &Bubble| Message {
            author: match bubble {
                _ if is_ours(bubble) => Author::Owner,
                // A thread has two parties. A third name may be the owner's, spelt another way.
                _ if bubble.sender.is_empty() || !bubble.has_body || names.len() > 1 => {
                    Author::Unknown
                }
                _ => Author::Client,
            },
            sender: text::one_line(&bubble.sender),
            at: bubble.time.parse::<When>().ok().map(|when| when.timestamp(&profile.timezone)),
            text: bubble.text.clone(),
            extras: bubble.extras.clone(),
        };
        Thread {
            number,
            url,
            outside_contact_approved: profile.says_approved(&self.status),
            messages: self.bubbles.iter().map(message).collect(),
        }
    }
}

fn name(shown: &str) -> String {
    let name: String = text::fold(shown).split_whitespace().collect();
    name.trim_end_matches("さん").to_owned()
}
