//! The host's limits: so many builds a month, and so many files.
//!
//! The count is part of each commit, so it is right after a crash or a restore, and for several
//! desks that share a blog.

use std::time::Duration;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::{Deserialize, Serialize};

use super::table;
use crate::clock;
use crate::services::git::Snapshot;
use crate::stop::Stop;

/// Where the tally is kept.
pub const PATH: &str = ".henshubu/tally.json";

/// One build in so many is kept back for withdrawals and the owner's own pushes.
const RESERVE: u32 = 50;

/// What a blog has used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The files in the repository.
    pub files: usize,
    /// The pushes in the month of `last`.
    builds: u32,
    /// When a desk last pushed.
    last: Timestamp,
}

impl Tally {
    /// The tally at `snapshot`. Other people's commits since the desk's last count as one push.
    pub fn of(snapshot: &Snapshot<'_>) -> Result<Self, Stop> {
        let tally: Self = table::read(snapshot, PATH)?.unwrap_or_default();
        if snapshot.ends_in_foreign_commit() {
            return Ok(Self {
                files: snapshot.files("")?.len(),
                builds: tally.builds + 1,
                ..tally
            });
        }
        Ok(tally)
    }

    /// The builds in the month of `now`, by UTC.
    pub fn builds(&self, now: Timestamp) -> u32 {
        if first_day(self.last) == first_day(now) { self.builds } else { 0 }
    }

    /// The tally after one more push, which leaves so many files.
    pub fn pushed(&self, files: usize, now: Timestamp) -> Self {
        Self { files, builds: self.builds(now) + 1, last: now }
    }

    /// Stops until the next push is due. That is at once while at least half of the builds are left
    /// that an even pace would leave. After that the rest are spread over the rest of the month.
    pub fn wait_for_turn(&self, limit: u32, now: Timestamp) -> Result<(), Stop> {
        let (start, end) = (midnight(first_day(now)), midnight(first_day(now) + 1.month()));
        let left = (limit - limit / RESERVE).saturating_sub(self.builds(now));
        let to_go = clock::between(now, end).div_duration_f64(clock::between(start, end));
        let at = match left {
            0 => end,
            // A clock that was set back must not stop the blog until it has caught up.
            _ if f64::from(left) >= to_go * f64::from(limit) / 2.0 || self.last > now => now,
            _ => {
                let gap = clock::between(self.last, end) / (left + 1);
                clock::after(self.last, Duration::from_secs(gap.as_secs()))
            }
        };
        let used = self.builds(now);
        let reason = format!(
            "{used} of this month's {limit} builds are used, so articles wait to share a push"
        );
        if at > now { Err(Stop::Until { reason, at }) } else { Ok(()) }
    }
}

fn first_day(moment: Timestamp) -> Date {
    TimeZone::UTC.to_datetime(moment).date().first_of_month()
}

fn midnight(day: Date) -> Timestamp {
    TimeZone::UTC.to_timestamp(day.into()).unwrap_or(Timestamp::MAX)
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    /// The times of the pushes in a January with an article every so many minutes.
    fn pushes(minutes: i64) -> Vec<Timestamp> {
        let start: Timestamp = "2027-01-01T00:00Z".parse().unwrap();
        let (mut tally, mut pushes) = (Tally::default(), Vec::new());
        for now in (0..31 * 24 * 60 / minutes).map(|n| start + (n * minutes).minutes()) {
            if tally.wait_for_turn(500, now).is_ok() {
                tally = tally.pushed(0, now);
                pushes.push(now);
            }
        }
        pushes
    }

    #[test]
    fn an_ample_allowance_holds_nothing_back() {
        assert_eq!(pushes(120).len(), 31 * 12);
    }

    #[test]
    fn three_articles_an_hour_are_batched_to_last_the_month() {
        let pushes = pushes(20);
        assert!((470..=490).contains(&pushes.len()), "{}", pushes.len());
        let longest = pushes.windows(2).map(|pair| clock::between(pair[0], pair[1])).max().unwrap();
        assert!(longest <= Duration::from_hours(4), "{longest:?}");
        assert!(pushes.last().unwrap() > &"2027-01-31T20:00Z".parse().unwrap());
    }

    #[test]
    fn a_spent_allowance_returns_with_the_month() {
        let (now, february) =
            ("2027-01-20T00:00Z".parse().unwrap(), "2027-02-01T00:00Z".parse().unwrap());
        let spent = Tally::default().pushed(0, now);
        assert_matches!(spent.wait_for_turn(1, now), Err(Stop::Until { at, .. }) if at == february);
        assert_eq!(spent.wait_for_turn(1, february), Ok(()));
    }
}
