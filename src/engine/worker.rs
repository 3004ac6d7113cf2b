//! One resource's thread: take the resource, then the packages that are free, and run their step.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::queue::Habit;
use super::{Hub, Job, Lane, Step, backoff};
use crate::clock;
use crate::desk::lock::{Held, Lock};
use crate::package::progress::{HaltKind, Kind};
use crate::package::{self, Package, history};
use crate::stop::Stop;

/// The longest nap while steps are waiting. A laptop's sleep stops timers but not the wall clock.
const NAP: Duration = Duration::from_secs(5);
/// The shortest, for steps that wait on something other than the time.
const BLINK: Duration = Duration::from_millis(200);

pub struct Worker<'a> {
    hub: &'a Hub,
    lane: &'a Lane,
    number: usize,
    resource: &'a str,
    habit: Habit,
}

impl<'a> Worker<'a> {
    pub fn new(hub: &'a Hub, lane: &'a Lane, number: usize) -> Self {
        Self { hub, lane, number, resource: &lane.resources[number], habit: Habit::default() }
    }

    /// Works until the engine drains.
    pub fn work(mut self) {
        while self.await_work() {
            let Ok(_resource) = self.take_resource() else { continue };
            if let Some((kind, step, ids)) = self.claim() {
                self.run(kind, &step, &ids);
                self.hub.queue.lock().running.remove(self.resource);
                self.hub.stirred.notify_all();
            }
        }
    }

    fn await_work(&self) -> bool {
        let mut queue = self.hub.queue.lock();
        while !queue.draining {
            let now = self.hub.now();
            if queue.pick(self.lane, self.resource, &self.habit, now).is_some() {
                return true;
            }
            let wait = |(_, due)| {
                queue
                    .ready_at(due, self.lane, now)
                    .filter(|at| *at > now)
                    .map_or(BLINK, |at| clock::between(now, at))
            };
            match queue.in_lane(self.lane.name).map(wait).min() {
                Some(wait) => drop(self.hub.stirred.wait_for(&mut queue, wait.min(NAP))),
                None => self.hub.stirred.wait(&mut queue),
            }
        }
        false
    }

    /// While another program has the lock, the packages that wait for it say so.
    fn take_resource(&self) -> Result<Option<Held>, Stop> {
        if !self.lane.locked {
            return Ok(None);
        }
        let (lock, purpose) = (Lock::new(self.hub.desk(), self.resource), "henshubu");
        let taken = match lock.try_take(purpose) {
            Ok(Some(held)) => return Ok(Some(held)),
            Ok(None) => {
                let holder = lock
                    .holder()
                    .map_or_else(|| "another program".into(), |holder| holder.to_string());
                let reason =
                    format!("waiting for the lock `{}`, which {holder} holds", self.resource);
                self.hub.pause(self.resource, self.lane, HaltKind::Busy, &reason, Duration::ZERO);
                let taken = lock.wait(purpose, &self.hub.cx(Duration::from_hours(8760)));
                self.hub.resume(|key, _| key == self.resource);
                taken
            }
            Err(error) => Err(error.into()),
        };
        if let Err(Stop::Later(why)) = &taken {
            self.hub.pause(self.resource, self.lane, HaltKind::Outage, why, Duration::ZERO);
        }
        taken.map(Some)
    }

    fn claim(&mut self) -> Option<(Kind, Step, Vec<String>)> {
        let mut queue = self.hub.queue.lock();
        let (due, ids, habit) = queue
            .pick(self.lane, self.resource, &self.habit, self.hub.now())
            .filter(|_| !queue.draining)?;
        let (kind, step) = (due.kind, due.step.clone());
        self.habit = habit;
        queue.open.extend(ids.iter().cloned());
        queue.running.insert(self.resource.to_owned(), Instant::now() + self.lane.allowed);
        Some((kind, step, ids))
    }

    fn run(&self, kind: Kind, step: &Step, ids: &[String]) {
        let mut batch: Vec<_> =
            ids.iter().filter_map(|id| self.open_if_still_due(id, step)).collect();
        let Some(workflow) = self.hub.workflows.of(kind).filter(|_| !batch.is_empty()) else {
            return;
        };
        let (job, cx) =
            (Job { step: &step.name, worker: self.number }, self.hub.cx(self.lane.allowed));
        let ends = catch_unwind(AssertUnwindSafe(|| workflow.run(&job, &mut batch, &cx)))
            .unwrap_or_default();
        let resumes_at = self.pause_or_resume(step, &ends);
        let bug = Stop::invalid(
            format!("the step `{}` broke off on an internal error", step.name),
            "Please report it with the desk's log; `state: retry` tries again",
        );
        for (mut package, end) in
            batch.into_iter().zip(ends.into_iter().chain(std::iter::repeat(Err(bug))))
        {
            match end {
                Ok(()) => {
                    package.progress.halts.remove(&step.name);
                    package.progress.done.insert(step.name.clone());
                    if !step.done.is_empty() || step.reaches.is_some() {
                        package.log_as(history::DESK, step.reaches, &step.done);
                    }
                    self.hub.note_progress();
                }
                Err(stop) => {
                    let retry = self.hub.desk().settings().retry;
                    if let Some(news) = backoff::halt(
                        &mut package.progress,
                        step,
                        stop,
                        resumes_at,
                        retry,
                        self.hub.now(),
                    ) {
                        package.log(news);
                    }
                }
            }
            self.hub.close(package);
        }
    }

    /// A person may have steered the package since its step was queued.
    fn open_if_still_due(&self, id: &str, step: &Step) -> Option<Package> {
        let mut package = self.hub.open(id)?;
        if self
            .hub
            .desk()
            .index()
            .get(id)
            .is_none_or(|entry| entry.stamp != package::stamp(package.folder()))
        {
            self.hub.settle(&mut package);
        }
        if self.hub.queue.lock().is_due(id, step, self.hub.now()) {
            return Some(package);
        }
        self.hub.close(package);
        None
    }

    /// Pauses the step's service if it is down or wants a login, and ends its pause if it answered.
    /// Returns when the step can next be tried, if its service has paused.
    fn pause_or_resume(&self, step: &Step, ends: &[Result<(), Stop>]) -> Option<jiff::Timestamp> {
        let key = step.service.as_deref().unwrap_or(self.resource);
        let is_a_service = self.lane.locked || step.service.is_some();
        let cause = ends.iter().find_map(|end| match end {
            Err(stop @ Stop::Login(_)) => Some((HaltKind::Login, stop, None)),
            Err(stop @ Stop::Outage { retry_after, .. }) if is_a_service => {
                Some((HaltKind::Outage, stop, *retry_after))
            }
            _ => None,
        });
        let Some((kind, stop, at_least)) = cause else {
            if ends.iter().any(|end| !matches!(end, Err(Stop::Cancelled | Stop::Until { .. }))) {
                self.hub.resume(|paused, _| paused == key || paused == self.resource);
            }
            return None;
        };
        self.hub.pause(key, self.lane, kind, &stop.to_string(), at_least.unwrap_or_default());
        // With another server to turn to, there is no wait at all.
        let now = self.hub.now();
        Some(
            self.hub
                .queue
                .lock()
                .pause_of(step, self.lane, now)
                .and_then(|pause| pause.until)
                .unwrap_or(now),
        )
    }
}
