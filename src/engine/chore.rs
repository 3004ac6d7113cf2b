//! Work that belongs to no package: scanning, auditing, notifying, patrolling.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::queue::Trouble;
use super::{Hub, backoff};
use crate::cx::Cx;
use crate::desk::secrets;
use crate::stop::Stop;

/// How long one round may take.
const ALLOWED: Duration = Duration::from_mins(30);
/// The longest wait after a failed round, so that a mended cause is noticed soon.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Something that the engine does in rounds, on a thread of its own.
pub trait Chore: Send {
    /// Its name, under which its failures are reported.
    fn name(&self) -> &'static str;

    /// One round. There is one at the start, when the time that the last one named has come, when a
    /// package has changed or a service has paused, and when its bell is rung; so a round with
    /// nothing to do must be cheap. An error stands as a [`Trouble`] until a round succeeds.
    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop>;

    /// A last round, after the workers have stopped.
    fn finish(&mut self, _round: &Round<'_>, _cx: &Cx) -> Result<(), Stop> {
        Ok(())
    }
}

/// What a chore is given for one round.
pub struct Round<'a> {
    /// The engine.
    pub hub: &'a Hub,
    /// The packages whose entries have changed since the last round that succeeded.
    pub changed: &'a BTreeSet<String>,
    /// Asks for another round, from any thread.
    pub bell: &'a Bell,
    /// Whether this is the daemon, for which listening to file events pays.
    pub is_daemon: bool,
}

/// When a chore wants its next round.
#[derive(Debug, Clone, Copy)]
pub struct Next {
    /// At the latest after this long.
    pub after: Duration,
    /// Whether it expects to move something then, which a `run` stays for.
    pub pending: bool,
}

impl Next {
    /// A routine look after this long.
    pub fn routine(after: Duration) -> Self {
        Self { after, pending: false }
    }
}

/// Wakes one chore.
#[derive(Clone)]
pub struct Bell {
    hub: Weak<Hub>,
    chore: &'static str,
}

impl Bell {
    /// Asks for a round as soon as possible.
    pub fn ring(&self) {
        if let Some(hub) = self.hub.upgrade() {
            hub.queue.lock().posts.entry(self.chore).or_default().rung = true;
            hub.stirred.notify_all();
        }
    }
}

/// A chore and what it has been told so far.
pub struct Attendant {
    chore: Box<dyn Chore>,
    hub: Arc<Hub>,
    bell: Bell,
    changed: BTreeSet<String>,
    is_daemon: bool,
}

impl Attendant {
    /// Gives a chore its post, with its first round due.
    pub fn new(chore: Box<dyn Chore>, hub: &Arc<Hub>, is_daemon: bool) -> Self {
        let bell = Bell { hub: Arc::downgrade(hub), chore: chore.name() };
        bell.ring();
        Self { chore, hub: hub.clone(), bell, changed: BTreeSet::new(), is_daemon }
    }

    /// Does rounds until the engine drains.
    pub fn attend(&mut self) {
        let (mut at, mut failures) = (Instant::now(), 0);
        while self.await_turn(at) {
            let next = self.turn(self.hub.cx(ALLOWED), |chore, round, cx| chore.round(round, cx));
            failures = if next.is_some() { 0 } else { failures + 1 };
            let wait =
                backoff::doubling(self.hub.desk().settings().retry, failures).min(LONGEST_WAIT);
            let next = next.unwrap_or(Next::routine(wait));
            at = Instant::now() + next.after;
            let mut queue = self.hub.queue.lock();
            queue.posts.entry(self.bell.chore).or_default().pending = next.pending.then_some(at);
            queue.running.remove(self.bell.chore);
            self.hub.stirred.notify_all();
        }
    }

    /// Does the last round.
    pub fn finish(&mut self, allowed: Duration) {
        self.turn(Cx::standalone(allowed), |chore, round, cx| chore.finish(round, cx));
    }

    fn await_turn(&self, at: Instant) -> bool {
        let mut queue = self.hub.queue.lock();
        while !queue.draining {
            if std::mem::take(&mut queue.posts.entry(self.bell.chore).or_default().rung)
                || Instant::now() >= at
            {
                queue.running.insert(self.bell.chore.to_owned(), Instant::now() + ALLOWED);
                return true;
            }
            self.hub.stirred.wait_until(&mut queue, at);
        }
        false
    }

    fn turn<T>(
        &mut self,
        cx: Cx,
        work: impl FnOnce(&mut dyn Chore, &Round<'_>, &Cx) -> Result<T, Stop>,
    ) -> Option<T> {
        let name = self.bell.chore;
        self.changed.append(&mut self.hub.queue.lock().posts.entry(name).or_default().changed);
        let round = Round {
            hub: &self.hub,
            changed: &self.changed,
            bell: &self.bell,
            is_daemon: self.is_daemon,
        };
        let end = catch_unwind(AssertUnwindSafe(|| work(self.chore.as_mut(), &round, &cx)));
        match end.unwrap_or_else(|_| {
            Err(Stop::invalid("an internal error", "Please report it with the desk's log"))
        }) {
            Ok(value) => {
                self.changed.clear();
                // A last round that has nothing to do says nothing about what failed before it.
                let mut queue = self.hub.queue.lock();
                if !queue.draining && queue.troubles.remove(name).is_some() {
                    tracing::info!("{name}: working again");
                }
                Some(value)
            }
            Err(Stop::Cancelled) => None,
            Err(stop) => {
                self.hub.report(name, Some(secrets::redact(&stop.to_string())));
                None
            }
        }
    }
}

impl Hub {
    /// Records, or with `None` clears, a trouble that belongs to no package.
    pub fn report(&self, name: &str, problem: Option<String>) {
        let mut queue = self.queue.lock();
        let known = queue.troubles.remove(name);
        let Some(problem) = problem else { return };
        if known.as_ref().is_none_or(|known| known.problem != problem) {
            tracing::warn!("{name}: {problem}");
        }
        queue.troubles.insert(
            name.to_owned(),
            Trouble { problem, since: known.map_or(self.now(), |known| known.since) },
        );
    }
}
