//! Dropping an article on a person's or an agent's behalf, and waiting for what becomes of it.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use super::gather::{self, Reach};
use super::office::{Host, Office};
use super::status::{self, Status};
use crate::article::{self, validate};
use crate::cx::Cancel;
use crate::desk::Desk;
use crate::engine::{Hub, Mode};
use crate::hash::Digest;
use crate::intake::seal::Seal;
use crate::intake::status::{DropStatus, Waiting, describe};
use crate::intake::{self, has_had};
use crate::package::edits::Seen;
use crate::package::names::SEAL;
use crate::package::state::State;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{clock, durable};

/// A drop that has been made.
#[derive(Debug, Clone)]
pub struct Submitted {
    /// Its folder's name in the inbox.
    pub name: String,
    /// By which its package is known, should another drop take the name.
    inputs: Option<Digest>,
}

/// Makes a sealed drop from a folder or a lone Markdown file. One that the desk would only fail is
/// refused here, and nothing is dropped. The drop gets no name that `is_spoken_for`.
pub fn submit(
    desk: &Desk,
    path: &Path,
    reach: Reach,
    is_spoken_for: impl Fn(&str) -> bool,
) -> Result<Submitted, Problem> {
    let unwritable = |error: io::Error| Problem::new(error.to_string(), "Make the inbox writable");
    let inbox = desk.inbox();
    if desk.is_new() {
        desk.create_inbox().map_err(unwritable)?;
    }
    intake::require_inbox(desk)?;
    let gathered = gather::gather(path, &inbox, reach)?;
    let source = gathered.source()?;
    source.manifest.refuse_other_kinds().map_err(|problem| gathered.locate(problem))?;
    // A draft need not be sound yet.
    if source.document.front.private.is_none() {
        validate::keys_and_text(desk, &source)
            .and_then(|()| validate::pictures_are_whole(&source))
            .map_err(|problem| gathered.locate(problem))?;
    }
    let inputs = source.inputs(&Seen::default())?;
    let folder = gathered.folder.path();
    let place = || {
        durable::write(&folder.join(SEAL), Seal::text_for(&source.listing)?)?;
        // A temporary folder is private, but the desk may run as another user.
        fs::set_permissions(
            folder,
            fs::Permissions::from_mode(inbox.metadata()?.permissions().mode() & 0o777),
        )?;
        loop {
            let name = article::suffixed(&gathered.name, |name| {
                inbox.join(name).symlink_metadata().is_ok() || is_spoken_for(name)
            });
            DropStatus::forget(desk, &name)?;
            match durable::rename(folder, &inbox.join(&name)) {
                Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {}
                moved => return moved.map(|()| name),
            }
        }
    };
    Ok(Submitted { name: place().map_err(unwritable)?, inputs: Some(inputs) })
}

/// What is waited for: a drop, until it is known as a package.
#[derive(Debug, Clone)]
pub struct Awaited {
    drop: Option<Submitted>,
    id: Option<String>,
}

impl From<Submitted> for Awaited {
    fn from(drop: Submitted) -> Self {
        Self { drop: Some(drop), id: None }
    }
}

impl Awaited {
    /// The package `id`.
    pub fn package(id: String) -> Self {
        Self { drop: None, id: Some(id) }
    }

    /// The drop `name`, which someone else has made.
    pub fn named(name: String) -> Self {
        Submitted { name, inputs: None }.into()
    }

    /// How it stands, and whether it will move by itself within `horizon`.
    pub fn look(&mut self, desk: &Desk, horizon: Duration) -> (Status, bool) {
        if let Some(drop) = self.drop.as_ref().filter(|_| self.id.is_none()) {
            match package_of(desk, drop) {
                Ok(id) => self.id = Some(id),
                Err(status) => {
                    return (Status::from(*status.clone()), status.status.state == State::Incoming);
                }
            }
        }
        let entry = status::entry(desk, self.id.as_deref().unwrap_or_default());
        let is_near = entry
            .retry_at
            .is_none_or(|at| clock::between(clock::Clock::system().now(), at) <= horizon);
        (Status::from(&entry), entry.moving && is_near)
    }
}

/// The package that a drop has become, or else how it stands in the inbox.
fn package_of(desk: &Desk, drop: &Submitted) -> Result<String, Box<Waiting>> {
    let has_left = !desk.inbox().join(&drop.name).exists();
    let named = DropStatus::read(desk, &drop.name).and_then(|status| status.package);
    let named = named.and_then(|id| status::find(desk, &id).ok());
    let found = match drop.inputs {
        None => named.filter(|_| has_left),
        Some(inputs) => {
            let search = || {
                let entries = status::entries(&desk.with_index_unread()).ok()?;
                entries
                    .into_iter()
                    .find(|entry| has_had(entry, inputs))
                    .map(|entry| entry.id.clone())
            };
            named
                .filter(|id| has_had(&status::entry(desk, id), inputs))
                .or_else(|| has_left.then(search)?)
        }
    };
    found.ok_or_else(|| describe(desk, drop.name.clone()).into())
}

/// Waits until nothing that is awaited can move within `max_wait`, and says how each stands. While
/// no other process runs the desk, this one does.
pub fn wait(
    desk: &Desk,
    awaited: &mut [Awaited],
    max_wait: Duration,
    host: &mut dyn Host,
    cancel: &Cancel,
    on_look: &mut dyn FnMut(&[Status]),
) -> Result<Vec<Status>, Stop> {
    const LOOK_EVERY: Duration = Duration::from_millis(25);
    let (mut statuses, mut moved) = (Vec::<Status>::new(), Instant::now());
    let mut is_over = |statuses: &mut Vec<Status>| {
        let horizon = max_wait.saturating_sub(moved.elapsed());
        let (now, moving): (Vec<_>, Vec<_>) =
            awaited.iter_mut().map(|awaited| awaited.look(desk, horizon)).unzip();
        if !now.iter().map(|status| status.state).eq(statuses.iter().map(|status| status.state)) {
            moved = Instant::now();
        }
        *statuses = now;
        on_look(statuses);
        cancel.is_cancelled() || !moving.contains(&true) || moved.elapsed() > max_wait
    };
    loop {
        match Office::enter(desk, "submit --wait")? {
            Ok(mut office) => {
                let mut next_look = Instant::now();
                let mut should_stop = |hub: &Hub| {
                    let start = Instant::now();
                    let is_over = start >= next_look && is_over(&mut statuses);
                    // A look opens every awaited package. It gets a twentieth of the time at most.
                    next_look = next_look.max(start + start.elapsed() * 20);
                    cancel.is_cancelled() || (is_over && !hub.is_working())
                };
                office.work(Mode::Run(max_wait), host, &mut should_stop)?;
                is_over(&mut statuses);
                return Ok(statuses);
            }
            Err(occupant) if occupant.is_stuck => return Err(Stop::Later(occupant.to_string())),
            Err(_) if is_over(&mut statuses) => return Ok(statuses),
            Err(_) => thread::sleep(LOOK_EVERY * statuses.len().clamp(1, 20) as u32),
        }
    }
}
