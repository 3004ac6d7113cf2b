//! The steering commands. Each makes the edit that a person could make by hand.

use std::time::{Duration, Instant};
use std::{io, thread};

use super::office::{Office, STEERING};
use super::status::{self, Status};
use crate::desk::Desk;
use crate::package::manifest::ManifestFile;
use crate::package::progress::{Course, HaltKind};
use crate::package::state::{Command, State};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{package, text};

/// How long to wait for a running desk to take a command up. It does so later in any case.
const PATIENCE: Duration = Duration::from_secs(2);

/// Writes a command into the manifest of the package `id`. With `rev`, the manifest must still have
/// that one, so that nobody approves findings that they have not seen.
pub fn write(desk: &Desk, id: &str, command: &Command, rev: Option<&str>) -> Result<(), Problem> {
    let in_package = |problem: Problem| Problem {
        file: problem.file.as_ref().map(|file| format!("packages/{id}/{file}")),
        ..problem
    };
    loop {
        let manifest = ManifestFile::read(&desk.package(id)).map_err(in_package)?;
        if *command != Command::Hold
            && rev.is_some_and(|seen| manifest.rev().is_none_or(|now| now.to_string() != seen))
        {
            return Err(Problem::new(
                format!("{} has changed meanwhile", text::one_line(id)),
                "Look at it again",
            ));
        }
        let text = manifest.commanding(command).map_err(in_package)?;
        if manifest
            .replace(&text)
            .map_err(|error| Problem::new(error.to_string(), "Make the folder writable"))?
        {
            return Ok(());
        }
    }
}

/// Gives each of the packages `ids` a command, sees it taken up, and says how each then stands.
pub fn steer(
    desk: &Desk,
    ids: &[String],
    command: &Command,
) -> Result<Vec<Result<Status, Problem>>, Stop> {
    let office = Office::enter(desk, STEERING)?;
    let written: Vec<_> = ids.iter().map(|id| write(desk, id, command, None)).collect();
    match office {
        Ok(office) => office.settle()?,
        Err(_) => await_daemon(desk, ids),
    }
    Ok(ids
        .iter()
        .zip(written)
        .map(|(id, written)| written.map(|()| Status::from(&status::entry(desk, id))))
        .collect())
}

/// The packages that `retry --all` is for: those that failed or wait out an outage. None that is
/// held, withdrawn or awaiting review is among them.
pub fn stalled(desk: &Desk) -> io::Result<Vec<String>> {
    let is_stalled = |halt| {
        matches!(halt, HaltKind::Failed | HaltKind::Outage | HaltKind::Waiting | HaltKind::Login)
    };
    let goes_forward = |id: &String| {
        package::read_progress(&desk.package(id))
            .is_ok_and(|progress| progress.course == Course::Forward)
    };
    let entries = status::entries(desk)?
        .into_iter()
        .filter(|entry| entry.state != State::Held && entry.halt.is_some_and(is_stalled));
    Ok(entries.map(|entry| entry.id.clone()).filter(goes_forward).collect())
}

fn await_daemon(desk: &Desk, ids: &[String]) {
    let is_pending = |id: &String| {
        let folder = desk.package(id);
        let (manifest, progress) = (ManifestFile::read(&folder), package::read_progress(&folder));
        manifest
            .ok()
            .zip(progress.ok())
            .is_some_and(|(manifest, progress)| manifest.command(id, progress.state).is_some())
    };
    let start = Instant::now();
    while start.elapsed() < PATIENCE && ids.iter().any(is_pending) {
        thread::sleep(Duration::from_millis(20));
    }
}
