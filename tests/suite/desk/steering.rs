//! People steer by editing the manifest.

use super::{MANIFEST, TEXT, drop_with_cover, page, published};
use crate::support::TestDesk;

const FILE: &str = "packages/walk/manifest.yaml";

#[test]
#[ignore = "slow"]
fn an_edit_goes_out_only_after_retry_and_keeps_its_address() {
    let desk = published();
    let url = desk.status("walk")["urls"]["blog"].as_str().unwrap().to_owned();
    desk.write("packages/walk/article.md", "夕方の道を、駅から歩いた。\n");
    drop_with_cover(
        &desk,
        "other",
        "title: 別の話\ncover: cover.png\n",
        "まったく別のことを書く。\n",
    );
    desk.run().exits(0);
    assert_eq!(desk.git("site", &["log", "--oneline", "-S", "夕方の道"]), "");

    desk.write(FILE, desk.read(FILE).replace("state: done", "State: Retry"));
    desk.run().exits(0);
    assert!(page(&desk, "walk").contains("夕方の道"));
    assert!(url.ends_with("/posts/walk/"));
    assert_eq!(desk.posts(), ["other", "walk"]);
}

#[test]
#[ignore = "slow"]
fn going_back_with_nothing_changed_pushes_nothing() {
    let desk = published();
    let head = desk.git("site", &["rev-parse", "HEAD"]);
    for word in ["retry", "received", "blog_publishing"] {
        desk.steer("walk", word);
        desk.run().exits(0);
        desk.expect("walk", "done", "");
    }
    assert_eq!(desk.git("site", &["rev-parse", "HEAD"]), head);
}

#[test]
#[ignore = "slow"]
fn a_command_from_a_stale_buffer_is_refused_unless_it_holds() {
    let desk = published();
    let stale = desk.read(FILE);
    desk.henshubu(&["retry", "walk"]).exits(0);
    desk.run().exits(0);

    desk.write(FILE, stale.replace("state: done", "state: withdrawn"));
    desk.run();
    desk.expect("walk", "done", "outdated rev");
    assert_eq!(desk.posts(), ["walk"]);

    desk.write(FILE, stale.replace("state: done", "state: held"));
    desk.run().exits(0);
    desk.expect("walk", "held", "");

    desk.write(FILE, &stale);
    desk.run().exits(0);
    assert!(desk.read(FILE).contains("state: held"), "an untouched stale buffer is no command");
}

#[test]
#[ignore = "slow"]
fn an_approval_is_for_one_revision_and_a_later_state_skips_nothing() {
    let desk = TestDesk::with_settings("review: [Hermes-1]");
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    for word in ["retry", "ready", "blog_published", "done"] {
        desk.run().exits(1);
        desk.steer("walk", word);
    }
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "wait for review");

    desk.write("packages/walk/article.md", "承認の直前に書き換えた。\n");
    desk.henshubu(&["approve", "walk"]).exits(0);
    desk.run().exits(1);
    assert_eq!(desk.posts(), [""; 0]);

    desk.henshubu(&["approve", "walk"]).exits(0);
    desk.run().exits(0);
    assert!(page(&desk, "walk").contains("承認の直前"));
}

#[test]
fn privacy_fails_closed() {
    let desk = TestDesk::new();
    for (index, state) in ["held", "draft", "Hold"].into_iter().enumerate() {
        desk.drop_article(
            &format!("manifest-{index}"),
            &format!("title: 題{index}\nstate: {state}\n"),
            &format!("本文{index}。"),
        );
    }
    for (index, key) in ["draft: true", "published: false", "status: Draft"].into_iter().enumerate()
    {
        desk.drop_article(
            &format!("front-{index}"),
            "",
            &format!("---\ntitle: 前{index}\n{key}\n---\n下書き{index}。"),
        );
    }
    desk.run().exits(0);
    desk.steer("front-0", "retry");
    desk.run().exits(0);
    assert_eq!(
        desk.statuses().iter().map(|status| status["state"].as_str().unwrap()).collect::<Vec<_>>(),
        ["held"; 6]
    );
    desk.expect("front-0", "held", "article.md:3");
    assert_eq!(desk.posts(), [""; 0]);

    desk.henshubu(&["approve", "front-0", "manifest-1"]).exits(0);
    desk.run().exits(0);
    assert_eq!(desk.posts(), ["front-0", "manifest-1"]);
}

#[test]
fn a_slip_of_the_pen_holds_the_package() {
    let desk = published();
    desk.steer("walk", "retyr");
    desk.run();
    desk.expect("walk", "held", "Did you mean `retry`?");
}

#[test]
fn a_manifest_that_is_broken_or_in_conflict_is_left_alone() {
    let desk = published();
    let sound = desk.read(FILE).replace("state: done", "state: withdrawn");
    let broken = format!("{sound}tags: [a\n");
    desk.write(FILE, &broken);
    desk.run().exits(1);
    desk.expect("walk", "held", "manifest.yaml:");
    assert_eq!(desk.read(FILE), broken);

    let conflict = "packages/walk/manifest.sync-conflict-20270102-090000-ABCDEFG.yaml";
    desk.write(FILE, &sound);
    desk.write(conflict, "state: held\n");
    desk.run().exits(1);
    desk.expect("walk", "held", "conflict");
    assert_eq!(desk.posts(), ["walk"]);

    std::fs::remove_file(desk.path(conflict)).unwrap();
    desk.run().exits(0);
    desk.expect("walk", "withdrawn", "");
}

#[test]
#[ignore = "slow"]
fn a_withdrawn_article_stays_down_until_a_person_retries_it() {
    let desk = published();
    desk.henshubu(&["withdraw", "walk"]).exits(0);
    desk.run().exits(0);
    assert_eq!(desk.status("walk")["urls"], serde_json::json!({}));

    drop_with_cover(&desk, "again", MANIFEST, TEXT);
    desk.henshubu(&["retry", "--all"]).exits(0);
    desk.run().exits(0);
    std::fs::remove_dir_all(desk.path("packages/walk")).unwrap();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run().exits(0);
    desk.expect("walk", "withdrawn", "");
    assert_eq!(desk.posts(), [""; 0]);

    desk.henshubu(&["retry", "walk"]).exits(0);
    desk.run().exits(0);
    assert_eq!(desk.posts(), ["walk"]);
}

#[test]
fn publish_at_holds_a_package_at_ready_in_the_desks_time_zone() {
    let mut desk = TestDesk::with_settings("timezone: Asia/Tokyo");
    let in_three_hours =
        (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(3)).in_tz("Asia/Tokyo").unwrap();
    drop_with_cover(
        &desk,
        "walk",
        &format!("{MANIFEST}publish_at: {}\n", in_three_hours.strftime("%Y/%m/%d %H:%M")),
        TEXT,
    );
    for (hours, state) in [("0h", "ready"), ("2h", "ready"), ("4h", "done")] {
        desk.set_env("HENSHUBU_TEST_CLOCK", hours);
        desk.run().exits(0);
        desk.expect("walk", state, "");
    }
}
