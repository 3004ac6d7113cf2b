//! Every secret is given a marked value, and must turn up nowhere.

use std::fs;

use henshubu::desk::secrets::Secret;
use walkdir::WalkDir;

use super::{drop_numbered, get, hook_up, text_of};
use crate::standins::llm::{Llm, Say};
use crate::standins::note::{NoteStandin, SESSION};
use crate::standins::substack::{SID, SubstackStandin};
use crate::standins::webhook::TOKEN;
use crate::support::{TestDesk, eventually, samples};

const PLANTED: &str = "planted-value-of";

#[test]
#[ignore = "slow"]
fn no_secret_reaches_a_log_package_commit_page_or_notification() {
    let (note, substack) = (NoteStandin::start(), SubstackStandin::start());
    // It quotes the key that it rejects, as real services do.
    let llm = Llm::start(|asked| {
        let message = format!("Incorrect API key: {:?}", asked.authorization);
        Say::Raw(401, serde_json::json!({"error": {"message": message}}))
    });
    let notify =
        "chrome: /nowhere\nnotify: {fold: 50ms, stuck_after: 200ms, outage_after: 200ms}\n";
    let sites = [notify, &note.settings(), &substack.settings(false)].concat();
    let mut desk = TestDesk::with_settings(&sites);
    let planted = |secret: Secret| format!("{PLANTED}-{secret:?}");
    Secret::ALL.into_iter().for_each(|secret| desk.set_env(secret.variable(), planted(secret)));
    desk.set_env("HENSHUBU_LOG", "trace");
    let hooks = hook_up(&mut desk);
    hooks.refuse(Some(("slack", 404)));
    let mut said = Vec::new();
    let mut command =
        |desk: &TestDesk, words: &[&str]| said.push(format!("{:?}", desk.henshubu(words)));

    // Both logins are refused, and then mended.
    drop_numbered(&desk, "sound", 1, "");
    command(&desk, &["run", "--max-wait", "1s"]);
    desk.expect("sound", "needs_review", "login");
    desk.set_env(Secret::NoteSession.variable(), SESSION);
    desk.set_env(Secret::SubstackSid.variable(), SID);
    command(&desk, &["run", "--max-wait", "1s"]);
    desk.expect("sound", "done", "");

    // Agents let secrets slip, and the model's key is refused.
    desk.configure(&format!("{sites}{}", llm.settings()));
    let slips = ["in-text/article.md", "in-title/manifest.yaml"];
    let text = samples::prose(2, 200) + &planted(Secret::ImapPassword);
    desk.drop_article("in-text", "title: 本文に\ndescription: 説明", &text);
    desk.drop_article("in-title", &format!("title: 題に {SESSION}"), &samples::prose(3, 200));
    desk.drop_files("brief", &[("manifest.yaml", "brief: 編集部について".as_bytes())]);
    let daemon = desk.watch();
    let url = daemon.url();
    for id in ["in-text", "in-title", "brief"] {
        assert!(
            eventually(|| !desk.problem(id).is_empty() && desk.state(id) != "incoming"),
            "{id}"
        );
        command(&desk, &["log", id]);
    }
    assert!(eventually(|| hooks.alerts().iter().any(|alert| alert["id"] == "in-title")));
    for words in [&["status"][..], &["doctor", "--live"], &["service", "install", "--print"]] {
        command(&desk, words);
    }
    let packages = ["sound", "in-text", "in-title", "brief"].map(|id| format!("packages/{id}/"));
    for page in packages.iter().map(String::as_str).chain([""]) {
        let request = get(&format!("{url}/board/{page}")).bearer_auth(planted(Secret::BoardToken));
        said.push(text_of(request));
    }
    said.push(daemon.log());
    daemon.stop();

    said.extend(["discord", "json"].map(|kind| format!("{:?}", hooks.taken(kind))));
    said.push(format!("{:?}{:?}", note.site().notes, substack.site().posts));
    for repository in ["packages", "site"] {
        said.push(desk.git(repository, &["cat-file", "--batch-all-objects", "--batch"]));
    }
    // What an author wrote stays in that author's own files, which the desk never rewrites.
    let is_slip = |path: &std::path::Path| slips.iter().any(|slip| path.ends_with(slip));
    let files = WalkDir::new(desk.outside("")).into_iter().flatten().map(|file| file.into_path());
    for file in files.filter(|file| file.is_file() && !is_slip(file)) {
        if !file.starts_with(desk.path("inbox/.taken")) {
            let bytes = fs::read(&file).unwrap();
            said.push(format!("{}\n{}", file.display(), String::from_utf8_lossy(&bytes)));
        }
    }
    assert!(!llm.asked().is_empty() && said.iter().any(|text| text.contains("[redacted]")));
    let marks = [PLANTED, TOKEN, SESSION, SID.trim_start_matches("s%3A")];
    let leaks = said.iter().filter_map(|text| {
        let line = text.lines().find(|line| marks.iter().any(|mark| line.contains(mark)))?;
        Some(format!("{:.100}: {line:.300}", text.lines().next()?))
    });
    assert_eq!(Vec::from_iter(leaks), [""; 0]);
}
