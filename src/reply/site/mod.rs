//! The crowdsourcing site, in the owner's logged-in browser. It opens the message list and threads,
//! and the one thing that it can press is the button that sends a message.

mod page;
mod profile;

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use url::Url;

pub use self::page::{Obstacle, Page, Row};
pub use self::profile::Profile;
use super::thread::Thread;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::replies::Replies;
use crate::hash::Digest;
use crate::kill_point;
use crate::problem::Problem;
use crate::services::browser::{self, Browser, Tab};
use crate::stop::Stop;

const SCRIPT: &str = include_str!("page.js");
/// How `page.js` marks the reply box.
const MARKED_BOX: &str = "[data-henshubu-box]";
/// How long a sent message gets to show. Leaving the page sooner could cut its request off.
const SENDING: Duration = Duration::from_secs(8);

/// An open tab on the site.
#[derive(Debug)]
pub struct Site<'a> {
    tab: Tab<'a>,
    profile: &'a Profile,
    settings: &'a Replies,
}

impl Site<'_> {
    /// Starts the browser for the length of `work`. The caller holds the lock `browser`.
    pub fn visit<T>(
        desk: &Desk,
        settings: &Replies,
        cx: &Cx,
        work: impl FnOnce(&Site<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let profile = Profile::load(&desk.templates(), settings)?;
        let options = browser::Options {
            program: desk.settings().chrome.clone(),
            profile: browser::Profile::owners(),
            visible: false,
        };
        let browser = Browser::launch(&options, cx)?;
        work(&Site { tab: browser.tab(cx)?, profile: &profile, settings })
    }

    /// Where things are on it.
    pub fn profile(&self) -> &Profile {
        self.profile
    }

    /// The hash of all that tells the owner's messages on it from a client's.
    pub fn recognition(&self) -> Digest {
        self.profile.recognition(&self.settings.name)
    }

    /// Opens a page, and returns where the browser landed and what is there.
    pub fn open(&self, url: &Url, cx: &Cx) -> Result<(Url, Page), Stop> {
        let task = self.task("readWhenDrawn", Value::Null);
        let (landing, page): (_, Page) = self.tab.navigate_and_read(url, SCRIPT, &task, cx)?;
        kill_point::pass("a page of the site");
        let site = &self.settings.site;
        let is_challenge = page.has("challenge") && !page.has("inbox") && !page.has("thread");
        if is_challenge
            || matches!(landing.status, 401 | 403)
            || self.profile.is_turned_away(&landing.url)
        {
            return Err(Stop::Login(Problem::new(
                format!("{site} asks for a login or shows a challenge"),
                format!(
                    "Do not resend. Run `henshubu login {site}`, and the desk goes on by itself"
                ),
            )));
        }
        match landing.status {
            status @ (429 | 500..) => Err(Stop::outage(format!("{site} answered {status}"))),
            _ => Ok((landing.url, page)),
        }
    }

    /// The links on a page of the message list, counted from 1.
    pub fn rows(&self, page: usize, cx: &Cx) -> Result<Vec<Row>, Stop> {
        let url = self.profile.inbox(page);
        match self.open(&url, cx)?.1 {
            page if page.has("inbox") => Ok(page.rows),
            _ => Err(doubt(&url, "shows no message list")),
        }
    }

    /// Opens a thread, or a message that leads to one.
    pub fn thread(&self, url: &Url, cx: &Cx) -> Result<(Thread, Page), Stop> {
        let (landed, page) = self.open(url, cx)?;
        Ok((self.read_thread(&landed, &page)?, page))
    }

    /// The thread on a page that has been opened. It has at least one message.
    pub fn read_thread(&self, landed: &Url, page: &Page) -> Result<Thread, Stop> {
        match self.profile.thread(landed) {
            None => Err(doubt(landed, "is not the address of a thread")),
            Some(_) if page.bubbles.is_empty() => Err(doubt(landed, "shows no messages")),
            Some((number, url)) => Ok(page.thread(number, url, self.profile, &self.settings.name)),
        }
    }

    /// Types into the reply box of the open thread.
    pub fn write(&self, text: &str, cx: &Cx) -> Result<(), Stop> {
        self.run::<()>("markBox", Value::Null, cx)?;
        self.tab.type_text(MARKED_BOX, text, cx)
    }

    /// Presses the send button if the page is still as in `read` and the box holds `text`, and says
    /// whether it did. After an error there is no telling.
    pub fn press_send(&self, read: &Page, text: &str, cx: &Cx) -> Result<bool, Stop> {
        let last = read.bubbles.last().map(|bubble| &bubble.text);
        self.run("press", json!({"bubbles": read.bubbles.len(), "last": last, "text": text}), cx)
    }

    /// Waits a while for the open thread to show more messages than in `read`.
    pub fn await_message(&self, read: &Page, cx: &Cx) -> Result<(), Stop> {
        let start = Instant::now();
        // A page that is being replaced cannot be read, which is no fault.
        let has_grown = || {
            self.run::<Page>("read", Value::Null, cx)
                .is_ok_and(|now| now.bubbles.len() > read.bubbles.len())
        };
        while !has_grown() && start.elapsed() < SENDING {
            cx.sleep(Duration::from_millis(100))?;
        }
        Ok(())
    }

    fn run<T: DeserializeOwned>(&self, task: &str, expected: Value, cx: &Cx) -> Result<T, Stop> {
        self.tab.evaluate(SCRIPT, &self.task(task, expected), cx)
    }

    fn task(&self, task: &str, expected: Value) -> Value {
        let Profile { selectors, labels, .. } = self.profile;
        json!({"task": task, "selectors": selectors, "sendLabel": labels.send, "expected": expected})
    }
}

/// A page that is not as the profile expects. Nothing is pressed on it, and the desk keeps looking.
pub fn doubt(url: &Url, what: &str) -> Stop {
    Stop::Handover(Problem::new(
        format!("{url} {what}"),
        "Answer by hand, or run `henshubu replies doctor` and correct `replies.name` or the site's profile",
    ))
}
