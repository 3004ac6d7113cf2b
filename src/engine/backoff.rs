//! From the way a step stopped to how long it waits, and when the desk gives up. Pure.

use std::time::Duration;

use jiff::Timestamp;

use super::{Pause, Step};
use crate::clock::{after, between, friendly};
use crate::desk::secrets;
use crate::desk::settings::Retry;
use crate::package::progress::{Course, Halt, HaltKind, Progress};
use crate::problem::Problem;
use crate::stop::{Approvals, Stop};
use crate::text;

/// A gap between tries that is longer than this, and than the longest wait, means that the machine
/// was asleep or its clock jumped. That time does not count towards giving up.
const ABSENCE: Duration = Duration::from_hours(1);
/// The most characters of a problem that go into a manifest.
const LONGEST_PROBLEM: usize = 4000;

/// The wait after the `attempts`th failure in a row.
pub fn doubling(retry: Retry, attempts: u32) -> Duration {
    retry.first.0.saturating_mul(1 << attempts.saturating_sub(1).min(30)).min(retry.longest.0)
}

/// Whether the clock has been put back since `then`, so that a wait set then would be far too long.
pub fn has_clock_gone_back(then: Timestamp, now: Timestamp) -> bool {
    between(now, then) > Duration::from_mins(1)
}

/// Records that `step` stopped. `resumes_at` is when its service is next tried, if that has paused.
/// Returns what the history should say, if there is news.
pub fn halt(
    progress: &mut Progress,
    step: &Step,
    stop: Stop,
    resumes_at: Option<Timestamp>,
    retry: Retry,
    now: Timestamp,
) -> Option<String> {
    let previous = progress.halts.get(&step.name);
    let (attempts, tried) =
        (previous.map_or(0, |halt| halt.attempts) + 1, tried(previous, retry, now));
    let waited = previous.map_or(Duration::ZERO, |halt| between(halt.at, now));
    let stop = match stop {
        // The usual remedy, `retry`, would turn a withdrawal back into a publication.
        Stop::Invalid(problem) if progress.course == Course::Withdraw => Stop::Handover(Problem {
            remedy: "It is still up. Mend that; the desk keeps trying".into(),
            ..problem
        }),
        other => other,
    };
    let problem = stop.to_string();
    let (kind, retry_at, accepts) = match stop {
        Stop::Cancelled => return None,
        Stop::Outage { retry_after, .. } => {
            let own_wait = doubling(retry, attempts).max(retry_after.unwrap_or_default());
            (HaltKind::Outage, resumes_at.or(Some(after(now, own_wait))), None)
        }
        // A deploy is usually live within seconds, so the looks start close together.
        Stop::Later(_) => {
            let wait =
                (tried / 4).max(retry.first.0.min(Duration::from_millis(500))).min(retry.longest.0);
            (HaltKind::Waiting, Some(after(now, wait)), None)
        }
        Stop::Until { at, .. } => (HaltKind::Scheduled, Some(at), None),
        Stop::Invalid(_) => (HaltKind::Failed, None, None),
        Stop::Review(review) => (HaltKind::Review, None, Some(review.accepts)),
        Stop::Private(review) => (HaltKind::Private, None, Some(review.accepts)),
        Stop::Unknown(_) => (HaltKind::Unknown, None, None),
        Stop::Login(_) => (HaltKind::Login, None, None),
        Stop::Handover(_) => {
            let wait = (waited * 3 / 2).max(retry.first.0).min(retry.longest.0);
            (HaltKind::Handover, Some(after(now, wait)), None)
        }
    };
    let halt = Halt {
        kind,
        problem,
        at: now,
        attempts,
        tried_ms: tried.as_millis() as u64,
        retry_at,
        shown: false,
        accepts: accepts.unwrap_or_default(),
    };
    let (is_news, said) = record(progress, step, halt, retry);
    (is_news || kind == HaltKind::Outage).then_some(said)
}

/// Records that `step` cannot be tried, because its service has paused. Returns any news.
pub fn share_pause(
    progress: &mut Progress,
    step: &Step,
    pause: &Pause,
    retry: Retry,
    now: Timestamp,
) -> Option<String> {
    let previous = progress.halts.get(&step.name);
    let retry_at = pause.until.filter(|_| pause.kind == HaltKind::Outage);
    let is_told = |halt: &Halt| halt.kind == pause.kind && halt.retry_at == retry_at;
    let waits_longer = |halt: &Halt| {
        halt.kind == HaltKind::Handover || halt.retry_at > Some(pause.until.unwrap_or(now))
    };
    if previous.is_some_and(|halt| is_told(halt) || waits_longer(halt)) {
        return None;
    }
    let halt = Halt {
        kind: pause.kind,
        problem: pause.reason.clone(),
        at: now,
        attempts: previous.map_or(0, |halt| halt.attempts),
        tried_ms: tried(previous, retry, now).as_millis() as u64,
        retry_at,
        shown: false,
        accepts: Approvals::default(),
    };
    let (is_news, said) = record(progress, step, halt, retry);
    is_news.then_some(said)
}

/// For how long a step has been failing.
fn tried(previous: Option<&Halt>, retry: Retry, now: Timestamp) -> Duration {
    let Some(halt) = previous.filter(|halt| halt.kind.gives_up()) else { return Duration::ZERO };
    Duration::from_millis(halt.tried_ms) + between(halt.at, now).min(ABSENCE.max(retry.longest.0))
}

fn record(progress: &mut Progress, step: &Step, mut halt: Halt, retry: Retry) -> (bool, String) {
    let what = text::shorten(&secrets::redact(&halt.problem), LONGEST_PROBLEM);
    halt.problem = step
        .subject
        .filter(|subject| !what.starts_with(&format!("{subject}:")))
        .map_or_else(|| what.clone(), |subject| format!("{subject}: {what}"));
    if halt.kind.gives_up() && Duration::from_millis(halt.tried_ms) >= retry.give_up.0 {
        let (what, span) = (halt.problem.trim_end_matches('.'), friendly(retry.give_up.0));
        // A withdrawal is never abandoned: a person is told, and the desk keeps trying.
        (halt.kind, halt.retry_at, halt.problem) = if progress.course == Course::Withdraw {
            (
                HaltKind::Handover,
                Some(after(halt.at, retry.longest.0)),
                format!("{what}. It is still up after {span}"),
            )
        } else {
            (
                HaltKind::Failed,
                None,
                format!(
                    "{what}. The desk gave up after {span}; write `state: retry` when that is mended"
                ),
            )
        };
    }
    let said = halt.problem.clone();
    let is_news = progress.halts.get(&step.name).is_none_or(|previous| previous.problem != said);
    progress.halts.insert(step.name.clone(), halt);
    (is_news, said)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::package::state::State;

    /// Fails a step again after each of `gaps`, and returns its halt.
    fn fail_after(gaps: impl IntoIterator<Item = Duration>) -> Halt {
        let step = Step::new("blog", "blog", State::BlogPublishing, "");
        let (mut progress, mut now) = (Progress::default(), Timestamp::UNIX_EPOCH);
        for gap in [Duration::ZERO].into_iter().chain(gaps) {
            now = after(now, gap);
            halt(&mut progress, &step, Stop::outage("down"), None, Retry::default(), now);
        }
        progress.halts.remove("blog").unwrap()
    }

    #[test]
    fn waits_double_up_to_the_longest() {
        let waits =
            [1, 2, 3, 9, 10, 500].map(|attempts| doubling(Retry::default(), attempts).as_secs());
        assert_eq!(waits, [5, 10, 20, 1280, 1800, 1800]);
    }

    #[test]
    fn a_day_of_trying_gives_up_but_a_week_asleep_does_not() {
        assert_eq!(fail_after([Duration::from_mins(30); 47]).kind, HaltKind::Outage);
        assert_eq!(fail_after([Duration::from_mins(30); 48]).kind, HaltKind::Failed);
        assert_eq!(fail_after([Duration::from_hours(7 * 24)]).kind, HaltKind::Outage);
    }
}
