//! Holding back an article that the desk seems to have already.

use crate::desk::Desk;
use crate::desk::index::Entry;
use crate::package::progress::Progress;
use crate::package::state::State;
use crate::problem::Problem;

/// A finding if an article that has not been released yet looks like one that came before it.
pub fn find(desk: &Desk, progress: &Progress) -> Option<Problem> {
    let ours = &progress.article.as_ref()?.identity;
    let zone = desk.settings().zone();
    let comes_first = |entry: &Entry| {
        entry.identity.as_ref().is_some_and(|theirs| {
            // One that failed before its release is what a corrected drop is meant to supersede.
            let is_ahead = theirs.released
                || (entry.state != State::Failed
                    && (entry.created, &entry.id) < (progress.created, &progress.id));
            entry.id != progress.id
                && is_ahead
                && ours.repeats(theirs, || zone.to_datetime(entry.created).date())
        })
    };
    let other = (!ours.released)
        .then(|| desk.index().filter(comes_first))?
        .into_iter()
        .min_by_key(|entry| entry.created)?;
    let likeness =
        if other.identity.as_ref()?.has_title_of(ours) { "the title" } else { "most of the text" };
    Some(Problem::new(
        format!("it has {likeness} of the package {}", other.id),
        format!(
            "To correct that one, drop this again with `replaces: {}`; for a part of a series, give it another `date`. `approved` publishes it as an article of its own",
            other.id
        ),
    ))
}
