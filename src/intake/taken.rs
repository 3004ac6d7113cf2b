//! `inbox/.taken/`, where originals stay for a week.
//!
//! Moving a folder does not stop a slow sender, who writes on into it and reports success. So the
//! desk keeps an eye on what it has put away.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::accept::{Accepted, Acceptor};
use super::quiet::Quiet;
use super::readiness::{Complete, Readiness};
use super::replace;
use super::snapshot::Snapshot;
use super::status::{self, DropStatus};
use crate::article::{self, route};
use crate::desk::index::Entry;
use crate::desk::{Desk, secrets};
use crate::engine::Hub;
use crate::files::{Doing, Stamp};
use crate::package::listing::Listing;
use crate::package::progress::Hold;
use crate::package::state::State;
use crate::package::{self, Package};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{clock, durable, record};

const FOLDER: &str = ".taken";
const KEPT_FOR: Duration = Duration::from_hours(7 * 24);
/// The longest time between two looks at one original. New ones are looked at more often.
const LONGEST_GAP: Duration = Duration::from_mins(10);
/// The time until the next look, after one that failed.
const AFTER_TROUBLE: Duration = Duration::from_secs(5);
/// The wait for a package that is in use, or for a folder that has just changed.
const SOON: Option<Duration> = Some(Duration::from_millis(200));

/// The originals, by their paths within the inbox.
pub struct Taken {
    originals: BTreeMap<String, (Original, Instant)>,
    /// Those that a sender is writing to.
    stirring: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Original {
    name: String,
    package: String,
    is_repeat: bool,
    stamp: Stamp,
    at: Timestamp,
    /// The same moment on a clock that cannot jump, if this process was there.
    #[serde(skip)]
    witnessed: Option<Instant>,
}

impl Original {
    fn age(&self, now: Timestamp) -> Duration {
        clock::between(self.at, now).min(self.witnessed.map_or(Duration::MAX, |at| at.elapsed()))
    }
}

impl Taken {
    pub fn load(desk: &Desk) -> Self {
        let files =
            fs::read_dir(records(desk)).into_iter().flatten().flatten().map(|entry| entry.path());
        let read = |file: PathBuf| {
            Some((
                format!("{FOLDER}/{}", file.file_stem()?.to_str()?),
                (record::read(&file).ok()??, Instant::now()),
            ))
        };
        Self { originals: files.filter_map(read).collect(), stirring: BTreeSet::new() }
    }

    pub fn is_stirring(&self, path: &str) -> bool {
        self.stirring.contains(path)
    }

    /// Moves the drop `name` out of the way.
    pub fn put_away(
        &mut self,
        hub: &Hub,
        name: &str,
        accepted: &Accepted,
        drop: &Complete,
    ) -> io::Result<()> {
        let desk = hub.desk();
        let folder = desk.inbox().join(FOLDER);
        fs::create_dir_all(&folder).doing("create", &folder)?;
        if folder.is_symlink() {
            return Err(io::Error::other(format!("{} is a link; remove it", folder.display())));
        }
        let short = &name[..name.floor_char_boundary(200)];
        let path = article::suffixed(&format!("{FOLDER}/{short}"), |path| {
            desk.inbox().join(path).symlink_metadata().is_ok()
        });
        let original = Original {
            name: name.to_owned(),
            package: accepted.id.clone(),
            is_repeat: accepted.is_repeat,
            stamp: drop.listing.stamp,
            at: hub.now(),
            witnessed: Some(Instant::now()),
        };
        self.remember(desk, &path, original)?;
        durable::rename(&desk.inbox().join(name), &desk.inbox().join(path))
    }

    /// Looks at the originals whose turn it is, and returns how soon one is expected to be complete.
    pub fn follow_up(
        &mut self,
        hub: &Hub,
        quiet: &mut Quiet,
        acceptor: &mut Acceptor,
    ) -> Option<Duration> {
        if hub.desk().inbox().join(FOLDER).is_symlink() {
            return None;
        }
        let now = Instant::now();
        let due: Vec<_> = self
            .originals
            .iter()
            .filter(|(_, (_, at))| *at <= now)
            .map(|(path, (original, _))| (path.clone(), original.clone()))
            .collect();
        let mut soonest = Vec::new();
        for (path, original) in due {
            // One original's trouble holds up neither another nor the inbox.
            match self.look_at(hub, &path, original, quiet, acceptor) {
                Ok(wait) => soonest.extend(wait),
                Err(Stop::Cancelled) => soonest.extend(SOON),
                Err(Stop::Invalid(problem)) => {
                    quiet.refuse(&path, problem);
                    soonest.extend(SOON);
                }
                Err(stop) => {
                    hub.report(&path, Some(secrets::redact(&stop.to_string())));
                    self.look_again(&path, AFTER_TROUBLE);
                }
            }
        }
        soonest.into_iter().min()
    }

    fn look_at(
        &mut self,
        hub: &Hub,
        path: &str,
        original: Original,
        quiet: &mut Quiet,
        acceptor: &mut Acceptor,
    ) -> Result<Option<Duration>, Stop> {
        let (folder, age) = (hub.desk().inbox().join(path), original.age(hub.now()));
        let is_unchanged = !self.is_stirring(path)
            && Listing::scan(&folder).is_ok_and(|listing| listing.stamp == original.stamp);
        if !folder.is_dir() {
            // With all the others gone too, the inbox may be a share that is not mounted just now.
            if age <= KEPT_FOR && !hub.desk().inbox().join(FOLDER).is_dir() {
                hub.report(path, None);
                self.look_again(path, AFTER_TROUBLE);
            } else if original.is_repeat || give_up_waiting(hub, &original.package) {
                self.forget(hub, path)?;
            } else {
                return Ok(SOON);
            }
        } else if !is_unchanged {
            return self.take_late_change(hub, path, original, quiet, acceptor);
        } else if age > KEPT_FOR && !is_in_doubt(hub.desk(), &original.package) {
            fs::remove_dir_all(&folder).doing("remove", &folder)?;
            self.forget(hub, path)?;
        } else {
            self.look_again(path, (age / 10).min(LONGEST_GAP));
        }
        Ok(None)
    }

    fn take_late_change(
        &mut self,
        hub: &Hub,
        path: &str,
        original: Original,
        quiet: &mut Quiet,
        acceptor: &mut Acceptor,
    ) -> Result<Option<Duration>, Stop> {
        let (desk, id) = (hub.desk(), &original.package.clone());
        self.stirring.insert(path.to_owned());
        if !original.is_repeat {
            hub.edit(id, hold_while_private);
        }
        let drop = match quiet.judge(desk, path) {
            Readiness::Complete(drop) => drop,
            Readiness::Waits { complete_in: wait @ Some(_), .. } => return Ok(wait),
            Readiness::Waits { problem, .. } | Readiness::Refused(problem) => {
                let trouble = format!(
                    "the sender of {id} wrote on after it was taken, and has not finished: {problem}"
                );
                hub.report(path, Some(secrets::redact(&trouble)));
                return Ok(None);
            }
        };
        let Some(snapshot) = Snapshot::take(desk, &original.name, &drop)? else { return Ok(SOON) };
        let is_taken = match desk.index().get(id).filter(|_| !original.is_repeat) {
            None => false,
            Some(_) => {
                match hub.edit(id, |package| take_late(package, &snapshot, path)).transpose()? {
                    None => return Ok(SOON),
                    Some(is_taken) => is_taken,
                }
            }
        };
        let mut original = Original {
            stamp: drop.listing.stamp,
            at: hub.now(),
            witnessed: Some(Instant::now()),
            ..original
        };
        if is_taken {
            status::add_disregarded(desk, &original.name, id, &drop.listing.disregarded)?;
        } else {
            // Another sender used the same folder name at the wrong moment, and has a drop of their own.
            let Some(accepted) = acceptor.place(hub, snapshot)? else { return Ok(SOON) };
            DropStatus::accepted(hub, &accepted, &drop).write(desk, &original.name)?;
            (original.package, original.is_repeat) = (accepted.id, accepted.is_repeat);
        }
        self.stirring.remove(path);
        hub.report(path, None);
        hub.note_progress();
        self.remember(desk, path, original)?;
        Ok(None)
    }

    fn remember(&mut self, desk: &Desk, path: &str, original: Original) -> io::Result<()> {
        record::write(&record_of(desk, path), &original)?;
        self.originals.insert(path.to_owned(), (original, Instant::now()));
        Ok(())
    }

    fn look_again(&mut self, path: &str, after: Duration) {
        if let Some((_, at)) = self.originals.get_mut(path) {
            *at = Instant::now() + after;
        }
    }

    fn forget(&mut self, hub: &Hub, path: &str) -> io::Result<()> {
        durable::remove(&record_of(hub.desk(), path))?;
        self.originals.remove(path);
        self.stirring.remove(path);
        hub.report(path, None);
        Ok(())
    }
}

/// Whether a person has yet to decide about the package `id`, and may want its sender's files.
fn is_in_doubt(desk: &Desk, id: &str) -> bool {
    package::read_progress(&desk.package(id))
        .is_ok_and(|progress| progress.article.is_some_and(|article| article.doubt.is_some()))
}

/// Leaves it to a person if the package `id` waits for files that are gone. False while it is in use.
fn give_up_waiting(hub: &Hub, id: &str) -> bool {
    let give_up = |package: &mut Package| {
        if package.progress.hold.as_ref().is_some_and(Hold::is_for_sender) {
            let why = "its sender wrote on after it was taken, and those files have been removed. \
                       `retry` goes on without them";
            package.progress.hold = Some(Hold::Because(why.into()));
        }
    };
    let is_held = |entry: &Entry| entry.state == State::Held && !entry.broken;
    !hub.desk().index().get(id).is_some_and(|entry| is_held(&entry))
        || hub.edit(id, give_up).is_some()
}

fn hold_while_private(package: &mut Package) {
    if package.progress.hold.is_none()
        && replace::persons_claim(&package.progress).is_none()
        && !package::may_be_public(package)
    {
        package.progress.hold = Some(Hold::Awaiting);
    }
}

/// Gives the package its sender's late change, and says whether the change was for this package.
fn take_late(package: &mut Package, snapshot: &Snapshot, path: &str) -> Result<bool, Stop> {
    package.progress.hold.take_if(|hold| hold.is_for_sender());
    let is_known = article::record(package).identity.inputs.contains(&snapshot.inputs);
    if is_known {
        replace::note_repeat(package, snapshot);
    }
    if is_known || replace::stranger(&package.progress, snapshot).is_some() {
        return Ok(is_known);
    }
    if let Some(claim) = replace::persons_claim(&package.progress) {
        // The version makes each late change a finding of its own, which no earlier approval covers.
        let (version, claim) = (snapshot.inputs.short(6), claim.replace("that", "it"));
        let what =
            format!("its sender wrote on after it was taken (version {version}), but {claim}");
        article::record(package).doubt = Some(Problem::new(
            what,
            format!("The later files are in inbox/{path}. `approved` goes on without them"),
        ));
        route::undo(&mut package.progress, route::MAKING);
        return Ok(true);
    }
    if package::may_be_public(package) {
        let what =
            "its sender wrote on after it had been published, so what is public may be incomplete";
        article::record(package).doubt = Some(Problem::new(
            what,
            "The package now has the later files. `approved` updates the posts in place",
        ));
    }
    replace::swap(package, snapshot, "with a late change").map(|()| true)
}

fn records(desk: &Desk) -> PathBuf {
    desk.state().join("taken")
}

fn record_of(desk: &Desk, path: &str) -> PathBuf {
    records(desk).join(format!("{}.json", path.trim_start_matches(FOLDER).trim_start_matches('/')))
}
