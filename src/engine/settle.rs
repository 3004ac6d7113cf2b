//! Bringing a package's manifest and progress into agreement: notice edits, obey a command, show
//! the state.
//!
//! A command's effect is stored before the manifest is overwritten, so that it is carried out once
//! wherever a crash falls. Any other change goes to the manifest first, where `rev` vouches for it.

use std::io;
use std::path::Path;

use jiff::Timestamp;

use super::standing::Standing;
use super::{Pause, Step, Workflow, Workflows, backoff, command};
use crate::desk::index::Entry;
use crate::desk::settings::Retry;
use crate::desk::{Desk, secrets};
use crate::files::Stamp;
use crate::package::manifest::{self, ManifestFile, Rev};
use crate::package::progress::{Hold, Progress};
use crate::package::state::State;
use crate::package::{self, Package, history};
use crate::problem::Problem;

/// A person who saves this often in a row is left alone until the next look.
const PASSES: usize = 8;

/// What settling needs to know besides the package.
pub struct Surroundings<'a> {
    /// The package's workflow.
    pub workflow: &'a dyn Workflow,
    /// The pause that keeps every worker from a step, if there is one.
    pub pause_of: &'a dyn Fn(&Step) -> Option<Pause>,
    /// Called with the steps that a person has just asked to go on.
    pub on_command: &'a dyn Fn(&[&Step]),
    /// How outages are waited out.
    pub retry: Retry,
    /// The time.
    pub now: Timestamp,
}

/// Settles a package, and returns its entry and next steps. One that cannot be settled is broken
/// and has none.
pub fn settle(package: &mut Package, around: &Surroundings<'_>) -> (Entry, Vec<Step>) {
    let mut fault = Problem::new("it keeps changing", "The desk goes on when it has come to rest")
        .in_file(manifest::FILE);
    for _ in 0..PASSES {
        // The stamp is taken before the last pass, which writes nothing, so that no save can slip by.
        let stamp = package::stamp(package.folder());
        match pass(package, around) {
            Ok(true) => {}
            Ok(false) => {
                let route = around.workflow.route(&package.progress);
                let standing = Standing::of(&package.progress, &route);
                return (
                    entry(package.folder(), &package.progress, &standing, stamp),
                    standing.next.into_iter().cloned().collect(),
                );
            }
            Err(problem) => {
                fault = problem;
                break;
            }
        }
    }
    // What a step has achieved is kept even while the manifest cannot show it.
    let fault = package.save().map_or_else(unwritable, |()| fault);
    (broken(package.id(), Some(&package.progress), &fault), Vec::new())
}

/// The entry of a package as it would be after settling, without writing anything or taking a lock.
pub fn peek(desk: &Desk, workflows: &Workflows, id: &str) -> Entry {
    let folder = desk.package(id);
    let stamp = package::stamp(&folder);
    let mut progress = match package::read_progress(&folder) {
        Ok(progress) => progress,
        Err(problem) => return broken(id, None, &problem),
    };
    let route = |progress: &Progress| {
        workflows.of(progress.kind).map_or_default(|workflow| workflow.route(progress))
    };
    let manifest = match read_manifest(&folder) {
        Ok(manifest) => manifest,
        Err(problem) => return broken(id, Some(&progress), &problem),
    };
    if let Some(command) =
        manifest.command(id, progress.state).filter(|_| progress.obeyed != Some(manifest.digest()))
    {
        command::obey(&mut progress, &command, manifest.rev().as_ref(), route);
    }
    entry(&folder, &progress, &Standing::of(&progress, &route(&progress)), stamp)
}

/// Says whether it wrote anything, or found that someone else had.
fn pass(package: &mut Package, around: &Surroundings<'_>) -> Result<bool, Problem> {
    let manifest = read_manifest(package.folder())?;
    if package.progress.hold != Some(Hold::Replacing) {
        notice_edits(package, &manifest);
    }
    let commanded = take_command(package, &manifest, around.workflow).map_err(unwritable)?;
    let route = around.workflow.route(&package.progress);
    let next = Standing::of(&package.progress, &route).next;
    if commanded {
        (around.on_command)(&next);
    }
    for (step, pause) in next.into_iter().filter_map(|step| Some((step, (around.pause_of)(step)?)))
    {
        if let Some(news) =
            backoff::share_pause(&mut package.progress, step, &pause, around.retry, around.now)
        {
            package.log(news);
        }
    }
    let shown = Standing::of(&package.progress, &route).shown;
    let showing = |number| manifest.showing(&shown, &Rev::new(package.id(), number, shown.state));
    let is_current = showing(package.progress.writes)? == manifest.text();
    if !is_current {
        let number = package.progress.writes.max(manifest.rev().map_or(0, |rev| rev.number)) + 1;
        if !manifest.replace(&showing(number)?).map_err(unwritable)? {
            return Ok(true);
        }
        package.progress.writes = number;
    }
    if shown.state != package.progress.state {
        package.enter(shown.state);
    }
    let progress = &mut package.progress;
    progress.obeyed = None;
    for halt in progress.halts.values_mut() {
        halt.shown = shown.problem.as_ref().is_some_and(|problem| problem.contains(&halt.problem));
    }
    let is_saved = package.is_saved();
    package.save().map_err(unwritable)?;
    Ok(!(is_current && is_saved))
}

fn read_manifest(folder: &Path) -> Result<ManifestFile, Problem> {
    let manifest = ManifestFile::read(folder)?;
    // An editor that saves in place empties the file first. Writing now would lose its save.
    if manifest.text().is_empty() {
        return Err(Problem::new(
            "it is empty",
            "Save it again, or take it back with `git -C packages restore`",
        )
        .in_file(manifest.name()));
    }
    Ok(manifest)
}

fn notice_edits(package: &mut Package, manifest: &ManifestFile) {
    // Files that cannot be listed fail the step that needs them, with the reason.
    let Ok(files) = package.progress.files.again(package.folder(), manifest) else { return };
    let changed = Vec::from_iter(package.progress.files.changed_in(&files)).join(", ");
    if !changed.is_empty() {
        package.log_as(&manifest.saved_by(), None, &format!("edited {changed}"));
        package.progress.edited = true;
    }
    package.progress.files = files;
}

fn take_command(
    package: &mut Package,
    manifest: &ManifestFile,
    workflow: &dyn Workflow,
) -> io::Result<bool> {
    let is_new = package.progress.obeyed != Some(manifest.digest());
    let Some(command) = manifest.command(package.id(), package.progress.state).filter(|_| is_new)
    else {
        return Ok(false);
    };
    let account =
        command::obey(&mut package.progress, &command, manifest.rev().as_ref(), |progress| {
            workflow.route(progress)
        });
    let by = if package.progress.notice.is_some() {
        history::DESK.to_owned()
    } else {
        manifest.saved_by()
    };
    package.log_as(&by, None, &account);
    package.progress.obeyed = Some(manifest.digest());
    package.save().map(|()| true)
}

fn unwritable(error: io::Error) -> Problem {
    Problem::new(error.to_string(), "The desk goes on by itself once it can write there")
}

fn entry(folder: &Path, progress: &Progress, standing: &Standing<'_>, stamp: Stamp) -> Entry {
    Entry {
        stamp,
        state: standing.shown.state,
        problem: standing.shown.problem.clone(),
        retry_at: standing.shown.retry_at,
        halt: standing.gravest,
        active: !standing.next.is_empty(),
        moving: standing.next.iter().any(|step| {
            progress.halts.get(&step.name).is_none_or(|halt| !halt.kind.needs_attention())
        }),
        claims: package::claims(folder),
        ..Entry::from(progress)
    }
}

/// The entry of a package that cannot be read or written. It has no stamp, so every scan looks again.
pub fn broken(id: &str, progress: Option<&Progress>, problem: &Problem) -> Entry {
    let known = progress.map_or_else(
        || Entry { id: id.to_owned(), title: id.to_owned(), ..Entry::default() },
        Entry::from,
    );
    Entry {
        state: State::Held,
        broken: true,
        problem: Some(secrets::redact(&problem.to_string())),
        ..known
    }
}
