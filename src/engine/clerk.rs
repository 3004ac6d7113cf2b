//! The chore that notices what people do in `packages/`. Scanning is the truth; file events only
//! make it quicker.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use jiff::Timestamp;
use notify::RecursiveMode;
use parking_lot::Mutex;

use super::events::Listener;
use super::{Chore, Hub, Next, Round, backoff};
use crate::cx::Cx;
use crate::desk::secrets;
use crate::durable;
use crate::files::{Stamp, optional};
use crate::package::progress::HaltKind;
use crate::package::{self, names, staging};
use crate::stop::Stop;

pub const NAME: &str = "packages";

/// How often packages are scanned. While file events tell of edits, that is only the broken ones.
const SCAN_EVERY: Duration = Duration::from_secs(9);
/// How often all are scanned even so, since events can be lost.
const FULL_SCAN_EVERY: Duration = Duration::from_mins(1);
/// Lets an editor finish a save that takes several steps.
const SAVE_TIME: Duration = Duration::from_millis(30);
/// macOS watches a whole tree at no cost. Linux pays for each folder, so it watches only the top of
/// each package.
const WHOLE_TREE: bool = cfg!(target_os = "macos");

#[derive(Default)]
pub struct Clerk {
    scanned: Option<Instant>,
    fully_scanned: Option<Instant>,
    secrets: Stamp,
    /// What the clock said at the last round.
    clock_said: Timestamp,
    listener: Option<Listener>,
    unwatched: Vec<String>,
    touched: Arc<Mutex<BTreeSet<String>>>,
}

impl Clerk {
    /// Takes up every package that has changed or has work left, and clears away what a crash left.
    /// The other chores rely on the index, so this comes before any of them starts.
    pub fn open_up(hub: &Hub) -> io::Result<Self> {
        optional(fs::remove_dir_all(hub.desk().packages().join(staging::FOLDER)))?;
        let mut stale = changed_packages(hub)?;
        stale.extend(active_packages(hub));
        for id in stale {
            durable::remove_leftovers(&hub.desk().package(&id), usize::MAX);
            hub.take_up(&id);
        }
        durable::remove_leftovers(&hub.desk().state(), usize::MAX);
        durable::remove_leftovers(&hub.desk().cache(), 1);
        durable::remove_leftovers(&hub.desk().inbox(), 1);
        let (scanned, secrets, clock_said) = (Some(Instant::now()), secrets::stamp(), hub.now());
        Ok(Self { scanned, fully_scanned: scanned, secrets, clock_said, ..Self::default() })
    }

    fn listen(&mut self, round: &Round<'_>) {
        let packages = round.hub.desk().packages();
        if self.listener.is_none() {
            let (root, touched) = (packages.clone(), self.touched.clone());
            let note = move |path: &Path| {
                touched_package(&root, path).is_some_and(|id| touched.lock().insert(id.to_owned()))
            };
            let listener = self.listener.insert(Listener::new(round.bell.clone(), note));
            listener.watch(
                &packages,
                if WHOLE_TREE { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive },
            );
            self.unwatched =
                round.hub.desk().index().all().iter().map(|entry| entry.id.clone()).collect();
        }
        // It may be new, or deleted and made again. Watching a folder twice does no harm.
        self.unwatched.extend(round.changed.iter().cloned());
        // A few at a time, so that a large desk does not keep a command waiting at its start.
        let some = self.unwatched.split_off(self.unwatched.len().saturating_sub(500));
        for id in some.into_iter().filter(|id| !WHOLE_TREE && packages.join(id).is_dir()) {
            if let Some(listener) = &mut self.listener {
                listener.watch(&packages.join(&id), RecursiveMode::NonRecursive);
            }
            self.touched.lock().insert(id);
        }
    }
}

impl Chore for Clerk {
    fn name(&self) -> &'static str {
        NAME
    }

    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop> {
        let hub = round.hub;
        if !self.touched.lock().is_empty() {
            cx.sleep(SAVE_TIME)?;
        }
        if round.is_daemon && hub.desk().settings().file_events {
            self.listen(round);
        }
        let mut stale = std::mem::take(&mut *self.touched.lock());
        stale.retain(|id| has_changed(hub, id));
        if self.scanned.is_none_or(|at| at.elapsed() >= SCAN_EVERY) {
            self.scanned = Some(Instant::now());
            let hears_all = self.listener.as_ref().is_some_and(Listener::is_whole);
            if hears_all && self.fully_scanned.is_some_and(|at| at.elapsed() < FULL_SCAN_EVERY) {
                let unstamped = hub.desk().index().filter(|entry| entry.stamp == Stamp::default());
                stale.extend(unstamped.iter().map(|entry| entry.id.clone()));
            } else {
                stale.append(&mut changed_packages(hub)?);
                self.fully_scanned = self.scanned;
            }
            if std::mem::replace(&mut self.secrets, secrets::stamp()) != self.secrets {
                hub.resume(|_, pause| pause.kind == HaltKind::Login);
            }
        }
        let now = hub.now();
        if backoff::has_clock_gone_back(std::mem::replace(&mut self.clock_said, now), now) {
            tracing::warn!("the clock has been put back, so every wait is worked out anew");
            stale.extend(active_packages(hub));
        }
        stale.append(&mut hub.queue.lock().dirty);
        for id in stale {
            cx.check()?;
            if !hub.take_up(&id) {
                // Its worker may be past its last look. Letting the package go rings this chore.
                let mut queue = hub.queue.lock();
                if queue.open.contains(&id) {
                    queue.dirty.insert(id);
                }
            }
        }
        let until_scan =
            self.scanned.map_or(Duration::ZERO, |at| SCAN_EVERY.saturating_sub(at.elapsed()));
        Ok(Next::routine(if self.unwatched.is_empty() { until_scan } else { Duration::ZERO }))
    }
}

fn active_packages(hub: &Hub) -> impl Iterator<Item = String> {
    hub.desk().index().filter(|entry| entry.active).into_iter().map(|entry| entry.id.clone())
}

/// The packages that are new, gone, or not as the index has them.
fn changed_packages(hub: &Hub) -> io::Result<BTreeSet<String>> {
    let present: HashSet<_> = package::ids(hub.desk())?.into_iter().collect();
    let gone = hub.desk().index().filter(|entry| !present.contains(&entry.id));
    Ok(present
        .into_iter()
        .filter(|id| has_changed(hub, id))
        .chain(gone.iter().map(|entry| entry.id.clone()))
        .collect())
}

fn has_changed(hub: &Hub, id: &str) -> bool {
    let folder = hub.desk().package(id);
    hub.desk()
        .index()
        .get(id)
        .map_or_else(|| folder.is_dir(), |entry| entry.stamp != package::stamp(&folder))
}

/// The package that an event on `path` concerns, unless it is about the desk's own records.
fn touched_package<'a>(packages: &Path, path: &'a Path) -> Option<&'a str> {
    let mut parts = path.strip_prefix(packages).ok()?.iter().filter_map(OsStr::to_str);
    let is_content = |name: &&str| names::role(name) == names::Role::Content;
    let id = parts.next().filter(is_content)?;
    parts.next().is_none_or(|name| is_content(&name) && !names::is_record(name)).then_some(id)
}
