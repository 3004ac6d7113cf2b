//! The mailbox's password and the calendars' addresses are used, refused and lost, and must turn up
//! nowhere.

use std::fs;

use axum::Router;
use axum::http::{StatusCode, Uri};
use walkdir::WalkDir;

use super::calendar::feed;
use super::dovecot::{Dovecot, PASSWORD};
use super::scene::{self, ANSWER, AUTO, CALENDAR_KEY, answer, latest, patrol};
use crate::standins::server::Server;
use crate::support::TestDesk;

const WRONG_PASSWORD: &str = "planted-wrong-password";

#[test]
#[ignore = "needs Chrome and Dovecot"]
fn neither_reaches_a_log_package_commit_model_or_notification() {
    let dovecot = Dovecot::start();
    let keys = format!("{AUTO}, {}", dovecot.settings());
    let (mut desk, outside) = scene::unstarted(&keys);
    desk.configure(&format!("{}\nnotify: {{stuck_after: 0s}}", outside.settings(&keys)));
    outside.llm.rescript(|_| answer(ANSWER, true, 0));
    *outside.calendar.lock() = feed(&[]);
    let notified = scene::listen(&mut desk);
    desk.set_env("HENSHUBU_LOG", "trace");
    let mut said = Vec::new();
    let mut ask_for_meeting = |desk: &TestDesk, thread| {
        outside.hear(thread, &format!("{thread}件目の面談をお願いできますか。"));
        said.push(format!("{:?}", patrol(desk)));
        let id = latest(desk, thread);
        for words in [&["replies", "doctor"][..], &["status"], &["log", &id]] {
            said.push(format!("{:?}", desk.henshubu(words)));
        }
        id
    };

    // Both work.
    desk.set_env("HENSHUBU_IMAP_PASSWORD", PASSWORD);
    patrol(&desk).exits(0);
    outside.apply();
    ask_for_meeting(&desk, 2);
    assert!(outside.site.posted(2)[0].contains("候補日時"));

    // Both are refused. Like many servers, this one repeats the address that it cannot serve.
    let echo = async |uri: Uri| (StatusCode::NOT_FOUND, format!("Cannot GET {uri}"));
    let refusing = Server::start(Router::new().fallback(echo));
    desk.set_env("HENSHUBU_CALENDARS", format!("{}/{CALENDAR_KEY}.ics", refusing.url()));
    desk.set_env("HENSHUBU_IMAP_PASSWORD", WRONG_PASSWORD);
    desk.expect(&ask_for_meeting(&desk, 3), "done", "its server answered 404");
    assert!(notified().contains("refused the password"), "{}", notified());

    // The calendar's server is gone.
    drop(refusing);
    desk.expect(&ask_for_meeting(&desk, 4), "done", "calendar 1 did not answer");

    said.extend([notified(), format!("{:?}", outside.llm.asked())]);
    said.push(format!("{:?}", outside.site.world().threads));
    said.push(desk.git("packages", &["cat-file", "--batch-all-objects", "--batch"]));
    for file in WalkDir::new(desk.outside("")).into_iter().flatten() {
        let bytes = fs::read(file.path()).unwrap_or_default();
        said.push(format!("{}\n{}", file.path().display(), String::from_utf8_lossy(&bytes)));
    }
    for mark in [PASSWORD, WRONG_PASSWORD, CALENDAR_KEY] {
        let leaks = said.iter().filter(|text| text.contains(mark));
        assert_eq!(Vec::from_iter(leaks.map(|text| format!("{text:.300}"))), [""; 0], "{mark}");
    }
}
