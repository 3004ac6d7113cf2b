//! Killing the desk at each of its kill points in turn.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::{TestDesk, finish};

/// For each kill point from the first on: makes a scene, runs its desk until it dies there, and lets
/// `recover` run it again and judge the outcome. Ends when a run outlives its kill point, and returns
/// how many there were.
pub fn kill_everywhere<Scene>(
    set_up: impl Fn() -> (TestDesk, Scene) + Sync,
    recover: impl Fn(&TestDesk, &Scene) + Sync,
) -> u64 {
    let (next, is_over) = (AtomicU64::new(1), AtomicBool::new(false));
    let sweep = || {
        while !is_over.load(Ordering::Relaxed) {
            let point = next.fetch_add(1, Ordering::Relaxed);
            let (desk, scene) = set_up();
            let mut doomed = desk.command(&["run", "--max-wait", "2s"]);
            doomed.env("HENSHUBU_TEST_KILL_AT", point.to_string());
            let outcome = finish(doomed);
            let _culprit = Culprit { point, log: &outcome.stderr, is_over: &is_over };
            is_over.fetch_or(outcome.code.is_some(), Ordering::Relaxed);
            recover(&desk, &scene);
        }
    };
    std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(sweep))));
    next.into_inner() - 1
}

/// Says which kill point a failed assertion was about.
struct Culprit<'a> {
    point: u64,
    log: &'a str,
    is_over: &'a AtomicBool,
}

impl Drop for Culprit<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.is_over.store(true, Ordering::Relaxed);
            eprintln!("at kill point {}:\n{}", self.point, self.log);
        }
    }
}
