//! Killed at any moment, the desk comes back with one post and nothing lost.

use std::process::Command;

use crate::support::TestDesk;
use crate::support::sweep::kill_everywhere;

#[test]
#[ignore = "a slow sweep"]
fn a_first_publication_survives_a_kill_at_every_point() {
    let set_up = || {
        let desk = TestDesk::new();
        desk.drop_article("walk", "# mine\ntitle: 散歩\n", "朝の道を歩いた。\n");
        (desk, ())
    };
    let points = kill_everywhere(set_up, |desk, ()| {
        desk.run().exits(0);
        assert_eq!(desk.statuses().len(), 1);
        desk.expect("walk", "done", "");
        assert_eq!(desk.posts(), ["walk"]);
        assert_eq!(desk.read("packages/walk/article.md"), "朝の道を歩いた。\n");
        assert!(
            desk.read("packages/walk/manifest.yaml")
                .starts_with("# mine\ntitle: 散歩\nstate: done\n")
        );
        assert!(desk.read("inbox/walk.status.json").contains("\"done\""));
        assert_eq!(desk.git("site", &["log", "--oneline", "--", "posts"]).lines().count(), 1);
        desk.git("site", &["fsck"]);
        desk.assert_audited();
    });
    assert!(points > 30, "only {points} kill points");
}

#[test]
#[ignore = "a slow sweep"]
fn a_new_revision_and_a_command_survive_a_kill_at_every_point() {
    let original = super::published();
    super::drop_with_cover(
        &original,
        "beans",
        "title: 料理\ncover: cover.png\n",
        "豆を水に浸す。\n",
    );
    original.run().exits(0);
    let set_up = || {
        let desk = TestDesk::new();
        let copied =
            Command::new("cp").arg("-Rp").arg(original.path(".")).arg(desk.root()).status();
        assert!(copied.unwrap().success());
        super::drop_with_cover(
            &desk,
            "fix",
            &format!("{}replaces: walk\n", super::MANIFEST),
            "港まで歩いた。\n",
        );
        desk.steer("beans", "withdrawn");
        (desk, ())
    };
    kill_everywhere(set_up, |desk, ()| {
        desk.run().exits(0);
        assert_eq!(desk.statuses().len(), 2);
        desk.expect("walk", "done", "");
        desk.expect("beans", "withdrawn", "");
        assert_eq!(desk.posts(), ["walk"]);
        assert!(super::page(desk, "walk").contains("港まで"));
        assert!(!desk.read("packages/walk/history.jsonl").contains("edited"));
        desk.assert_audited();
    });
}
