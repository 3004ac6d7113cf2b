//! `doctor`, against the stand-ins.

use std::time::Duration;

use serde_json::Value;

use super::hook_up;
use crate::standins::comfyui::Comfyui;
use crate::standins::llm::{Llm, Say};
use crate::standins::note::{NoteStandin, SESSION};
use crate::standins::substack::{SID, SubstackStandin};
use crate::support::TestDesk;

#[track_caller]
fn expect(findings: &Value, part: &str, verdict: &str, words: &str) {
    let fits = |finding: &Value| {
        finding["part"] == part
            && finding["verdict"] == verdict
            && finding["detail"].as_str().unwrap().contains(words)
    };
    assert!(findings.as_array().unwrap().iter().any(fits), "{part}: {findings:#}");
}

#[test]
fn each_fault_is_named_with_its_remedy() {
    let (note, substack) = (NoteStandin::start(), SubstackStandin::start());
    let own = "chrome: /nowhere/chrome\nblog: {repo: gone.git, url: blog.invalid, layout: site}\n";
    let mut desk =
        TestDesk::with_settings(&[own, &note.settings(), &substack.settings(false)].concat());
    desk.set_env("HENSHUBU_NOTE_SESSION", SESSION);
    note.site().switches.announces_challenge = true;
    let hooks = hook_up(&mut desk);
    hooks.refuse(Some(("slack", 404)));

    let findings = desk.henshubu(&["doctor", "--json"]).exits(1).json();
    expect(&findings, "locks", "ok", "");
    expect(&findings, "chrome", "failed", "/nowhere/chrome");
    expect(&findings, "blog", "failed", "gone.git");
    expect(&findings, "note", "ok", "logged in as henshubu");
    expect(&findings, "note", "warning", "challenge");
    expect(&findings, "substack", "failed", "henshubu login substack");
    expect(&findings, "notifications", "failed", "HENSHUBU_SLACK_WEBHOOK");
    assert_eq!((hooks.taken("discord").len(), note.site().notes.len()), (1, 0));
}

#[test]
#[ignore = "needs Chrome"]
fn a_sound_desk_passes_and_its_live_drafts_are_gone_again() {
    let (note, substack) = (NoteStandin::start(), SubstackStandin::start());
    let (comfyui, llm) = (Comfyui::start(Duration::ZERO), Llm::start(|_| Say::Text("ok".into())));
    let settings = [note.settings(), substack.settings(false), comfyui.settings(), llm.settings()];
    let desk = TestDesk::with_settings(&settings.join("\n"))
        .with_env("HENSHUBU_NOTE_SESSION", SESSION)
        .with_env("HENSHUBU_SUBSTACK_SID", SID);

    let findings = desk.henshubu(&["doctor", "--live", "--json"]).exits(0).json();
    for part in ["chrome", "fonts", "note draft", "substack draft", "comfyui-1", "llm"] {
        expect(&findings, part, "ok", "");
    }
    expect(&findings, "notifications", "warning", "no webhook");
    assert!(note.site().uploads > 0 && note.site().published().is_empty());
    assert!(substack.site().uploads > 0 && substack.site().posts.is_empty());
}
