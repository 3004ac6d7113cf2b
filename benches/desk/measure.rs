//! Timing, and the one form in which results are printed.

use std::fmt::Display;
use std::time::{Duration, Instant};

/// How long `work` takes.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The median of `runs` samples.
pub fn median(runs: usize, sample: impl FnMut() -> Duration) -> Duration {
    middle(std::iter::repeat_with(sample).take(runs).collect())
}

/// The median of some samples.
pub fn middle(mut samples: Vec<Duration>) -> Duration {
    samples.sort();
    samples[samples.len() / 2]
}

/// Prints one measurement.
pub fn report(what: &str, result: impl Display) {
    println!("  {what:<62} {result}");
}

/// Prints one measurement against its goal.
pub fn judge(what: &str, result: impl Display, goal: &str, met: bool) {
    report(what, format_args!("{result}  (goal: {goal}; {})", if met { "met" } else { "MISSED" }));
}
