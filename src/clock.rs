//! The time of day, which tests can move.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{env, fs};

use jiff::{SignedDuration, Timestamp};

/// The wall clock. Clones share their offset from the system's time.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    offset_ms: Arc<AtomicI64>,
}

impl Clock {
    /// The system's clock.
    pub fn system() -> Self {
        Self::default()
    }

    /// Moves this clock and its clones.
    pub fn shift(&self, by: SignedDuration) {
        self.offset_ms.fetch_add(by.as_millis() as i64, Ordering::Relaxed);
    }

    /// The time now, to the millisecond.
    pub fn now(&self) -> Timestamp {
        let offset = self.offset_ms.load(Ordering::Relaxed) + test_shift().as_millis() as i64;
        let millisecond = Timestamp::now().as_millisecond() + offset;
        Timestamp::from_millisecond(millisecond).unwrap_or(Timestamp::MAX)
    }
}

/// In a debug build, what `HENSHUBU_TEST_CLOCK` says, such as `25h` or `-1h`. It may name a file that
/// says so, by which a test moves the clock of a process that is running.
fn test_shift() -> SignedDuration {
    static GIVEN: LazyLock<Option<String>> =
        LazyLock::new(|| env::var("HENSHUBU_TEST_CLOCK").ok().filter(|_| cfg!(debug_assertions)));
    GIVEN.as_deref().map_or_default(|given| {
        let in_file = || fs::read_to_string(given).ok()?.parse().ok();
        given
            .parse()
            .ok()
            .or_else(in_file)
            .expect("HENSHUBU_TEST_CLOCK gives a number of hours or less")
    })
}

/// The moment `wait` after `from`, or the end of time.
pub fn after(from: Timestamp, wait: Duration) -> Timestamp {
    from.checked_add(wait).unwrap_or(Timestamp::MAX)
}

/// The time from `earlier` to `later`, or zero if they are the other way round.
pub fn between(earlier: Timestamp, later: Timestamp) -> Duration {
    later.duration_since(earlier).try_into().unwrap_or_default()
}

/// The time between two moments, whichever comes first.
pub fn apart(one: Timestamp, other: Timestamp) -> Duration {
    one.duration_since(other).unsigned_abs()
}

/// A duration as people write it: `1h 30m`.
pub fn friendly(duration: Duration) -> String {
    format!("{:#}", SignedDuration::try_from(duration).unwrap_or(SignedDuration::MAX))
}
