//! The receipt decides, behind it the audit log, and behind that the site's own list.

use std::fs;

use super::scene::*;
use crate::support::{TestDesk, samples};

fn remove(desk: &TestDesk, paths: &[&str]) {
    paths.iter().for_each(|path| fs::remove_dir_all(desk.path(path)).unwrap());
}

fn forget_everything(desk: &TestDesk) {
    remove(desk, &["packages", ".henshubu"]);
}

#[track_caller]
fn assert_still_one(desk: &TestDesk, sites: &Sites) {
    desk.run().exits(0);
    for target in BOTH {
        sites.assert_one(desk, target, WORDS);
        assert_eq!(sites.made(target), 1);
    }
}

#[test]
#[ignore = "slow"]
fn no_deletion_and_no_stale_manifest_causes_a_second_post() {
    let (desk, sites) = scene();
    drop_walk(&desk, "state: held");
    desk.run();
    let stale = desk.read("packages/walk/manifest.yaml").replace("state: held", "state: retry");
    desk.steer(ID, "retry");
    assert_still_one(&desk, &sites);

    let manifest = desk.read("packages/walk/manifest.yaml");
    desk.write("packages/walk/manifest.yaml", manifest.split_once("urls:").unwrap().0);
    desk.steer(ID, "ready");
    assert_still_one(&desk, &sites);

    desk.write("packages/walk/manifest.yaml", stale);
    assert_still_one(&desk, &sites);

    for lost in [&["packages/walk/receipts"][..], &["packages/walk/receipts", "packages/.git"]] {
        remove(&desk, lost);
        desk.steer(ID, "ready");
        assert_still_one(&desk, &sites);
    }
    for (package, name) in [("packages/walk", ID), ("packages/walk", "again")] {
        remove(&desk, &[package]);
        drop_for(&desk, name, "note, substack", "", TEXT);
        assert_still_one(&desk, &sites);
    }
    assert_eq!((sites.note.site().puts, sites.substack.site().publishes), (1, 1));
}

#[test]
#[ignore = "slow"]
fn with_every_record_lost_the_post_is_found_on_the_last_page_and_adopted() {
    let (desk, sites) = published();
    (0..120).for_each(|number| sites.owner_posts(&format!("第{number}回"), "別の話。"));
    sites.substack.site().switches.total_cap = Some(60);
    let urls = desk.status(ID)["urls"].clone();
    forget_everything(&desk);
    drop_for(&desk, "again", "note, substack", "", TEXT);
    desk.run().exits(0);

    assert_eq!(desk.status("again")["urls"], urls);
    assert_eq!(BOTH.map(|target| (sites.made(target), sites.announcements(target))), [(121, 1); 2]);
}

#[test]
#[ignore = "slow"]
fn a_list_that_lags_hides_no_post_of_the_desks() {
    let (desk, sites) = published();
    sites.note.site().switches.list_lag = 1;
    sites.substack.site().switches.list_lag = 1;
    remove(&desk, &["packages"]);
    drop_walk(&desk, "");
    assert_still_one(&desk, &sites);
}

#[test]
#[ignore = "slow"]
fn the_same_title_over_other_text_waits_for_approval_or_adoption() {
    for adopts in [false, true] {
        let (desk, sites) = scene();
        sites.owner_posts(TITLE, "手で書いた別の文章。");
        drop_walk(&desk, "");
        desk.run().exits(1);
        for target in BOTH {
            let url = &sites.live(target)[0].0;
            desk.expect(ID, "needs_review", url);
            assert_eq!(sites.made(target), 1);
            if adopts {
                desk.henshubu(&["adopt", ID, target.name(), url]).exits(0);
            }
        }
        if !adopts {
            desk.henshubu(&["approve", ID]);
        }
        desk.run().exits(0);
        for target in BOTH {
            let live = sites.live(target);
            assert_eq!((live.len(), sites.announcements(target)), (if adopts { 1 } else { 2 }, 0));
            assert!(live.last().unwrap().1.contains(WORDS));
        }
    }
}

#[test]
#[ignore = "slow"]
fn yesterdays_part_of_a_series_is_no_duplicate() {
    let (desk, sites) = scene();
    for day in [1, 2] {
        let date = format!("date: 2027-01-0{day}");
        drop_for(&desk, &format!("day-{day}"), "note, substack", &date, &samples::prose(day, 200));
    }
    desk.run().exits(0);
    assert_eq!(
        BOTH.map(|target| (sites.live(target).len(), sites.announcements(target))),
        [(2, 2); 2]
    );
}

#[test]
#[ignore = "slow"]
fn another_article_under_a_deleted_packages_name_leaves_its_post_alone() {
    let (desk, sites) = published();
    remove(&desk, &["packages/walk"]);
    drop_for(&desk, ID, "note, substack", "title: 別の話", "まったく別の文章である。\n");
    desk.run().exits(0);

    for live in BOTH.map(|target| sites.live(target)) {
        assert!(live.len() == 2 && live[0].1.contains(WORDS), "{live:?}");
    }
}

#[test]
#[ignore = "slow"]
fn what_the_owner_took_down_does_not_come_back_with_the_records_lost() {
    let (desk, sites) = published();
    sites.owner_unpublishes();
    forget_everything(&desk);
    drop_walk(&desk, "");
    desk.run().exits(1);
    desk.expect(ID, "needs_review", "you may have unpublished");
    assert_eq!(BOTH.map(|target| sites.live(target).len()), [0, 0]);
    desk.henshubu(&["approve", ID]);
    assert_still_one(&desk, &sites);

    sites.owner_deletes();
    remove(&desk, &["packages"]);
    drop_walk(&desk, "");
    desk.run().exits(1);
    desk.henshubu(&["approve", ID]);
    desk.run().exits(1);
    desk.expect(ID, "needs_review", "--none");
    assert_eq!(BOTH.map(|target| sites.live(target).len()), [0, 0]);
}

#[test]
#[ignore = "slow"]
fn of_two_identical_posts_a_person_must_choose() {
    let (desk, sites) = scene();
    (0..2).for_each(|_| sites.owner_posts(TITLE, WORDS));
    drop_walk(&desk, "");
    desk.run().exits(1);
    desk.expect(ID, "needs_review", "several posts");
    assert_eq!(BOTH.map(|target| sites.made(target)), [2, 2]);
}

#[test]
#[ignore = "slow"]
fn two_processes_started_at_once_post_once() {
    for _ in 0..3 {
        let (desk, sites) = scene();
        drop_walk(&desk, "");
        let runs = [(); 2].map(|()| desk.spawn(desk.command(&["run", "--max-wait", "2s"])));
        assert!(runs.into_iter().all(|run| run.wait().success()));
        assert_still_one(&desk, &sites);
    }
}

#[test]
#[ignore = "slow"]
fn a_large_account_is_paged_through_once_and_not_for_each_article() {
    let (desk, sites) = scene();
    (0..2000).for_each(|number| sites.owner_posts(&format!("第{number}回"), "別の話。"));
    let pages = || {
        let is_a_list = |call: &&String| call.contains("note_list") || call.contains("/published");
        BOTH.map(|target| sites.servers(target)[0].calls().iter().filter(is_a_list).count())
    };
    drop_walk(&desk, "");
    desk.run().exits(0);
    assert_eq!(pages(), [100, 40]);

    drop_for(&desk, "other", "note, substack", "title: 別の話", "まったく別の文章である。\n");
    desk.run().exits(0);
    assert_eq!(pages(), [102, 42]);
}

#[test]
#[ignore = "slow"]
fn an_adopted_post_with_another_link_or_a_wider_audience_is_updated_after_approval() {
    let text =
        |link| format!("{WORDS}[地図](https://example.com/{link})\n\nhttps://example.com/card\n");
    let (desk, sites) = scene();
    let drop_afresh = |keys, link| {
        drop_for(&desk, ID, "note, substack", keys, &text(link));
        desk.run()
    };
    drop_afresh("", "wrong").exits(0);
    forget_everything(&desk);
    drop_afresh("", "wrong").exits(0);

    for (keys, doubts) in [("", 2), ("substack: {audience: only_paid}", 1)] {
        forget_everything(&desk);
        drop_afresh(keys, "right").exits(1);
        assert_eq!(desk.problem(ID).matches("differs in").count(), doubts, "{}", desk.problem(ID));
        desk.henshubu(&["approve", ID]);
        desk.run().exits(0);
        BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, "example.com/right"));
    }
    assert_eq!(sites.substack.site().posts[0].audience, "only_paid");
}

#[test]
fn a_damaged_receipt_stops_all_writing_to_its_site() {
    let (desk, sites) = published();
    for target in BOTH {
        let path = format!("packages/walk/receipts/{target}.json");
        desk.write(&path, &desk.read(&path).as_bytes()[..40]);
    }
    revise(&desk, "article.md", "歩いた", "歩いた。続き");
    desk.run().exits(1);
    for target in BOTH {
        desk.expect(ID, "needs_review", &format!("receipts/{target}.json: it is damaged"));
        assert!(sites.made(target) == 1 && !sites.live(target)[0].1.contains("続き"));
    }

    remove(&desk, &["packages/walk/receipts"]);
    assert_still_one(&desk, &sites);
    BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, "続き"));
}
