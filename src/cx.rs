//! The context of a step: every call, child process and sleep takes its time limit from here.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::{Condvar, Mutex};

use crate::clock::{self, Clock};
use crate::stop::Stop;

/// A flag that is raised once and wakes whoever sleeps on it. Clones share it.
#[derive(Debug, Clone, Default)]
pub struct Cancel(Arc<(Mutex<bool>, Condvar)>);

impl Cancel {
    /// Raises the flag.
    pub fn cancel(&self) {
        *self.0.0.lock() = true;
        self.0.1.notify_all();
    }

    /// Whether the flag is up.
    pub fn is_cancelled(&self) -> bool {
        *self.0.0.lock()
    }

    /// Sleeps until the flag is up or `timeout` has passed, and says whether it is up.
    pub fn wait(&self, timeout: Duration) -> bool {
        let mut cancelled = self.0.0.lock();
        self.0.1.wait_while_for(&mut cancelled, |cancelled| !*cancelled, timeout);
        *cancelled
    }
}

/// The clock, deadline and cancellation that a piece of work runs under.
#[derive(Debug, Clone)]
pub struct Cx {
    clock: Clock,
    cancel: Cancel,
    allowed: Duration,
    deadline: Instant,
}

impl Cx {
    /// A context that ends after `allowed`.
    pub fn new(clock: Clock, cancel: Cancel, allowed: Duration) -> Self {
        Self { clock, cancel, allowed, deadline: Instant::now() + allowed }
    }

    /// A context on the system's clock that nobody cancels, for one-off commands and tests.
    pub fn standalone(allowed: Duration) -> Self {
        Self::new(Clock::system(), Cancel::default(), allowed)
    }

    /// The same context, ending after `allowed` at the latest.
    #[must_use]
    pub fn within(&self, allowed: Duration) -> Self {
        Self::new(self.clock.clone(), self.cancel.clone(), allowed.min(self.remaining()))
    }

    /// The time of day.
    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// The time left before the deadline.
    pub fn remaining(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Stops if the work has been cancelled or has run out of time.
    pub fn check(&self) -> Result<(), Stop> {
        if self.cancel.is_cancelled() {
            Err(Stop::Cancelled)
        } else if self.remaining().is_zero() {
            Err(Stop::Later(format!("it took longer than {}", clock::friendly(self.allowed))))
        } else {
            Ok(())
        }
    }

    /// The timeout for one call: `limit`, or what is left if that is less.
    pub fn timeout(&self, limit: Duration) -> Result<Duration, Stop> {
        self.check().map(|()| limit.min(self.remaining()))
    }

    /// Sleeps, but not past the deadline or a cancellation.
    pub fn sleep(&self, duration: Duration) -> Result<(), Stop> {
        self.cancel.wait(duration.min(self.remaining()));
        self.check()
    }

    /// Runs a blocking call that has a timeout of its own but cannot be interrupted, and stops
    /// waiting for it on cancellation. To the caller that is a call whose reply was lost.
    pub fn interruptible<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Stop> {
        use std::sync::mpsc::{RecvTimeoutError, sync_channel};
        self.check()?;
        let (reply, replied) = sync_channel(1);
        std::thread::spawn(move || reply.send(call()).is_ok());
        loop {
            match replied.recv_timeout(Duration::from_millis(50)) {
                Ok(value) => return Ok(value),
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Stop::Later("a call ended without a result".into()));
                }
            }
        }
    }
}
