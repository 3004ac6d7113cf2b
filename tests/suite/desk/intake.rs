//! When a drop is complete, and what it becomes.

use std::fs;

use serde_json::json;

use super::{MANIFEST, TEXT, drop_with_cover, page, published, status_file};
use crate::support::samples::{png, prose};
use crate::support::{TestDesk, seal};

#[test]
fn a_sealed_drop_goes_out_only_when_every_sum_matches() {
    let desk = TestDesk::with_settings("settle: 1h");
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.write("inbox/walk/article.md", "朝の道を、");
    desk.run().exits(0);
    desk.expect("walk", "incoming", "waiting for article.md to match its sum");
    assert_eq!(status_file(&desk, "walk")["package"], json!(null));

    desk.write("inbox/walk/article.md", TEXT);
    desk.write("inbox/walk/notes.txt", "not under the seal");
    desk.run().exits(0);
    let status = status_file(&desk, "walk");
    assert_eq!(
        (&status["package"], &status["state"], &status["disregarded"]),
        (&json!("walk"), &json!("done"), &json!(["notes.txt"]))
    );
    assert_eq!(status["urls"], desk.status("walk")["urls"]);
    assert_eq!(desk.read("inbox/.taken/walk/article.md"), TEXT);
}

#[test]
fn a_seal_that_was_cut_short_does_not_let_an_unlisted_picture_through() {
    let desk = TestDesk::new();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    let sums = desk.read("inbox/walk/SHA256SUMS");
    desk.write(
        "inbox/walk/SHA256SUMS",
        sums.lines().filter(|line| !line.contains("cover")).collect::<Vec<_>>().join("\r\n"),
    );
    desk.run().exits(0);
    desk.expect("walk", "incoming", "SHA256SUMS to list cover.png");
}

#[test]
fn an_unsealed_drop_says_what_it_waits_for() {
    let desk = TestDesk::new();
    let picture = png(64, 64, 1);
    let text = "![図](a.png)\n\n本文";
    let arrivals: [(&str, &[u8], &str); 6] = [
        (".DS_Store", b"", "waiting for manifest.yaml"),
        ("manifest.yaml", "title: 題\n".as_bytes(), "waiting for article.md"),
        ("article.md", &text.as_bytes()[..text.len() - 1], "waiting for the rest of article.md"),
        ("article.md", text.as_bytes(), "waiting for the picture `a.png`: there is no such file"),
        ("a.png", &picture[..5000], "waiting for the picture `a.png`"),
        (".a.png.Xk29fq", b"", "waiting for the transfer of .a.png.Xk29fq"),
    ];
    for (file, bytes, awaited) in arrivals {
        desk.write(&format!("inbox/slow/{file}"), bytes);
        desk.run().exits(0);
        desk.expect("slow", "incoming", awaited);
    }
    desk.write("inbox/slow/a.png", &picture);
    fs::remove_file(desk.path("inbox/slow/.a.png.Xk29fq")).unwrap();
    desk.run().exits(0);
    desk.expect("slow", "done", "");
}

#[test]
fn runs_that_are_shorter_than_settle_still_get_a_drop_taken() {
    let mut desk = TestDesk::with_settings("settle: 10m");
    desk.write("inbox/walk/manifest.yaml", "title: 散歩\n");
    desk.write("inbox/walk/article.md", TEXT);
    for (minutes, state) in [("0m", "incoming"), ("5m", "incoming"), ("11m", "done")] {
        desk.set_env("HENSHUBU_TEST_CLOCK", minutes);
        desk.henshubu(&["run", "--max-wait", "500ms"]).exits(0);
        desk.expect("walk", state, "");
    }
}

#[test]
fn the_same_inputs_under_any_name_are_nothing_new() {
    let desk = published();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    drop_with_cover(
        &desk,
        "別名",
        &format!("# sent again\n{MANIFEST}meta: {{run: 2}}\nstate: done\n"),
        TEXT,
    );
    desk.run().exits(0);
    assert_eq!(desk.statuses().len(), 1);
    assert_eq!(status_file(&desk, "別名"), status_file(&desk, "walk"));

    desk.henshubu(&["hold", "walk"]).exits(0);
    assert_eq!(status_file(&desk, "別名")["state"], "held");
}

#[test]
fn a_finished_package_serves_as_a_template_and_claims_nothing() {
    let desk = published();
    let copy = desk.outside("copy");
    assert!(
        std::process::Command::new("cp")
            .arg("-R")
            .arg(desk.path("packages/walk"))
            .arg(&copy)
            .status()
            .unwrap()
            .success()
    );
    fs::write(
        copy.join("manifest.yaml"),
        desk.read("packages/walk/manifest.yaml").replace("散歩", "料理"),
    )
    .unwrap();
    fs::write(copy.join("article.md"), "豆を一晩、水に浸しておく。\n").unwrap();
    fs::rename(copy, desk.path("inbox/beans")).unwrap();
    desk.run().exits(0);

    assert!(page(&desk, "beans").contains("豆を一晩") && page(&desk, "walk").contains("朝の道"));
    assert!(desk.status("beans")["urls"]["blog"].as_str().unwrap().ends_with("/beans/"));
    assert!(
        status_file(&desk, "beans")["disregarded"].as_array().unwrap().contains(&json!("receipts"))
    );
}

#[test]
#[ignore = "slow"]
fn a_daily_series_goes_out_and_a_lookalike_waits() {
    let desk = TestDesk::new();
    for (seed, date) in
        [(1, "date: 2027-01-05\n"), (2, "date: 2027/1/6\n"), (3, "date: 2027-01-06\n"), (4, "")]
    {
        drop_with_cover(
            &desk,
            "daily",
            &format!("title: 今日のニュース\ncover: cover.png\n{date}"),
            &prose(seed, 300),
        );
        desk.run();
    }
    drop_with_cover(
        &desk,
        "retitled",
        "title: 別の題\ncover: cover.png\n",
        &format!("{}追記。\n", prose(1, 300)),
    );
    desk.run().exits(1);

    assert_eq!(desk.posts(), ["daily", "daily-2"]);
    desk.expect("daily-3", "needs_review", "the title of the package daily-2");
    desk.expect("daily-4", "needs_review", "the title of the package daily");
    desk.expect("retitled", "needs_review", "most of the text of the package daily");
    assert_eq!(status_file(&desk, "daily")["package"], "daily-4");
}

#[test]
#[ignore = "slow"]
fn names_and_slugs_are_never_shared() {
    let desk = TestDesk::new();
    for (seed, name) in ["Post", "post", "ガイド", "カ\u{3099}イト\u{3099}"].into_iter().enumerate()
    {
        drop_with_cover(
            &desk,
            name,
            &format!("title: 題{seed}\nslug: Same\ncover: cover.png\n"),
            &prose(seed as u64, 200),
        );
        // A filesystem may not tell these names apart.
        desk.run().exits(0);
    }
    let ids: Vec<_> =
        desk.statuses().iter().map(|status| status["id"].as_str().unwrap().to_owned()).collect();
    assert_eq!(ids, ["Post", "post-2", "ガイド", "ガイド-2"]);
    assert_eq!(desk.posts(), ["same", "same-2", "same-3", "same-4"]);
}

#[test]
fn articles_that_want_one_slug_at_once_get_one_each_in_one_push() {
    let desk = TestDesk::new();
    (0..4).for_each(|seed| {
        drop_with_cover(
            &desk,
            &format!("a{seed}"),
            &format!("title: 題{seed}\nslug: same\ncover: cover.png\n"),
            &prose(seed, 200),
        )
    });
    desk.run().exits(0);
    assert_eq!(desk.posts(), ["same", "same-2", "same-3", "same-4"]);
    assert!(desk.git("site", &["log", "--oneline", "--", "posts"]).lines().count() < 4);
}

#[test]
fn a_corrected_drop_is_not_blocked_by_the_failed_one() {
    let desk = TestDesk::new();
    desk.drop_article("walk", MANIFEST, TEXT);
    desk.run().exits(1);
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run();
    desk.expect("walk-2", "done", "");

    desk.write("packages/walk/cover.png", png(32, 16, 5));
    desk.henshubu(&["retry", "walk"]).exits(0);
    desk.run();
    desk.expect("walk", "needs_review", "walk-2");
}

#[test]
fn originals_are_kept_for_a_week() {
    let mut desk = published();
    for (hours, is_kept) in [("167h", true), ("169h", false)] {
        desk.set_env("HENSHUBU_TEST_CLOCK", hours);
        desk.run().exits(0);
        assert_eq!(desk.path("inbox/.taken/walk").exists(), is_kept);
    }
}

#[test]
fn a_folder_with_a_dot_name_is_not_looked_at() {
    let desk = TestDesk::new();
    desk.write("inbox/.upload/manifest.yaml", "title: 散歩\n");
    desk.write("inbox/.upload/article.md", TEXT);
    seal(&desk.path("inbox/.upload"));
    desk.run().exits(0);
    assert!(desk.statuses().is_empty());
}
