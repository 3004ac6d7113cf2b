//! A desk that answers clients, with its site and its model.

use std::sync::Arc;

use axum::Router;
use axum::routing::get;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::standins::crowdworks::{Crowdworks, OWNER};
use crate::standins::llm::{Llm, Say};
use crate::standins::server::Server;
use crate::standins::webhook::Webhooks;
use crate::support::{Outcome, TestDesk};

pub const CLIENT: &str = "佐藤 花子";
pub const QUESTION: &str = "記事の執筆をお願いできますか。";
pub const ANSWER: &str = "ご連絡ありがとうございます。\n内容を確認のうえ、お返事いたします。";
pub const AUTO: &str = "send: auto";
/// The secret part of the calendar's address.
pub const CALENDAR_KEY: &str = "private-4f1c";

/// The thread that was there before the first patrol.
pub const OLD_THREAD: u64 = 1;

pub struct Outside {
    pub site: Crowdworks,
    pub llm: Llm,
    /// The text of the owner's calendar.
    pub calendar: Arc<Mutex<String>>,
    calendar_server: Server,
}

pub fn answer(reply: &str, wants_meeting: bool, chosen_time: usize) -> Say {
    Say::Json(json!({"reply": reply, "wants_meeting": wants_meeting, "chosen_time": chosen_time}))
}

/// A desk that has never patrolled. `keys` go into its `replies` section.
pub fn unstarted(keys: &str) -> (TestDesk, Outside) {
    let calendar = Arc::new(Mutex::new(String::new()));
    let served = calendar.clone();
    let path = format!("/{CALENDAR_KEY}.ics");
    let router = Router::new().route(&path, get(async move || served.lock().clone()));
    let llm = Llm::start(|_| answer(ANSWER, false, 0));
    let outside = Outside {
        site: Crowdworks::start(),
        llm,
        calendar,
        calendar_server: Server::start(router),
    };
    outside.site.world().say(OLD_THREAD, CLIENT, "去年のご相談です。");
    outside.site.world().thread(OLD_THREAD).messages[0].at -= jiff::SignedDuration::from_hours(1);
    let desk = TestDesk::with_settings(&outside.settings(keys))
        .with_env("HENSHUBU_CALENDARS", format!("{}{path}", outside.calendar_server.url()));
    (desk, outside)
}

/// A desk that has made its first patrol, and will see a message of the owner's on its next.
pub fn started(keys: &str) -> (TestDesk, Outside) {
    let (desk, outside) = unstarted(keys);
    patrol(&desk).exits(0);
    outside.apply();
    (desk, outside)
}

impl Outside {
    pub fn settings(&self, keys: &str) -> String {
        let (llm, site) = (self.llm.settings(), self.site.server.url());
        format!(
            "timezone: Asia/Tokyo\n{llm}\
             replies: {{name: {OWNER}, profile: 技術記事のライターです。, base_url: '{site}', {keys}}}"
        )
    }

    /// The owner applies for a job, in a thread that no client writes in.
    pub fn apply(&self) {
        self.site.world().say(99, OWNER, "応募します。");
    }

    /// The client writes in a thread. Returns the message's number.
    pub fn hear(&self, thread: u64, text: &str) -> u64 {
        self.site.world().say(thread, CLIENT, text)
    }
}

/// Whatever a test is about, nothing but the send button may ever have been pressed.
impl Drop for Outside {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.site.world().stray_presses, [""; 0]);
        }
    }
}

/// Gives a desk a webhook, and returns what reads all that it has been sent.
pub fn listen(desk: &mut TestDesk) -> impl Fn() -> String + use<> {
    let hooks = Webhooks::start();
    desk.set_env("HENSHUBU_WEBHOOK", hooks.address("json"));
    move || Value::from(hooks.alerts()).to_string()
}

pub fn patrol(desk: &TestDesk) -> Outcome {
    desk.henshubu(&["replies", "patrol", "--max-wait", "2s"])
}

/// The statuses of a thread's packages, oldest first.
pub fn packages(desk: &TestDesk, thread: u64) -> Vec<Value> {
    let is_of_thread =
        |status: &Value| status["id"].as_str().unwrap().starts_with(&format!("reply-{thread}-"));
    desk.statuses().into_iter().filter(is_of_thread).collect()
}

/// The id of a thread's newest package.
#[track_caller]
pub fn latest(desk: &TestDesk, thread: u64) -> String {
    packages(desk, thread).last().expect("a package")["id"].as_str().unwrap().to_owned()
}
