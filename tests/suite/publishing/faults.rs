//! Throttling, a dead login and a challenge are told apart, and the desk keeps its pace.

use std::time::Duration;

use henshubu::target::Target::{self, Note, Substack};
use rustix::process::Signal;

use super::scene::*;
use crate::standins::server::Fault;
use crate::standins::{note, substack};
use crate::support::{TestDesk, eventually, samples};

fn mend(sites: &Sites) {
    sites.note.site().switches = note::Switches::default();
    sites.substack.site().switches = substack::Switches::default();
}

#[test]
#[ignore = "slow"]
fn each_way_of_being_turned_away_has_its_own_result_and_mends_by_itself() {
    use note::Barrier as N;
    use substack::Barrier as S;
    let on_note = |barrier| note::Switches { barrier: Some(barrier), ..Default::default() };
    let on_substack = |barrier| substack::Switches { barrier: Some(barrier), ..Default::default() };
    let strangers = (
        note::Switches { other_account: Some("someone"), ..Default::default() },
        substack::Switches { other_publication: Some("someone"), ..Default::default() },
    );
    let guest = note::Switches { expires_at_call: Some(0), guest: true, ..Default::default() };
    let writes = note::Switches { throttles_writes: true, ..Default::default() };
    for (switches, state, words) in [
        ((on_note(N::Throttled), on_substack(S::Throttled)), "note_publishing", ["throttling"; 2]),
        ((writes, on_substack(S::Redirected)), "note_publishing", ["throttling", "redirect"]),
        ((on_note(N::Down), on_substack(S::Challenge(429))), "needs_review", ["502", "challenge"]),
        ((on_note(N::Blocked), on_substack(S::Blocked)), "needs_review", ["do not resend"; 2]),
        (
            (guest, on_substack(S::NoRights)),
            "needs_review",
            ["henshubu login note", "may not edit"],
        ),
        (strangers, "needs_review", ["that of someone", "no publication henshubu"]),
    ] {
        let (desk, sites) = scene();
        sites.note.site().switches = switches.0;
        sites.substack.site().switches = switches.1;
        drop_walk(&desk, "");
        run_briefly(&desk);
        let problem = desk.problem(ID);
        let said: Vec<_> =
            problem.lines().zip(words).map(|(line, words)| line.contains(words)).collect();
        assert_eq!((desk.state(ID).as_str(), said), (state, vec![true; 2]), "{problem}");
        assert_eq!(BOTH.map(|target| sites.made(target)), [0, 0]);
        assert!(sites.substack.storage.calls().is_empty(), "a redirect was followed");

        mend(&sites);
        desk.run().exits(0);
        BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, WORDS));
    }
}

#[test]
#[ignore = "slow"]
fn a_failure_that_was_a_success_is_not_repeated() {
    for reply in [note::PutReply::Whole, note::PutReply::Denial, note::PutReply::Error] {
        let (desk, sites) = scene();
        sites.note.site().switches =
            note::Switches { put_reply: reply, page_lag: 2, stale_slots: 1, ..Default::default() };
        sites.substack.site().switches = substack::Switches {
            publish_errs: true,
            hides_email_time: true,
            wants_connect_sid: true,
            prepublish_fails: true,
            ..Default::default()
        };
        drop_walk(&desk, "");
        desk.run().exits(0);

        assert_eq!((sites.note.site().puts, sites.substack.site().publishes), (1, 1));
        BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, WORDS));
    }
}

#[test]
#[ignore = "slow"]
fn an_upload_that_hangs_is_an_outage() {
    let (desk, sites) = scene();
    let desk = desk.with_env("HENSHUBU_TEST_TIMEOUT_MS", "400");
    sites.substack.site().switches.uploads_hang = true;
    drop_for(&desk, ID, "substack", "", TEXT);
    run_briefly(&desk);
    desk.expect(ID, "substack_publishing", "did not answer");

    mend(&sites);
    desk.run().exits(0);
    sites.assert_one(&desk, Substack, WORDS);
}

#[test]
#[ignore = "slow"]
fn a_backlog_goes_out_one_post_at_a_time_and_calls_are_paced() {
    let (mut desk, sites) = scene();
    desk.configure(
        &sites.settings(true).replace("pace: 0s, spacing: 0s", "pace: 40ms, spacing: 1h"),
    );
    for day in 1..=3 {
        let date = format!("date: 2027-01-0{day}");
        drop_for(&desk, &format!("day-{day}"), "note, substack", &date, &samples::prose(day, 200));
    }
    desk.run().exits(0);
    assert_eq!(BOTH.map(|target| sites.live(target).len()), [1, 1]);
    // A slow machine can only stretch this, so it is a lower bound and no timing.
    let times = sites.note.site().call_times.clone();
    assert!(
        times[times.len() - 1] - times[0] >= Duration::from_millis(40) * (times.len() as u32 - 3)
    );

    for (later, posts) in [("59m", 1), ("61m", 2), ("122m", 3)] {
        desk.set_env("HENSHUBU_TEST_CLOCK", later);
        desk.run().exits(0);
        assert_eq!([Note, Substack].map(|target| sites.live(target).len()), [posts; 2], "{later}");
    }
}

#[test]
#[ignore = "waits for the daemon's next looks"]
fn a_post_that_awaits_its_turn_does_not_wait_for_a_clock_that_was_put_back() {
    let (mut desk, sites) = scene();
    desk.configure(&sites.settings(false).replace("spacing: 0s", "spacing: 10m"));
    desk.set_clock("8760h");
    drop_for(&desk, ID, "substack", "", TEXT);
    let _daemon = desk.watch();
    desk.await_state(ID, "done");
    drop_for(&desk, "other", "substack", "title: 別の話", "まったく別の文章である。\n");
    let waits_until = |desk: &TestDesk| {
        let status = desk.statuses().into_iter().find(|status| status["id"] == "other")?;
        status["retry_at"].as_str()?.parse::<jiff::Timestamp>().ok()
    };
    assert!(eventually(|| waits_until(&desk).is_some()));

    desk.set_clock("0h");
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_mins(15);
    assert!(eventually(|| waits_until(&desk).is_some_and(|at| at < soon)));
    desk.set_clock("20m");
    desk.await_state("other", "done");
    assert_eq!(sites.live(Substack).len(), 2);
}

/// The index of the call by which the usual article goes live on `target`.
fn publishing_call(target: Target) -> usize {
    let (desk, sites) = scene();
    drop_for(&desk, ID, target.name(), "", TEXT);
    desk.run().exits(0);
    let publishes = |call: &String| match target {
        Note => call.starts_with("PUT"),
        _ => call.ends_with("/publish"),
    };
    sites.servers(target)[0].calls().iter().position(publishes).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_desk_that_sleeps_while_it_publishes_wakes_up_to_one_post() {
    for target in BOTH {
        let (mut desk, sites) = scene();
        desk.set_env("HENSHUBU_TEST_TIMEOUT_MS", "1500");
        sites.servers(target)[0].spoil(publishing_call(target), Fault::Hangs);
        drop_for(&desk, ID, target.name(), "", TEXT);
        let daemon = desk.watch();
        assert!(eventually(|| sites.live(target).len() == 1));
        daemon.signal(Signal::STOP);
        std::thread::sleep(Duration::from_secs(3));
        daemon.signal(Signal::CONT);

        desk.await_state(ID, "done");
        sites.assert_one(&desk, target, WORDS);
        assert!(daemon.stop().success());
    }
}

#[test]
#[ignore = "slow"]
fn a_post_of_unknown_outcome_is_withdrawn_though_its_target_has_left_the_manifest() {
    let (desk, sites) = scene();
    sites.note.server.spoil(publishing_call(Note), Fault::Hangs);
    drop_for(&desk, ID, "note", "", TEXT);
    let killed = desk.watch();
    assert!(eventually(|| sites.live(Note).len() == 1));
    drop(killed);
    revise(&desk, "manifest.yaml", "[note]", "[blog]");
    desk.run().exits(0);
    assert!(desk.status(ID)["urls"]["note"].is_null());

    desk.steer(ID, "withdrawn");
    desk.run();
    assert_eq!(sites.live(Note), []);
}
