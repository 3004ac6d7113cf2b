//! The alerts that one webhook has yet to get. A webhook that is down holds no other back.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Alert, message};
use crate::clock::{after, between};
use crate::cx::Cx;
use crate::desk::secrets;
use crate::desk::settings::Settings;
use crate::desk::settings::notify::Event;
use crate::services::webhook::Webhook;
use crate::stop::Stop;

/// The name under which a failing webhook is reported.
pub const TROUBLE: &str = "webhook";

/// How many alerts are kept whole. Of the rest, which are the least urgent, only a count is kept.
const CAPACITY: usize = 200;
/// A burst that does not end is sent after so many times `fold`.
const LONGEST_BURST: u32 = 12;
/// The wait after a refusal, and the longest after anything. Discord blocks those who insist.
const REST: Duration = Duration::from_hours(6);

/// The queue.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outbox {
    /// The most urgent first.
    alerts: Vec<Alert>,
    overflow: BTreeMap<Event, usize>,
    /// When the first and the last of them were queued.
    queued: Option<(Timestamp, Timestamp)>,
    failure: Option<Failure>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Failure {
    problem: String,
    /// Whether only another address will mend it.
    is_refusal: bool,
    since: Timestamp,
    retry_at: Timestamp,
    fingerprint: String,
}

impl Outbox {
    /// Queues alerts.
    pub fn add(&mut self, alerts: &[Alert], now: Timestamp) {
        if alerts.is_empty() {
            return;
        }
        self.queued = Some((self.queued.map_or(now, |(first, _)| first), now));
        self.alerts.extend_from_slice(alerts);
        self.alerts.sort_by_key(|alert| alert.event);
        for alert in self.alerts.split_off(self.alerts.len().min(CAPACITY)) {
            *self.overflow.entry(alert.event).or_default() += 1;
        }
    }

    /// Sends all that is queued as one message, when the burst is over or `at_once`. Returns when
    /// to call again, if something is left.
    pub fn deliver(
        &mut self,
        webhook: &Webhook,
        settings: &Settings,
        at_once: bool,
        cx: &Cx,
    ) -> Option<Timestamp> {
        let ((first, last), fold, now) = (self.queued?, settings.notify.fold.0, cx.now());
        self.failure.take_if(|failure| failure.fingerprint != webhook.fingerprint());
        let due = match &self.failure {
            Some(failure) => failure.retry_at,
            None if at_once => now,
            None => after(last, fold).min(after(first, fold * LONGEST_BURST)),
        };
        let clock_went_back = last > now || between(now, due) > REST;
        if due > now && !clock_went_back {
            return Some(due);
        }
        let text = message::compose(webhook.channel, &self.alerts, &self.overflow);
        match webhook.post(&text, &self.alerts, cx) {
            Ok(()) => *self = Self::default(),
            Err(Stop::Cancelled) => {}
            Err(stop) => {
                self.queued = Some((first.min(now), last.min(now)));
                self.note_failure(&stop, webhook, settings, cx.now());
            }
        }
        self.failure.as_ref().map(|failure| failure.retry_at)
    }

    /// What is wrong with the webhook, unless it may still be a passing fault.
    pub fn complaint(&self, settings: &Settings, now: Timestamp) -> Option<String> {
        let failure = self.failure.as_ref()?;
        let has_lasted = between(failure.since, now) >= settings.notify.stuck_after.0;
        (failure.is_refusal || has_lasted).then(|| failure.problem.clone())
    }

    fn note_failure(
        &mut self,
        stop: &Stop,
        webhook: &Webhook,
        settings: &Settings,
        now: Timestamp,
    ) {
        let problem = secrets::redact(&stop.to_string());
        if self.failure.is_none() {
            tracing::warn!("a notification waits: {problem}");
        }
        let since = self.failure.as_ref().map_or(now, |failure| failure.since.min(now));
        // Waiting as long again as it has been failing doubles the wait each time.
        let doubled = between(since, now).max(settings.retry.first.0).min(settings.retry.longest.0);
        let wait = match stop {
            Stop::Invalid(_) => REST,
            Stop::Outage { retry_after: Some(asked), .. } => doubled.max(*asked).min(REST),
            _ => doubled.min(REST),
        };
        let (is_refusal, fingerprint) = (matches!(stop, Stop::Invalid(_)), webhook.fingerprint());
        let retry_at = after(now, wait);
        self.failure = Some(Failure { problem, is_refusal, since, retry_at, fingerprint });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_outbox_keeps_the_urgent_and_counts_the_rest() {
        let mut outbox = Outbox::default();
        outbox.add(&vec![Alert::new(Event::Done, "done", None); 500], Timestamp::UNIX_EPOCH);
        outbox.add(&[Alert::new(Event::Failed, "failed", None)], Timestamp::UNIX_EPOCH);
        assert_eq!((outbox.alerts.len(), outbox.alerts[0].event), (CAPACITY, Event::Failed));
        assert_eq!(outbox.overflow, [(Event::Done, 301)].into());
    }
}
