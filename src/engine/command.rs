//! What each of a person's commands does to a package's progress. Pure.

use super::Step;
use crate::package::manifest::Rev;
use crate::package::progress::{Course, HaltKind, Hold, Progress};
use crate::package::state::{Command, State};
use crate::text;

/// Carries out or refuses a command that was saved with `rev`, and says which for the history.
/// `route` gives the steps of a package with a given progress.
pub fn obey(
    progress: &mut Progress,
    command: &Command,
    rev: Option<&Rev>,
    route: impl Fn(&Progress) -> Vec<Step>,
) -> String {
    let word = command.word();
    progress.notice = None;
    if let Some(why) = refusal(progress, command, rev) {
        let notice = format!("`state: {word}` was refused: {why}");
        progress.notice = Some(notice.clone());
        return notice;
    }
    match command {
        Command::Hold => progress.hold = Some(Hold::Person),
        Command::Unknown(_) => {
            let words = ["retry", "approved", "held", "withdrawn"]
                .into_iter()
                .chain(State::ALL.iter().map(|state| state.word()));
            let meant = text::nearest(word, words).unwrap_or("retry");
            progress.hold = Some(Hold::Because(format!(
                "`{word}` is not a state or a command, so the package is held. Did you mean `{meant}`?"
            )));
        }
        Command::Withdraw => {
            progress.hold = None;
            turn(progress, Course::Withdraw);
        }
        Command::Approve => {
            progress.hold = None;
            // An unknown outcome is looked at again, and halts again unless it has become clear.
            for halt in std::mem::take(&mut progress.halts).into_values().filter(|halt| halt.shown)
            {
                progress.approvals.extend(halt.accepts);
            }
        }
        Command::Retry => go_back(progress, route, |step| step.rereads),
        Command::GoTo(state) => go_back(progress, route, |step| step.state >= *state),
        Command::Unreachable(_) => {}
    }
    format!("wrote `state: {word}`")
}

fn refusal(progress: &Progress, command: &Command, rev: Option<&Rev>) -> Option<String> {
    let is_stale = rev.filter(|rev| rev.number < progress.writes);
    let awaits_approval = progress.halts.values().any(|halt| halt.kind == HaltKind::Review);
    match (command, is_stale) {
        (Command::Hold | Command::Unknown(_), _) => None,
        (_, Some(rev)) => Some(format!(
            "it was saved with the outdated rev {rev}. Open the manifest afresh, and write it again if it still applies"
        )),
        (Command::Unreachable(_), _) => Some(
            "only the desk reaches that state. Write `retry`, `approved`, `held` or `withdrawn`"
                .into(),
        ),
        (Command::Approve, _) if progress.course != Course::Forward && !awaits_approval => {
            Some("there is nothing to approve. Write `retry` to take the package up again".into())
        }
        _ => None,
    }
}

fn go_back(
    progress: &mut Progress,
    route: impl Fn(&Progress) -> Vec<Step>,
    is_undone: impl Fn(&Step) -> bool,
) {
    progress.hold = None;
    turn(progress, Course::Forward);
    for step in route(progress).iter().filter(|step| is_undone(step)) {
        progress.done.remove(&step.name);
    }
}

/// What was done on the way in one direction counts for nothing in the other.
fn turn(progress: &mut Progress, course: Course) {
    progress.halts.clear();
    if progress.course != course {
        progress.course = course;
        progress.done.clear();
    }
}
