//! What the owner has been told, so that nothing is told twice. It does not grow with the desk.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Alert;
use super::concern::{self, Concern};
use crate::clock;
use crate::desk::index::{Entry, Index};
use crate::desk::settings::notify::Event;
use crate::hash::Digest;
use crate::package::progress::Kind;
use crate::package::state::State;

/// Packages reach the index slightly out of order, so those of so long a time are kept by name.
const LAG: SignedDuration = SignedDuration::from_mins(10);

/// The record.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Told {
    /// Every package that was finished before this has been told.
    horizon: Timestamp,
    /// Those finished since that have been told, and when each was finished.
    recent: BTreeMap<String, Timestamp>,
    /// The concerns that last, by key.
    standing: BTreeMap<String, Standing>,
    /// When the last digest was made.
    pub digest: Timestamp,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Standing {
    since: Timestamp,
    told: Option<Digest>,
}

impl Told {
    /// A record for which whatever was finished before `from` is no news.
    pub fn starting(index: &Index, from: Timestamp) -> Self {
        let mut told = Self { digest: from, ..Self::default() };
        told.pass_over(index, from - LAG..from);
        told
    }

    /// Keeps a clock that has been set back from silencing the desk until it has caught up.
    pub fn follow_clock(&mut self, index: &Index, now: Timestamp) {
        self.digest = self.digest.min(now);
        if self.horizon > now {
            self.pass_over(index, now - LAG..Timestamp::MAX);
        }
    }

    fn pass_over(&mut self, index: &Index, span: Range<Timestamp>) {
        let known = index.filter(|entry| ending(entry).is_some() && span.contains(&entry.updated));
        self.recent.extend(known.iter().map(|entry| (entry.id.clone(), entry.updated)));
        self.horizon = span.start;
    }

    /// The alerts for those of `entries` that are finished and untold. They now count as told.
    pub fn finished(&mut self, entries: &[Arc<Entry>], now: Timestamp) -> Vec<Alert> {
        let mut alerts = Vec::new();
        for entry in entries.iter().filter(|entry| entry.updated >= self.horizon) {
            if let Some(event) = ending(entry)
                && self.recent.insert(entry.id.clone(), entry.updated) != Some(entry.updated)
            {
                alerts.push(concern::about(entry, event));
            }
        }
        if !alerts.is_empty() {
            self.horizon = self.horizon.max(now - LAG);
            self.recent.retain(|_, finished| *finished >= self.horizon);
        }
        alerts
    }

    /// The alerts for the concerns that have lasted too long untold, and when the next will have.
    /// Any other concern is over, except that a trouble may yet come back until the desk `is_warm`.
    pub fn ripe<'a>(
        &mut self,
        concerns: impl Iterator<Item = &'a Concern>,
        is_warm: bool,
        now: Timestamp,
    ) -> (Vec<Alert>, Option<Timestamp>) {
        let mut before = std::mem::take(&mut self.standing);
        let (mut alerts, mut ripening) = (Vec::new(), Vec::new());
        for concern in concerns {
            let standing = self.standing.entry(concern.key.clone()).or_insert_with(|| {
                before.remove(&concern.key).unwrap_or(Standing { since: now, told: None })
            });
            standing.since = standing.since.min(now);
            let due = clock::after(standing.since, concern.patience);
            if due > now {
                ripening.push(due);
            } else if standing.told.replace(concern.version) != Some(concern.version) {
                alerts.push(concern.alert.clone());
            }
        }
        before.retain(|key, _| !is_warm && key.starts_with(concern::TROUBLE));
        self.standing.append(&mut before);
        (alerts, ripening.into_iter().min())
    }
}

fn ending(entry: &Entry) -> Option<Event> {
    match (entry.kind, entry.state) {
        (Kind::Article, State::Done) => Some(Event::Done),
        (Kind::Reply, State::Done | State::Skipped) => Some(Event::Reply),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn minute(number: i64) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_mins(number)
    }

    #[test]
    fn each_finish_is_told_once_even_out_of_order_and_is_then_forgotten() {
        let mut told = Told::default();
        let mut tell = |id: &str, at, now| {
            let (id, state, updated) = (id.to_owned(), State::Done, minute(at));
            let entry = Entry { id, state, updated, ..Entry::default() };
            told.finished(&[entry.into()], minute(now)).len()
        };
        assert_eq!([tell("a", 60, 60), tell("b", 59, 61), tell("a", 60, 62)], [1, 1, 0]);
        assert_eq!([tell("a", 200, 200), tell("b", 59, 201)], [1, 0]);
        assert_eq!(told.recent.len(), 1);
    }

    #[test]
    fn a_trouble_keeps_its_age_over_a_restart_but_not_over_a_cure() {
        let trouble = [Concern {
            key: format!("{}inbox", concern::TROUBLE),
            patience: Duration::from_mins(10),
            version: Digest::default(),
            alert: Alert::new(Event::Stuck, "inbox", None),
        }];
        let mut told = Told::default();
        let mut tell =
            |concerns: &[_], is_warm, at| told.ripe(concerns.iter(), is_warm, minute(at)).0.len();
        assert_eq!([tell(&trouble, true, 0), tell(&[], false, 15)], [0, 0]);
        assert_eq!([tell(&trouble, true, 15), tell(&trouble, true, 30)], [1, 0]);
        assert_eq!([tell(&[], true, 45), tell(&trouble, true, 60)], [0, 0]);
        assert_eq!(tell(&trouble, true, 70), 1);
    }
}
