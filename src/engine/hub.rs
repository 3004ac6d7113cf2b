//! Where workers, chores and commands meet: the queue, and the one way to open a package.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::{Condvar, Mutex};
use serde::{Deserialize, Serialize};

use super::queue::{Due, Pause, Queue, Trouble};
use super::settle::{self, Surroundings};
use super::{Lane, Step, Workflows, backoff, clerk};
use crate::clock::{Clock, after};
use crate::cx::{Cancel, Cx};
use crate::desk::index::Entry;
use crate::desk::{Desk, secrets};
use crate::package::progress::{Halt, HaltKind};
use crate::package::{self, Package};
use crate::problem::Problem;
use crate::record;

/// A running engine's shared state. Only the holder of the desk's lock may make one.
pub struct Hub {
    desk: Desk,
    pub(super) workflows: Workflows,
    pub(super) lanes: Vec<Lane>,
    clock: Clock,
    pub(super) cancel: Cancel,
    /// When it started, or the earliest that the clock has said since. An older halt is from before.
    started: Mutex<Timestamp>,
    pub(super) queue: Mutex<Queue>,
    /// Signalled at every change to the queue.
    pub(super) stirred: Condvar,
}

/// The outages that outlast a restart, so that a throttled service is not asked again at once.
#[derive(Default, Serialize, Deserialize)]
struct Outages {
    outages: BTreeMap<String, Pause>,
}

impl Hub {
    /// An engine at rest.
    pub fn new(desk: Desk, workflows: Workflows, clock: Clock) -> Self {
        let started = clock.now();
        // Forgetting an outage costs one early try, so a damaged record is no reason to stop.
        let Outages { outages: pauses } =
            record::read(&desk.state().join("pauses.json")).ok().flatten().unwrap_or_default();
        let queue = Mutex::<Queue>::default();
        queue.lock().pauses = pauses;
        Self {
            lanes: workflows.lanes(),
            desk,
            workflows,
            clock,
            cancel: Cancel::default(),
            started: started.into(),
            queue,
            stirred: Condvar::new(),
        }
    }

    /// The desk.
    pub fn desk(&self) -> &Desk {
        &self.desk
    }

    /// The time of day.
    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    /// A context that ends after `allowed`, or when the engine stops.
    pub fn cx(&self, allowed: Duration) -> Cx {
        Cx::new(self.clock.clone(), self.cancel.clone(), allowed)
    }

    /// The services and resources that are paused.
    pub fn pauses(&self) -> BTreeMap<String, Pause> {
        self.queue.lock().pauses.clone()
    }

    /// What the chores keep failing at.
    pub fn troubles(&self) -> BTreeMap<String, Trouble> {
        self.queue.lock().troubles.clone()
    }

    /// Settles the package `id`, lets `change` work on it, and settles it again. Returns `None`
    /// without calling `change` if the package is in use or broken.
    pub fn edit<T>(&self, id: &str, change: impl FnOnce(&mut Package) -> T) -> Option<T> {
        if !self.queue.lock().open.insert(id.to_owned()) {
            return None;
        }
        let mut package = self.open(id)?;
        let changed = self.settle(&mut package).then(|| change(&mut package));
        self.close(package);
        changed
    }

    /// Takes up a package that has just been made or changed on disk. Says whether it could, which
    /// it cannot while a worker has the package; that worker then does.
    pub fn take_up(&self, id: &str) -> bool {
        if !self.queue.lock().open.insert(id.to_owned()) {
            return false;
        }
        self.open(id).map(|package| self.close(package)).is_some()
    }

    /// Whether a package is open in this process.
    pub fn is_working(&self) -> bool {
        !self.queue.lock().open.is_empty()
    }

    /// Notes that something has moved forward, which keeps a `run` going.
    pub fn note_progress(&self) {
        self.queue.lock().moved = self.now();
    }

    /// Opens a package that the caller has marked as open. If it cannot, the mark is taken off.
    pub(super) fn open(&self, id: &str) -> Option<Package> {
        let entry = match Package::open(&self.desk, id, &self.clock) {
            Ok(Some(package)) => return Some(package),
            _ if !self.desk.package(id).is_dir() => None,
            Ok(None) => {
                let problem = Problem::new(
                    "another program holds this lock",
                    "The desk goes on when it lets go",
                )
                .in_file(package::names::LOCK);
                let known = super::peek(&self.desk, &self.workflows, id);
                Some(Entry {
                    problem: Some(problem.to_string()),
                    halt: Some(HaltKind::Busy),
                    stamp: Default::default(),
                    ..known
                })
            }
            // What the index knew of it still keeps its look-alikes from going out unnoticed.
            Err(problem) => {
                let identity = self.desk.index().get(id).and_then(|known| known.identity.clone());
                Some(Entry { identity, ..settle::broken(id, None, &problem) })
            }
        };
        self.publish(id, entry, Vec::new());
        self.release(id);
        None
    }

    /// Settles a package and lets it go.
    pub(super) fn close(&self, mut package: Package) {
        self.settle(&mut package);
        let id = package.id().to_owned();
        drop(package);
        self.release(&id);
    }

    fn release(&self, id: &str) {
        let mut queue = self.queue.lock();
        queue.open.remove(id);
        if queue.dirty.contains(id) {
            queue.posts.entry(clerk::NAME).or_default().rung = true;
        }
        self.stirred.notify_all();
    }

    /// Settles an open package, and says whether it is sound.
    pub(super) fn settle(&self, package: &mut Package) -> bool {
        let now = self.now();
        let (entry, next) = match self.workflows.of(package.progress.kind) {
            Some(workflow) => {
                let pause_of =
                    &|step: &Step| self.queue.lock().pause_of(step, self.lane(step)?, now).cloned();
                let on_command = &|steps: &[&Step]| self.lift_pauses(steps);
                settle::settle(
                    package,
                    &Surroundings {
                        workflow,
                        pause_of,
                        on_command,
                        retry: self.desk.settings().retry,
                        now,
                    },
                )
            }
            None => {
                let problem = Problem::new(
                    "the settings have no section for this kind of package",
                    "Put the section back",
                );
                (settle::broken(package.id(), Some(&package.progress), &problem), Vec::new())
            }
        };
        let progress = &package.progress;
        let due = |step: Step| {
            let halt = progress.halts.get(&step.name);
            Due {
                kind: progress.kind,
                at: halt.and_then(|halt| self.wakes_at(halt, now)),
                attempts: halt
                    .filter(|halt| halt.kind == HaltKind::Outage)
                    .map_or(0, |halt| halt.attempts),
                created: progress.created,
                awaits_person: halt.is_some_and(|halt| halt.kind.needs_attention()),
                since: Instant::now(),
                step,
            }
        };
        let is_sound = !entry.broken;
        self.publish(package.id(), Some(entry), next.into_iter().map(due).collect());
        is_sound
    }

    fn wakes_at(&self, halt: &Halt, now: Timestamp) -> Option<Timestamp> {
        let clock_went_back = backoff::has_clock_gone_back(halt.at, now);
        let mut started = self.started.lock();
        *started = now.min(*started);
        // A person may have done their part, or changed the settings, while the desk was not running.
        let may_be_over =
            matches!(halt.kind, HaltKind::Handover | HaltKind::Scheduled) && halt.at < *started;
        halt.retry_at.filter(|_| !clock_went_back && !may_be_over)
    }

    /// Tells the index, the workers and the chores how a package stands, or that it is gone.
    fn publish(&self, id: &str, entry: Option<Entry>, dues: Vec<Due>) {
        let index = self.desk.index();
        // A broken package's posts are still its own.
        let claiming =
            |entry: Entry| Entry { claims: package::claims(&self.desk.package(id)), ..entry };
        let entry = entry.map(|entry| if entry.broken { claiming(entry) } else { entry });
        let is_news = index.get(id).as_deref() != entry.as_ref();
        match entry {
            Some(entry) => index.put(entry),
            None => index.remove(id),
        }
        let mut queue = self.queue.lock();
        queue.set(id, dues);
        for post in queue.posts.values_mut().filter(|_| is_news) {
            post.changed.insert(id.to_owned());
            post.rung = true;
        }
    }

    pub(super) fn lane(&self, step: &Step) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.name == step.lane)
    }

    /// Pauses a service or resource, and has everything in `lane` that waits on it say so.
    pub(super) fn pause(
        &self,
        key: &str,
        lane: &Lane,
        kind: HaltKind,
        reason: &str,
        at_least: Duration,
    ) {
        let now = self.now();
        self.change_pauses(|queue| {
            let (since, attempts) = queue
                .pauses
                .get(key)
                .filter(|old| old.kind == kind)
                .map_or((now, 1), |old| (old.since, old.attempts + 1));
            let wait = backoff::doubling(self.desk.settings().retry, attempts).max(at_least);
            let until = (kind != HaltKind::Busy).then(|| after(now, wait));
            queue.pauses.insert(
                key.to_owned(),
                Pause { kind, reason: secrets::redact(reason), since, at: now, attempts, until },
            );
            let waiting: Vec<_> = queue
                .in_lane(lane.name)
                .filter(|(_, due)| queue.pause_of(&due.step, lane, now).is_some())
                .map(|(id, _)| id.to_owned())
                .collect();
            queue.dirty.extend(waiting);
            queue.posts.values_mut().for_each(|post| post.rung = true);
        });
    }

    /// Ends the pauses that pass a test.
    pub(super) fn resume(&self, test: impl Fn(&str, &Pause) -> bool) {
        self.change_pauses(|queue| queue.pauses.retain(|key, pause| !test(key, pause)));
    }

    /// A person who says "go on" believes that the service is back, so it is tried at once.
    fn lift_pauses(&self, steps: &[&Step]) {
        let concerns = |step: &&Step, key: &str| {
            step.service.as_deref() == Some(key)
                || self.lane(step).is_some_and(|lane| lane.resources.iter().any(|name| name == key))
        };
        self.resume(|key, pause| {
            pause.kind != HaltKind::Busy && steps.iter().any(|step| concerns(step, key))
        });
    }

    fn change_pauses(&self, change: impl FnOnce(&mut Queue)) {
        let outages = |queue: &Queue| -> BTreeMap<_, _> {
            queue
                .pauses
                .iter()
                .filter(|(_, pause)| pause.kind == HaltKind::Outage)
                .map(|(key, pause)| (key.clone(), pause.clone()))
                .collect()
        };
        let mut queue = self.queue.lock();
        let before = outages(&queue);
        change(&mut queue);
        let outages = outages(&queue);
        if outages != before
            && let Err(error) =
                record::write(&self.desk.state().join("pauses.json"), &Outages { outages })
        {
            tracing::warn!("{error}");
        }
        self.stirred.notify_all();
    }
}
