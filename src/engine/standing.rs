//! From a package's progress and route to its state and its next steps. Pure.

use super::Step;
use crate::package::manifest::Shown;
use crate::package::progress::{Course, Halt, HaltKind, Progress};
use crate::package::state::State;

/// Where a package stands.
#[derive(Debug)]
pub struct Standing<'a> {
    /// What its manifest should show.
    pub shown: Shown,
    /// The gravest of its halts.
    pub gravest: Option<HaltKind>,
    /// The steps that the desk will try by itself, now or when their wait is over.
    pub next: Vec<&'a Step>,
}

impl<'a> Standing<'a> {
    /// Works it out.
    pub fn of(progress: &Progress, route: &'a [Step]) -> Self {
        let urls = progress.urls.clone();
        let with_notice = |lines: Vec<&str>| {
            let lines: Vec<_> = progress.notice.as_deref().into_iter().chain(lines).collect();
            (!lines.is_empty()).then(|| lines.join("\n"))
        };
        let rest = match (&progress.hold, &progress.course) {
            (Some(hold), _) => Some((State::Held, hold.explanation())),
            (None, Course::Skip(why)) => Some((State::Skipped, Some(why.as_str()))),
            (None, _) => None,
        };
        if let Some((state, why)) = rest {
            let problem = with_notice(why.into_iter().collect());
            return Self {
                shown: Shown { state, problem, retry_at: None, urls },
                gravest: None,
                next: Vec::new(),
            };
        }
        let mut next = frontier(progress, route);
        let halts: Vec<&Halt> =
            next.iter().filter_map(|step| progress.halts.get(&step.name)).collect();
        let gravest = halts.iter().map(|halt| halt.kind).max();
        let state = match gravest {
            // Never `failed`: the usual answer to that, `retry`, would publish the article again.
            _ if progress.course == Course::Withdraw => State::Withdrawn,
            Some(HaltKind::Private) => State::Held,
            Some(HaltKind::Failed) => State::Failed,
            Some(kind) if kind.needs_attention() => State::NeedsReview,
            _ => next.first().map_or(State::Done, |step| step.state),
        };
        // The looks that the desk takes while it waits for a person are not shown. Each would change
        // `rev`, and so make that person's editor buffer stale.
        let retry_at = halts
            .iter()
            .filter(|halt| !halt.kind.needs_attention())
            .filter_map(|halt| halt.retry_at)
            .min();
        let problem = with_notice(halts.iter().map(|halt| halt.problem.as_str()).collect());
        next.retain(|step| progress.halts.get(&step.name).is_none_or(|halt| halt.kind.resumes()));
        Self { shown: Shown { state, problem, retry_at, urls }, gravest, next }
    }
}

/// The unfinished steps that nothing holds back.
fn frontier<'a>(progress: &Progress, route: &'a [Step]) -> Vec<&'a Step> {
    let mut frontier: Vec<&Step> = Vec::new();
    for step in route.iter().filter(|step| !progress.done.contains(&step.name)) {
        if frontier.iter().any(|earlier| earlier.track == step.track) {
            continue;
        }
        let lets_pass = |earlier: &&Step| {
            earlier.track.is_some()
                && step.track.is_some()
                && progress.halts.contains_key(&earlier.name)
        };
        // A track that has halted before keeps its place, or its problem would go unseen.
        let has_halted = step.track.is_some()
            && progress.halts.contains_key(&step.name)
            && frontier.iter().all(|earlier| earlier.track.is_some());
        if frontier.iter().all(lets_pass) || has_halted {
            frontier.push(step);
        } else if step.track.is_none() || frontier.iter().any(|earlier| earlier.track.is_none()) {
            break;
        }
    }
    frontier
}

#[cfg(test)]
mod tests {
    use super::*;

    fn route() -> Vec<Step> {
        let step = |name, state, track| Step { track, ..Step::new(name, "lane", state, "") };
        vec![
            step("blog", State::BlogPublishing, None),
            step("note", State::NotePublishing, Some("note")),
            step("note.check", State::NotePublishing, Some("note")),
            step("substack", State::SubstackPublishing, Some("substack")),
        ]
    }

    fn stand(done: &[&str], halts: &[(&str, HaltKind)]) -> (State, Vec<String>) {
        let halt = |kind| Halt {
            kind,
            problem: String::new(),
            at: Default::default(),
            attempts: 1,
            tried_ms: 0,
            retry_at: None,
            shown: true,
            accepts: Default::default(),
        };
        let progress = Progress {
            done: done.iter().map(|&name| name.to_owned()).collect(),
            halts: halts.iter().map(|&(name, kind)| (name.to_owned(), halt(kind))).collect(),
            ..Progress::default()
        };
        let route = route();
        let standing = Standing::of(&progress, &route);
        (standing.shown.state, standing.next.iter().map(|step| step.name.clone()).collect())
    }

    #[test]
    fn the_blog_is_a_gate() {
        assert_eq!(
            stand(&[], &[("blog", HaltKind::Outage)]),
            (State::BlogPublishing, vec!["blog".into()])
        );
        assert_eq!(
            stand(&[], &[("blog", HaltKind::Review), ("substack", HaltKind::Outage)]),
            (State::NeedsReview, vec![])
        );
    }

    #[test]
    fn substack_follows_note_unless_note_has_halted() {
        assert_eq!(stand(&["blog"], &[]), (State::NotePublishing, vec!["note".into()]));
        assert_eq!(
            stand(&["blog"], &[("note", HaltKind::Login)]),
            (State::NeedsReview, vec!["note".into(), "substack".into()])
        );
        assert_eq!(
            stand(&["blog"], &[("note", HaltKind::Failed)]),
            (State::Failed, vec!["substack".into()])
        );
        assert_eq!(stand(&["blog", "note", "note.check", "substack"], &[]), (State::Done, vec![]));
    }
}
