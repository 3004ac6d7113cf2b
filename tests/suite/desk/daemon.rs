//! `watch`, and sharing a desk with other processes.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{MANIFEST, TEXT, drop_with_cover, published};
use crate::support::{TestDesk, eventually};

#[test]
fn the_daemon_takes_drops_and_edits_and_ends_cleanly_on_either_signal() {
    for signal in [Signal::TERM, Signal::INT] {
        let desk = TestDesk::new();
        let daemon = desk.watch();
        let address = daemon.url();
        drop_with_cover(&desk, "walk", MANIFEST, TEXT);
        desk.await_state("walk", "done");
        assert_eq!(desk.status("walk")["urls"]["blog"], format!("{address}/posts/walk/"));

        assert!(desk.run().exits(0).stderr.contains("already running"));
        desk.henshubu(&["watch"]).exits(1);
        desk.steer("walk", "withdrawn");
        assert!(eventually(|| desk.posts().is_empty()));

        daemon.signal(signal);
        assert!(daemon.wait().success());
        desk.assert_audited();
    }
}

#[test]
fn submit_waits_for_a_running_daemon() {
    let desk = TestDesk::new();
    let daemon = desk.watch();
    let address = daemon.url();
    let file = desk.folder("writing", &[("story.md", b"# Story\n\nOnce.\n")]).join("story.md");
    let said = desk.henshubu(&["submit", "--wait", file.to_str().unwrap()]).exits(0).stdout;
    assert!(
        said.starts_with("done") && said.contains(&format!("{address}/posts/story/")),
        "{said}"
    );
}

#[test]
fn two_runs_at_once_make_one_post() {
    let desk = TestDesk::new();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    let runs = [(); 3].map(|()| desk.spawn(desk.command(&["run"])));
    assert!(runs.into_iter().all(|run| run.wait().success()));
    assert_eq!((desk.statuses().len(), desk.state("walk")), (1, "done".into()));
}

#[test]
#[ignore = "waits for the settings file to come to rest"]
fn changed_settings_take_effect_and_broken_ones_leave_the_old_in_force() {
    let desk = TestDesk::new();
    let daemon = desk.watch();
    daemon.url();
    desk.configure("review: [hermes-1]");
    assert!(eventually(|| daemon.log().contains("the changed settings are in force")));
    desk.configure("review: [hermes-1");
    assert!(eventually(|| daemon.log().contains("the old settings stay in force")));
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    assert!(eventually(|| super::status_file(&desk, "walk")["state"] == "needs_review"));
}

#[test]
fn the_desk_waits_for_another_programs_lock_and_a_dead_holders_is_free_at_once() {
    let desk = TestDesk::with_settings("on_busy: defer");
    let holder =
        desk.spawn(desk.command(&["lock", "blog", "--", "sh", "-c", "touch held; exec sleep 60"]));
    assert!(eventually(|| desk.path("held").exists()));
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.henshubu(&["run", "--max-wait", "1h"]).exits(0);
    desk.expect("walk", "blog_publishing", "waiting for the lock `blog`, which `sh`");
    desk.henshubu(&["lock", "blog", "--max-wait", "50ms", "--", "true"]).exits(1);

    desk.configure("on_busy: wait");
    let run = desk.spawn(desk.command(&["run", "--max-wait", "1h"]));
    assert!(
        eventually(|| desk.path(".henshubu/locks/blog.queue").read_dir().unwrap().count() == 1)
    );
    drop(holder);
    assert!(run.wait().success());
    desk.expect("walk", "done", "");
}

#[test]
fn lock_passes_the_exit_status_on_and_ends_a_program_that_overruns() {
    let desk = TestDesk::new();
    desk.henshubu(&["lock", "browser", "--", "sh", "-c", "exit 7"]).exits(7);
    assert!(
        desk.henshubu(&[
            "lock",
            "browser",
            "--deadline",
            "50ms",
            "--",
            "sh",
            "-c",
            "sleep 600; true"
        ])
        .exits(1)
        .stderr
        .contains("--deadline")
    );
    desk.henshubu(&["lock", "../desk", "--", "true"]).exits(2);
}

#[test]
fn lock_ends_the_children_of_its_program_on_a_terminal_too() {
    let desk = TestDesk::new();
    let script = "(trap '' TERM; echo started; sleep 30; echo survived) & wait";
    for input in ["/dev/null", "/dev/ptmx"] {
        let mut command = desk.command(&["lock", "browser", "--", "sh", "-c", script]);
        command.stdin(File::open(input).unwrap()).stdout(Stdio::piped());
        let mut lock = command.spawn().unwrap();
        let mut said = BufReader::new(lock.stdout.take().unwrap()).lines().map(Result::unwrap);
        assert_eq!(said.next().unwrap(), "started");
        kill_process(Pid::from_child(&lock), Signal::TERM).unwrap();
        assert_eq!(lock.wait().unwrap().code(), Some(1));
        assert_eq!(said.next(), None, "{input}");
    }
}

#[test]
fn a_stuck_daemon_is_reported_by_run_and_status() {
    let mut desk = published();
    let daemon = desk.watch();
    daemon.url();
    daemon.signal(Signal::STOP);
    desk.set_env("HENSHUBU_TEST_CLOCK", "5m");
    for command in ["run", "status"] {
        assert!(desk.henshubu(&[command]).exits(1).stderr.contains("heartbeat is stale"));
    }
}

#[test]
#[ignore = "slow"]
fn a_running_desk_moves_its_port_to_another_address() {
    let desk = published();
    let daemon = desk.watch();
    let port = daemon.url().rsplit(':').next().unwrap().to_owned();
    // Naming the port that it was given meets its own socket, as opening it to other machines does.
    desk.configure(&format!("listen: 127.0.0.1:{port}\nreview: hermes-1"));
    assert!(eventually(|| desk.read(".henshubu/state/settings.json").contains("hermes-1")));
    std::net::TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    assert!(daemon.stop().success());
}
