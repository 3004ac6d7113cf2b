//! `henshubu login`, and the proof that `doctor --live` asks for.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;

use henshubu::target::Target::Note;

use super::scene::*;
use crate::standins::{note, substack};
use crate::support::{Outcome, TestDesk, finish};

fn logged_out() -> (TestDesk, Sites) {
    let (desk, sites) = scene();
    (desk.with_env("HENSHUBU_NOTE_SESSION", "").with_env("HENSHUBU_SUBSTACK_SID", ""), sites)
}

fn paste(desk: &TestDesk, service: &str, pasted: &str) -> Outcome {
    let file = desk.folder("clipboard", &[("text", pasted.as_bytes())]).join("text");
    let mut command = desk.command(&["login", service, "--stdin"]);
    command.stdin(File::open(file).unwrap());
    finish(command)
}

/// The setting for a Chrome that keeps its window off the screen, which a test does not have.
pub fn unseen_chrome(desk: &TestDesk) -> String {
    let chrome = henshubu::services::browser::find(None).unwrap();
    let script = format!("#!/bin/sh\nexec '{}' --headless \"$@\"\n", chrome.display());
    let unseen = desk.folder("bin", &[("chrome", script.as_bytes())]).join("chrome");
    fs::set_permissions(&unseen, fs::Permissions::from_mode(0o755)).unwrap();
    format!("chrome: {}", unseen.display())
}

#[test]
fn a_pasted_cookie_is_proved_kept_outside_the_desk_and_lets_waiting_work_go_on() {
    let (desk, sites) = logged_out();
    drop_for(&desk, ID, "note", "", TEXT);
    let daemon = desk.watch();
    desk.await_state(ID, "needs_review");
    desk.expect(ID, "needs_review", "henshubu login note");

    assert!(paste(&desk, "note", "a-guests-cookie").exits(1).stderr.contains("Nothing was stored"));
    let pasted = format!("\u{FEFF}Cookie: other=1; _note_session_v5={}\r\n", note::SESSION);
    assert!(paste(&desk, "note", &pasted).exits(0).stdout.contains("henshubu on 127.0.0.1"));
    desk.await_state(ID, "done");
    sites.assert_one(&desk, Note, WORDS);

    assert!(!daemon.log().contains(note::SESSION));
    daemon.stop();
    let holds_it = |entry: &walkdir::DirEntry| {
        fs::read(entry.path())
            .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(note::SESSION))
    };
    let holders = |folder| walkdir::WalkDir::new(folder).into_iter().flatten().filter(holds_it);
    assert_eq!(holders(desk.root()).count(), 0);
    let kept = holders(desk.outside("home")).next().unwrap();
    assert_eq!(kept.path().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
#[ignore = "needs Chrome"]
fn the_cookie_is_taken_from_the_browser_once_it_is_no_guests() {
    let (desk, sites) = logged_out();
    desk.configure(&format!("{}{}", sites.settings(false), unseen_chrome(&desk)));

    for target in BOTH {
        let said = desk.henshubu(&["login", target.name()]).exits(0);
        assert!(![said.stdout, said.stderr].concat().contains(substack::SID));
    }
    drop_walk(&desk, "");
    desk.run().exits(0);
    BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, WORDS));
}

#[test]
#[ignore = "needs Chrome"]
fn the_live_proof_makes_a_private_draft_with_a_picture_and_leaves_nothing() {
    let (desk, sites) = scene();
    let report = desk.henshubu(&["doctor", "--live"]).stdout;

    let (note, substack) = (sites.note.site(), sites.substack.site());
    assert_eq!((note.uploads, substack.uploads), (2, 2), "{report}");
    assert_eq!(Vec::from_iter(note.notes.iter().map(|it| it.status)), [note::Status::Deleted]);
    assert_eq!((note.puts, substack.publishes, substack.posts.len()), (0, 0, 0));
    assert!(!report.contains("test draft"), "{report}");
}
