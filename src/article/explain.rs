//! Plain-words explanations of unexpected errors, for owners who ask for them. An explanation is
//! only ever added to a message: it changes nothing that the desk does.

use std::time::Duration;

use serde_json::json;

use super::route::Task;
use super::write::{Scribe, Verdict};
use crate::cx::Cx;
use crate::desk::{Desk, secrets};
use crate::package::Package;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::text;

/// The step's resource is still held meanwhile.
const ALLOWED: Duration = Duration::from_mins(1);
const LONGEST: usize = 500;

/// The stop, with the model's explanation if the owner has asked for those.
pub fn annotate(desk: &Desk, package: &Package, task: Task, stop: Stop, cx: &Cx) -> Stop {
    // A fault in a file is explained already, and a model cannot be asked about its own failure.
    let is_unexpected = |problem: &Problem| problem.file.is_none() && task != Task::Write;
    let explained = |problem: Problem| match explain(desk, package, task, &problem, cx) {
        Ok(Some(words)) => {
            let remedy =
                format!("{}\nThe model's explanation, which may be wrong: {words}", problem.remedy);
            Problem { remedy, ..problem }
        }
        Ok(None) => problem,
        Err(stop) => {
            package.log(format!("the model gave no explanation: {stop}"));
            problem
        }
    };
    match stop {
        Stop::Invalid(problem) if is_unexpected(&problem) => Stop::Invalid(explained(problem)),
        Stop::Unknown(problem) if is_unexpected(&problem) => Stop::Unknown(explained(problem)),
        expected => expected,
    }
}

fn explain(
    desk: &Desk,
    package: &Package,
    task: Task,
    problem: &Problem,
    cx: &Cx,
) -> Result<Option<String>, Stop> {
    let Some(settings) = desk.settings().llm.as_ref().filter(|llm| llm.explain_errors) else {
        return Ok(None);
    };
    let cx = cx.within(ALLOWED);
    let mut scribe = Scribe::new(settings, desk, package, &cx)?;
    // Redacted before it is cut, since half a secret would no longer be recognised.
    let error = text::shorten(&secrets::redact(&problem.what), 2000);
    let prompt = scribe.prompt("explain", &json!({"step": task.name(), "error": error}))?;
    let words = scribe.text("explanation", prompt, Verdict::Good)?;
    scribe.save()?;
    Ok(Some(text::shorten(&text::one_line(&words), LONGEST)))
}
