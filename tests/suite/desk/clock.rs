//! A clock that jumps, between two runs and under a running desk.

use std::time::Duration;
use std::{fs, thread};

use jiff::{SignedDuration, Timestamp};

use super::survival::with_unreachable_blog;
use super::{MANIFEST, TEXT, drop_with_cover};
use crate::support::{TestDesk, eventually};

const RETRY: &str = "{first: 10m, longest: 30m, give_up: 24h}";
const PUT_BACK: &str = "the clock has been put back";

fn tries(desk: &TestDesk) -> usize {
    let history = fs::read_to_string(desk.path("packages/walk/history.jsonl"));
    history.unwrap_or_default().matches("\"blog: ").count()
}

fn drop_for_five_hours_ahead(desk: &TestDesk) {
    let at = Timestamp::now() + SignedDuration::from_hours(5);
    drop_with_cover(desk, "walk", &format!("{MANIFEST}publish_at: {at:.0}\n"), TEXT);
}

#[test]
fn a_jump_between_runs_neither_stalls_a_retry_nor_gives_up() {
    let mut desk = with_unreachable_blog(RETRY);
    for (shift, expected) in [("0h", 1), ("0h", 1), ("8760h", 2), ("0h", 3)] {
        desk.set_clock(shift);
        desk.run().exits(0);
        desk.expect("walk", "blog_publishing", "blog: ");
        assert!(desk.status("walk")["retry_at"].is_string());
        assert_eq!(tries(&desk), expected, "at {shift}");
    }
}

#[test]
#[ignore = "waits for the daemon's next looks"]
fn a_jump_under_a_running_desk_neither_stalls_a_retry_nor_gives_up_nor_loses_an_original() {
    let mut desk = with_unreachable_blog(RETRY);
    desk.set_clock("0h");
    let daemon = desk.watch();
    for (shift, expected) in [("0h", 1), ("8760h", 2), ("0h", 3)] {
        desk.set_clock(shift);
        assert!(eventually(|| tries(&desk) == expected), "{} tries at {shift}", tries(&desk));
        desk.await_state("walk", "blog_publishing");
        // The clerk and the inbox must each have had a look at this time.
        thread::sleep(Duration::from_secs(2));
    }
    assert!(daemon.log().contains(PUT_BACK));
    assert!(desk.path("inbox/.taken/walk").exists());
}

#[test]
#[ignore = "waits for the daemon's next looks"]
fn a_clock_put_back_to_before_the_start_does_not_have_a_wait_tried_without_end() {
    let mut desk = TestDesk::new();
    desk.set_clock("0h");
    drop_for_five_hours_ahead(&desk);
    let daemon = desk.watch();
    desk.await_state("walk", "ready");
    desk.set_clock("-5m");
    assert!(eventually(|| daemon.log().contains(PUT_BACK)));
    thread::sleep(Duration::from_secs(2));
    let progress = henshubu::package::read_progress(&desk.path("packages/walk")).unwrap();
    let attempts = progress.halts["schedule"].attempts;
    assert!(attempts <= 3, "{attempts} attempts");
}

#[test]
fn publish_at_holds_again_once_a_fast_clock_is_corrected() {
    let mut desk = with_unreachable_blog(RETRY);
    fs::remove_dir_all(desk.path("inbox/walk")).unwrap();
    drop_for_five_hours_ahead(&desk);
    desk.set_clock("6h");
    desk.run().exits(0);
    assert_eq!(tries(&desk), 1);

    let repository = desk.outside("blog.git").display().to_string();
    desk.git(".", &["init", "--bare", "-b", "main", &repository]);
    desk.set_clock("0h");
    desk.henshubu(&["run", "--max-wait", "300ms"]).exits(0);
    desk.expect("walk", "blog_publishing", "publish_at");
    assert_eq!(desk.git(".", &["--git-dir", &repository, "for-each-ref"]), "");
}
