//! Who waits for what, in memory. Plain data: the [`Hub`](super::Hub) guards it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Lane, Step, backoff};
use crate::clock;
use crate::package::progress::{HaltKind, Kind};

/// How often in a row a worker may pass over the oldest step for one that suits it better.
const FAVOURS: u32 = 8;
/// How long a batch waits for work that is about to join it.
const GATHERING: Duration = Duration::from_secs(5);

/// A step that the desk will try.
#[derive(Debug, Clone)]
pub struct Due {
    /// The package's workflow.
    pub kind: Kind,
    /// The step.
    pub step: Step,
    /// Not before this time.
    pub at: Option<Timestamp>,
    /// How often it has failed. Fresh steps go first, so that one bad package blocks no other.
    pub attempts: u32,
    /// When its package was accepted. Older packages go first.
    pub created: Timestamp,
    /// Whether it waits for a person, which a `run` does not stay for.
    pub awaits_person: bool,
    /// When it was queued.
    pub since: Instant,
}

/// A service or resource that is not to be tried for now.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    /// An outage, a login, or a lock that another program holds.
    pub kind: HaltKind,
    /// What happened.
    pub reason: String,
    /// When the trouble began.
    pub since: Timestamp,
    /// When it was last met.
    pub at: Timestamp,
    /// How many tries in a row have failed.
    pub attempts: u32,
    /// When to try again. A busy resource has no such time: its worker is queueing for the lock.
    pub until: Option<Timestamp>,
}

impl Pause {
    fn holds(&self, now: Timestamp) -> bool {
        self.until.is_none_or(|until| until > now && !backoff::has_clock_gone_back(self.at, now))
    }
}

/// Something that a chore keeps failing at, such as reading the inbox.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trouble {
    /// What failed and what to do.
    pub problem: String,
    /// Since when.
    pub since: Timestamp,
}

/// A chore's place in the queue.
#[derive(Debug, Default)]
pub struct Post {
    /// Whether something has happened that it should look at.
    pub rung: bool,
    /// The packages that have changed since its last round.
    pub changed: BTreeSet<String>,
    /// When it expects to move something.
    pub pending: Option<Instant>,
}

/// What a worker remembers between batches.
#[derive(Debug, Default)]
pub struct Habit {
    affinity: Option<String>,
    favours: u32,
}

/// The engine's shared state.
#[derive(Debug, Default)]
pub struct Queue {
    /// By lane, then by package id and step name.
    dues: HashMap<&'static str, BTreeMap<(String, String), Due>>,
    /// The packages that a thread of this process has open.
    pub open: HashSet<String>,
    /// The packages that need settling.
    pub dirty: BTreeSet<String>,
    /// By service or resource.
    pub pauses: BTreeMap<String, Pause>,
    /// By chore.
    pub troubles: BTreeMap<String, Trouble>,
    /// By chore.
    pub posts: HashMap<&'static str, Post>,
    /// The deadline of each worker and chore that is at work.
    pub running: BTreeMap<String, Instant>,
    /// When something last moved forward.
    pub moved: Timestamp,
    /// In a `run`, for how long after that a wait may end and still be sat out.
    pub max_wait: Option<Duration>,
    /// Whether workers are to take no more work.
    pub draining: bool,
}

impl Queue {
    /// Replaces the steps of the package `id`.
    pub fn set(&mut self, id: &str, dues: Vec<Due>) {
        for lane in self.dues.values_mut() {
            let own = (id.to_owned(), String::new())..(format!("{id}\0"), String::new());
            lane.extract_if(own, |_, _| true).for_each(drop);
        }
        for due in dues {
            self.dues
                .entry(due.step.lane)
                .or_default()
                .insert((id.to_owned(), due.step.name.clone()), due);
        }
    }

    /// Whether a step of the package `id` is still queued and its time has come.
    pub fn is_due(&self, id: &str, step: &Step, now: Timestamp) -> bool {
        let due =
            self.dues.get(step.lane).and_then(|lane| lane.get(&(id.to_owned(), step.name.clone())));
        due.is_some_and(|due| due.at.is_none_or(|at| at <= now))
    }

    /// The steps in a lane, with their packages' ids.
    pub fn in_lane(&self, lane: &str) -> impl Iterator<Item = (&str, &Due)> {
        self.dues.get(lane).into_iter().flatten().map(|((id, _), due)| (id.as_str(), due))
    }

    /// The pause that keeps the worker of `resource` from a step.
    fn pause_at(&self, step: &Step, resource: &str, now: Timestamp) -> Option<&Pause> {
        let keys = step.service.as_deref().into_iter().chain([resource]);
        keys.filter_map(|key| self.pauses.get(key)).find(|pause| pause.holds(now))
    }

    /// The pause that ends first, if every worker of the lane is kept from a step.
    pub fn pause_of(&self, step: &Step, lane: &Lane, now: Timestamp) -> Option<&Pause> {
        let pauses: Option<Vec<_>> =
            lane.resources.iter().map(|resource| self.pause_at(step, resource, now)).collect();
        pauses?.into_iter().min_by_key(|pause| pause.until)
    }

    /// The time after which a wait that ends is left to the next `run`.
    pub fn cutoff(&self) -> Timestamp {
        self.max_wait.map_or(Timestamp::MAX, |max_wait| clock::after(self.moved, max_wait))
    }

    /// Whether the waits that keep the worker of `resource` from a step end by the cutoff.
    pub fn is_in_time(&self, due: &Due, resource: &str, now: Timestamp) -> bool {
        let keys = due.step.service.as_deref().into_iter().chain([resource]);
        let pauses = keys
            .filter_map(|key| self.pauses.get(key))
            .filter(|pause| !backoff::has_clock_gone_back(pause.at, now));
        pauses.filter_map(|pause| pause.until).chain(due.at).all(|end| end <= self.cutoff())
    }

    /// The step that the worker of `resource` should do now, and for which packages.
    pub fn pick(
        &self,
        lane: &Lane,
        resource: &str,
        habit: &Habit,
        now: Timestamp,
    ) -> Option<(&Due, Vec<String>, Habit)> {
        let is_ready = |(id, due): &(&str, &Due)| {
            due.at.is_none_or(|at| at <= now)
                && !self.open.contains(*id)
                && self.is_in_time(due, resource, now)
                && self.pause_at(&due.step, resource, now).is_none()
        };
        let turn = |(_, due): &(&str, &Due)| (due.attempts, due.created);
        let mut ready: Vec<_> = self.in_lane(lane.name).filter(is_ready).collect();
        let (_, oldest) = ready.iter().copied().min_by_key(turn)?;
        let suits = |(_, due): &(&str, &Due)| {
            habit.favours < FAVOURS
                && due.step.affinity == habit.affinity
                && due.attempts <= oldest.attempts
        };
        let (_, first) =
            ready.iter().copied().filter(suits).min_by_key(turn).unwrap_or(("", oldest));
        ready.retain(|(_, due)| {
            (due.kind, &due.step.name, &due.step.affinity)
                == (first.kind, &first.step.name, &first.step.affinity)
        });
        if ready.len() < lane.batch
            && first.since.elapsed() < GATHERING
            && lane.gathers_from.is_some_and(|feeder| self.is_astir(feeder, now))
        {
            return None;
        }
        if ready.len() > lane.batch {
            ready.select_nth_unstable_by_key(lane.batch, turn);
            ready.truncate(lane.batch);
        }
        ready.sort_by_key(turn);
        let favours =
            if first.step.affinity == oldest.step.affinity { 0 } else { habit.favours + 1 };
        Some((
            first,
            ready.into_iter().map(|(id, _)| id.to_owned()).collect(),
            Habit { affinity: first.step.affinity.clone(), favours },
        ))
    }

    fn is_astir(&self, lane: &str, now: Timestamp) -> bool {
        self.in_lane(lane).any(|(_, due)| due.at.is_none_or(|at| at <= now))
    }

    /// When a step can next be tried by some worker, or `None` while every one queues for a lock.
    pub fn ready_at(&self, due: &Due, lane: &Lane, now: Timestamp) -> Option<Timestamp> {
        let free_at = |resource: &String| {
            self.pause_at(&due.step, resource, now).map_or(Some(now), |pause| pause.until)
        };
        Some(lane.resources.iter().filter_map(free_at).min()?.max(due.at.unwrap_or(now)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::state::State;

    #[test]
    fn a_worker_keeps_to_its_loaded_model_without_starving_the_others() {
        let lane = Lane::exclusive("gpu", Duration::MAX);
        let mut queue = Queue::default();
        for number in 0..20 {
            let model = if number == 1 { "other" } else { "loaded" };
            let step = Step {
                affinity: Some(model.into()),
                ..Step::new("draw", "gpu", State::Illustrating, "")
            };
            let created = Timestamp::from_second(number).unwrap();
            let due = Due {
                kind: Kind::Article,
                step,
                at: None,
                attempts: 0,
                created,
                awaits_person: false,
                since: Instant::now(),
            };
            queue.set(&number.to_string(), vec![due]);
        }
        let (mut habit, mut order) = (Habit::default(), Vec::new());
        while let Some((_, ids, next)) = queue.pick(&lane, "gpu", &habit, Timestamp::MAX) {
            habit = next;
            queue.set(&ids[0], Vec::new());
            order.extend(ids);
        }
        assert_eq!(order[..3], ["0", "2", "3"]);
        assert_eq!(order.iter().position(|id| id == "1"), Some(1 + FAVOURS as usize));
    }
}
