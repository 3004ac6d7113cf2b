//! New revisions: by `replaces`, and by a sender who writes on after the drop was taken.

use super::{MANIFEST, TEXT, drop_with_cover, page, published, status_file};
use crate::support::TestDesk;

const CORRECTED: &str = "朝の道を、川に沿って港まで歩いた。\n";

#[test]
fn replaces_updates_the_post_in_place_and_the_old_drop_does_not_undo_it() {
    let desk = published();
    drop_with_cover(&desk, "fix", &format!("{MANIFEST}replaces: Walk\n"), CORRECTED);
    desk.run().exits(0);
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run().exits(0);

    assert_eq!((desk.statuses().len(), desk.posts()), (1, vec!["walk".to_owned()]));
    assert!(page(&desk, "walk").contains("港まで"));
    assert_eq!(status_file(&desk, "fix")["state"], "done");
    assert!(!desk.read("packages/walk/manifest.yaml").contains("replaces"));
}

#[test]
#[ignore = "slow"]
fn replaces_overwrites_nothing_that_is_not_the_senders_own() {
    let desk = published();
    let attempt = |name: &str, manifest: &str, text: &str, refusal: &str| {
        drop_with_cover(&desk, name, &format!("{manifest}replaces: walk\n"), text);
        desk.run().exits(1);
        desk.expect(name, "needs_review", refusal);
    };
    attempt("stranger", &MANIFEST.replace("hermes-1", "hermes-2"), CORRECTED, "another author");
    attempt(
        "template",
        &MANIFEST.replace("散歩", "料理"),
        "豆を一晩、水に浸しておく。",
        "neither its title",
    );
    desk.henshubu(&["hold", "walk"]).exits(0);
    attempt("held", MANIFEST, CORRECTED, "a person has held");
    desk.write("packages/walk/article.md", format!("{TEXT}\n人が足した一文。\n"));
    desk.henshubu(&["retry", "walk"]).exits(0);
    attempt("edited", MANIFEST, "もう一度の訂正。", "a person has edited");
    assert!(page(&desk, "walk").contains("人が足した一文"));
    assert_eq!(desk.posts(), ["walk"]);
}

#[test]
fn a_faulty_correction_leaves_the_package_as_it_was() {
    let desk = published();
    drop_with_cover(&desk, "fix", &format!("{MANIFEST}replaces: walk\ntagz: [a]\n"), CORRECTED);
    desk.run().exits(1);
    desk.expect("fix", "failed", "tagz");
    desk.expect("walk", "done", "");
    assert_eq!(desk.read("packages/walk/article.md"), TEXT);
}

/// A desk that has taken the first half of an unsealed article.
fn half_taken(settings: &str) -> TestDesk {
    let desk = TestDesk::with_settings(settings);
    desk.write("inbox/walk/manifest.yaml", "title: 散歩\nauthor: hermes-1\n");
    desk.write("inbox/walk/article.md", "前半。\n");
    desk.run();
    desk
}

#[test]
#[ignore = "slow"]
fn a_late_change_is_taken_while_nothing_is_public() {
    let desk = half_taken("review: hermes-1");
    desk.write("inbox/.taken/walk/article.md", "前半。\n\n後半。\n");
    desk.run().exits(1);
    assert!(!desk.problem("walk").contains("wrote on"));
    desk.henshubu(&["approve", "walk"]).exits(0);
    desk.run().exits(0);
    assert!(page(&desk, "walk").contains("後半"));
}

#[test]
#[ignore = "slow"]
fn a_late_change_needs_review_once_something_is_public() {
    let desk = half_taken("");
    desk.write("inbox/.taken/walk/article.md", "前半。\n\n後半。\n");
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "wrote on after it had been published");
    assert!(!page(&desk, "walk").contains("後半"));
    desk.henshubu(&["approve", "walk"]).exits(0);
    desk.run().exits(0);
    assert!(page(&desk, "walk").contains("後半"));
}

#[test]
#[ignore = "slow"]
fn another_senders_files_in_a_taken_folder_become_a_package_of_their_own() {
    let desk = half_taken("");
    desk.write("inbox/.taken/walk/manifest.yaml", "title: 料理\nauthor: hermes-2\n");
    desk.write("inbox/.taken/walk/article.md", "豆を一晩、水に浸しておく。\n");
    desk.run().exits(0);
    assert!(page(&desk, "walk").contains("前半") && page(&desk, "walk-2").contains("豆を一晩"));
}

#[test]
#[ignore = "slow"]
fn a_late_change_that_cannot_be_taken_holds_up_no_other_and_is_not_awaited_once_removed() {
    let desk = half_taken("review: hermes-1");
    desk.write("inbox/atlas/manifest.yaml", "title: 地図\nauthor: hermes-1\n");
    desk.write("inbox/atlas/article.md", "北が上。\n");
    desk.run();
    desk.write("inbox/.taken/atlas/manifest.yaml", "title: 地図\nkind: reply\n");
    desk.write("inbox/.taken/walk/article.md", "前半。\n\n後半。\n");
    assert!(desk.run().exits(1).stderr.contains("the sender of atlas wrote on"));
    assert!(desk.read("packages/walk/article.md").contains("後半"));

    std::fs::remove_dir_all(desk.path("inbox/.taken/atlas")).unwrap();
    desk.run();
    desk.expect("atlas", "held", "`retry` goes on without them");
}

#[test]
#[ignore = "slow"]
fn lost_records_cause_no_second_post() {
    let desk = published();
    for lost in
        ["packages/walk/receipts", "packages/walk/progress.json", ".henshubu", "packages/walk"]
    {
        let path = desk.path(lost);
        if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }
            .unwrap();
        desk.henshubu(&["retry", "walk"]);
        drop_with_cover(&desk, "another-name", MANIFEST, TEXT);
        desk.run().exits(0);
        desk.expect("walk", "done", "");
        assert_eq!(
            desk.git("site", &["log", "--oneline", "--", "posts"]).lines().count(),
            1,
            "after losing {lost}"
        );
        desk.assert_audited();
    }
}

#[test]
fn a_deleted_packages_id_and_post_are_not_given_to_another_article() {
    let desk = published();
    std::fs::remove_dir_all(desk.path("packages/walk")).unwrap();
    drop_with_cover(
        &desk,
        "walk",
        "title: 料理\ncover: cover.png\n",
        "豆を一晩、水に浸しておく。\n",
    );
    drop_with_cover(&desk, "walk-again", MANIFEST, CORRECTED);
    desk.run().exits(1);
    desk.expect("walk-2", "done", "");
    desk.expect("walk-again", "needs_review", "has been deleted");
    assert!(page(&desk, "walk").contains("駅まで"));
}

#[test]
#[ignore = "slow"]
fn a_correction_with_a_missing_picture_is_refused_and_one_that_goes_back_is_told_so() {
    let desk = published();
    let manifest = format!("{MANIFEST}replaces: walk\n");
    drop_with_cover(&desk, "faulty", &manifest, "![](gone.png)\n");
    drop_with_cover(&desk, "fix", &manifest, CORRECTED);
    desk.run().exits(1);
    desk.expect("faulty", "failed", "gone.png");
    drop_with_cover(&desk, "fix", &manifest, TEXT);
    desk.run();
    assert!(status_file(&desk, "fix")["remark"].as_str().unwrap().contains("earlier revision"));
    assert!(page(&desk, "walk").contains("港まで"));
}

#[test]
fn a_drop_sent_again_as_held_stops_its_article_once() {
    let desk = TestDesk::new();
    let scheduled = format!("{MANIFEST}publish_at: 2999-01-01\n");
    let send = |manifest: &str| {
        drop_with_cover(&desk, "walk", manifest, TEXT);
        desk.run().exits(0);
        desk.state("walk")
    };
    assert_eq!(send(&scheduled), "ready");
    assert_eq!(send(&format!("{scheduled}state: held\n")), "held");
    desk.henshubu(&["retry", "walk"]).exits(0);
    assert_eq!(send(&format!("{scheduled}state: held\n")), "ready");
}

#[test]
fn an_edit_made_while_a_sender_is_awaited_stays_and_so_do_the_senders_files() {
    let mut desk = half_taken("review: hermes-1");
    desk.write("inbox/.taken/walk/article.md.part", "前半。\n\n後半。\n");
    desk.run();
    desk.expect("walk", "held", "still writing");
    desk.write("packages/walk/article.md", "前半。人の書き足し。\n");
    desk.run();
    let late = desk.path("inbox/.taken/walk/article.md");
    std::fs::rename(late.with_added_extension("part"), &late).unwrap();
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "a person has edited it");
    assert!(desk.read("packages/walk/article.md").contains("人の書き足し"));

    desk.set_env("HENSHUBU_TEST_CLOCK", "720h");
    desk.run();
    assert!(late.exists());
}

#[test]
fn a_late_change_that_cannot_be_listed_is_reported() {
    let desk = half_taken("");
    std::os::unix::fs::symlink("article.md", desk.path("inbox/.taken/walk/link.md")).unwrap();
    assert!(desk.run().exits(1).stderr.contains("the sender of walk wrote on"));
}

#[test]
fn a_correction_that_misnames_its_article_is_shown_as_a_lookalike_too() {
    let desk = published();
    let manifest = format!("{MANIFEST}replaces: wlak\n");
    drop_with_cover(&desk, "fix", &manifest, &format!("{TEXT}\n訂正。\n"));
    desk.run().exits(1);
    desk.expect("fix", "needs_review", "it asks to replace wlak");
    desk.expect("fix", "needs_review", "of the package walk");
}

#[test]
fn a_persons_hold_outlasts_the_wait_for_a_sender() {
    let desk = half_taken("review: hermes-1");
    desk.write("inbox/.taken/walk/article.md.part", "");
    desk.run();
    desk.henshubu(&["hold", "walk"]).exits(0);
    std::fs::remove_file(desk.path("inbox/.taken/walk/article.md.part")).unwrap();
    desk.run();
    assert_eq!(desk.state("walk"), "held");
}

#[test]
#[ignore = "slow"]
fn each_late_change_to_an_edited_package_needs_its_own_approval() {
    let desk = half_taken("");
    desk.write("packages/walk/article.md", "前半。人の書き足し。\n");
    for late in ["前半。\n\n後半。\n", "前半。\n\n後半。結び。\n"] {
        desk.write("inbox/.taken/walk/article.md", late);
        desk.run().exits(1);
        desk.expect("walk", "needs_review", "a person has edited it");
        desk.henshubu(&["approve", "walk"]).exits(0);
        desk.run().exits(0);
    }
}

#[test]
fn a_sender_is_still_awaited_after_the_share_was_unmounted_for_a_while() {
    let desk = half_taken("review: hermes-1");
    let late = desk.path("inbox/.taken/walk/article.md");
    desk.write("inbox/.taken/walk/article.md.part", "前半。\n\n後半。\n");
    desk.run();
    std::fs::rename(desk.path("inbox/.taken"), desk.outside("share")).unwrap();
    desk.run();
    std::fs::rename(desk.outside("share"), desk.path("inbox/.taken")).unwrap();
    std::fs::rename(late.with_added_extension("part"), &late).unwrap();
    desk.run();
    assert!(desk.read("packages/walk/article.md").contains("後半"));
}

#[test]
#[ignore = "slow"]
fn a_late_change_is_noticed_after_the_share_was_unmounted_for_a_while() {
    let desk = half_taken("");
    std::fs::rename(desk.path("inbox/.taken"), desk.outside("share")).unwrap();
    desk.run();
    std::fs::rename(desk.outside("share"), desk.path("inbox/.taken")).unwrap();
    desk.write("inbox/.taken/walk/article.md", "前半。\n\n後半。\n");
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "wrote on");
}
