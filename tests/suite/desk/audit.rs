//! The audit log.

use std::fs;

use super::{MANIFEST, TEXT, drop_with_cover, published};
use crate::support::TestDesk;

#[test]
fn the_log_tells_who_did_what_and_leaves_nothing_out() {
    let desk = published();
    desk.write("packages/walk/article.md", "書き直した。\n");
    desk.henshubu(&["hold", "walk"]).exits(0);
    desk.assert_audited();
    desk.write("packages/walk/images/deep/note.txt", "later");
    desk.run().exits(0);
    desk.write("packages/walk/images/deep/note.txt", "changed in place");
    desk.run().exits(0);
    desk.assert_audited();

    let story = desk.git("packages", &["log", "--reverse", "--format=%an%n%B", "--", "walk"]);
    let mut rest = story.as_str();
    let deep_edit = "owner edited images/deep/note.txt";
    for words in [
        "hermes-1 dropped inbox/walk → received",
        "→ ready",
        "→ blog_published",
        "→ done",
        "owner edited article.md",
        "owner wrote `state: held`",
        deep_edit,
        deep_edit,
    ] {
        rest = rest
            .split_once(words)
            .unwrap_or_else(|| panic!("no `{words}` in order in:\n{story}"))
            .1;
    }
}

#[test]
fn a_file_with_a_credential_is_recorded_by_its_hash_alone() {
    let desk = TestDesk::new();
    let token = format!("ghp_{}", "q7Xk29fLm4Tz8Rw1Vb6Nc3Hy5Jd0Gs2Pe9Ua");
    let text = format!("設定する。\n\n    export TOKEN={token}\n");
    drop_with_cover(&desk, "walk", MANIFEST, &text);
    let outcome = desk.run().exits(1);
    desk.expect("walk", "needs_review", "article.md:3");
    desk.assert_audited();

    desk.write("packages/walk/article.md", TEXT);
    desk.henshubu(&["retry", "walk"]).exits(0);
    desk.run().exits(0);
    desk.assert_audited();
    let everything = desk.git("packages", &["log", "--all", "--patch", "--text"]);
    assert!(!everything.contains(&token) && !outcome.stderr.contains(&token));
    assert!(
        everything.contains(&henshubu::hash::Digest::of(&text).to_string())
            && everything.contains(TEXT)
    );
}

#[test]
fn an_enclosing_repository_is_never_touched() {
    let desk = TestDesk::new();
    desk.git("", &["init", "--quiet"]);
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run().exits(0);
    assert_eq!(desk.git("", &["count-objects"]), "0 objects, 0 kilobytes\n");
    assert!(!desk.path(".git/index").exists());
}

#[test]
fn the_log_is_pushed_to_its_backup_and_a_failure_is_reported() {
    let desk = published();
    desk.configure(&format!("audit: {{backup: {:?}}}", desk.outside("backup.git")));
    assert!(desk.run().exits(1).stderr.contains("audit backup"));

    desk.git("..", &["init", "--quiet", "--bare", "backup.git"]);
    desk.run().exits(0);
    assert_eq!(
        desk.git("../backup.git", &["rev-parse", "main"]),
        desk.git("packages", &["rev-parse", "HEAD"])
    );
}

#[test]
#[ignore = "makes 500 packages"]
fn a_rebuilt_index_hides_no_change_from_the_log() {
    let desk = TestDesk::new();
    (0..500).for_each(|number| desk.write(&format!("packages/p{number}/deep/a.txt"), "a"));
    let token = format!("ghp_{}", "q7Xk29fLm4Tz8Rw1Vb6Nc3Hy5Jd0Gs2Pe9Ua");
    desk.write("packages/p1/deep/a.txt", &token);
    desk.run();

    fs::remove_dir_all(desk.path(".henshubu/cache")).unwrap();
    desk.write("packages/p1/deep/a.txt", "no longer secret");
    desk.write("packages/p2/deep/a.txt", "edited");
    desk.run();
    let committed = |id| desk.git("packages", &["show", &format!("HEAD:{id}/deep/a.txt")]);
    assert_eq!(["p1", "p2", "p3"].map(committed), ["no longer secret", "edited", "a"]);
}

#[test]
#[ignore = "slow"]
fn the_log_packs_itself() {
    let desk = published();
    desk.git("packages", &["config", "gc.auto", "1"]);
    // Git judges by one of its 256 folders of loose objects, so there must be a good many.
    (0..1500)
        .for_each(|number| desk.write(&format!("packages/walk/data/{number}"), number.to_string()));
    desk.run().exits(0);
    assert!(desk.git("packages", &["count-objects", "-v"]).contains("\npacks: 1\n"));
    fs::remove_dir_all(desk.path("packages/walk/data")).unwrap();
    desk.run().exits(0);
    desk.assert_audited();
}
