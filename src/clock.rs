//! The time of day, which tests can move.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};

/// The wall clock. Clones share their offset from the system's time.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    offset_ms: Arc<AtomicI64>,
}

impl Clock {
    /// The system's clock. Debug builds shift it by `HENSHUBU_TEST_CLOCK`, such as `25h` or `-1h`.
    pub fn system() -> Self {
        let clock = Self::default();
        #[cfg(debug_assertions)]
        if let Some(by) = std::env::var("HENSHUBU_TEST_CLOCK").ok().and_then(|by| by.parse().ok()) {
            clock.shift(by);
        }
        clock
    }

    /// Moves this clock and its clones.
    pub fn shift(&self, by: SignedDuration) {
        self.offset_ms.fetch_add(by.as_millis() as i64, Ordering::Relaxed);
    }

    /// The time now, to the millisecond.
    pub fn now(&self) -> Timestamp {
        let millisecond =
            Timestamp::now().as_millisecond() + self.offset_ms.load(Ordering::Relaxed);
        Timestamp::from_millisecond(millisecond).unwrap_or(Timestamp::MAX)
    }
}

/// The moment `wait` after `from`, or the end of time.
pub fn after(from: Timestamp, wait: Duration) -> Timestamp {
    from.checked_add(wait).unwrap_or(Timestamp::MAX)
}

/// The time from `earlier` to `later`, or zero if they are the other way round.
pub fn between(earlier: Timestamp, later: Timestamp) -> Duration {
    later.duration_since(earlier).try_into().unwrap_or_default()
}

/// A duration as people write it: `1h 30m`.
pub fn friendly(duration: Duration) -> String {
    format!("{:#}", SignedDuration::try_from(duration).unwrap_or(SignedDuration::MAX))
}
