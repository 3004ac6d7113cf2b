//! The inbox: when a drop is complete, what it becomes, and telling its sender.
//!
//! Scanning is the truth, and file events only wake it. Taking a drop can be repeated after a crash,
//! because a drop whose inputs the desk already has is nothing new.

mod accept;
mod quiet;
mod readiness;
mod replace;
pub mod seal;
mod snapshot;
pub mod status;
mod taken;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io};

use notify::RecursiveMode;
use parking_lot::Mutex;

use self::accept::Acceptor;
pub use self::accept::has_had;
use self::quiet::Quiet;
use self::readiness::Readiness;
use self::status::DropStatus;
use self::taken::Taken;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::engine::events::Listener;
use crate::engine::{Chore, Hub, Next, Round};
use crate::files::{Doing, Stamp};
use crate::package::names::{self, Role};
use crate::problem::Problem;
use crate::stop::Stop;

/// The name under which its troubles are reported.
pub const CHORE: &str = "inbox";
/// How often the inbox is looked at. While it is empty and untouched, a look is one `stat`.
const LOOK_EVERY: Duration = Duration::from_secs(1);
/// How often it is listed even so, for network shares that cache a folder's times.
const LIST_EVERY: Duration = Duration::from_secs(9);
/// A busy sender causes thousands of events. They start no more than one scan in this time.
const BREATH: Duration = Duration::from_millis(20);

/// The chore that takes drops from the inbox.
pub struct Intake {
    quiet: Quiet,
    acceptor: Acceptor,
    taken: Taken,
    /// The drops that were still there after the last scan.
    waiting: BTreeSet<String>,
    /// When the inbox was last listed, and its stamp then.
    listed: Option<(Instant, Stamp)>,
    /// When the next scan is due, and whether a drop is expected to be complete by then.
    look: Option<(Instant, bool)>,
    listener: Option<Listener>,
    /// The drops that file events have named since the last scan.
    stirred: Arc<Mutex<BTreeSet<String>>>,
}

impl Intake {
    /// The chore for a desk.
    pub fn new(desk: &Desk) -> Self {
        Self {
            quiet: Quiet::load(desk),
            acceptor: Acceptor::default(),
            taken: Taken::load(desk),
            waiting: BTreeSet::new(),
            listed: None,
            look: None,
            listener: None,
            stirred: Arc::default(),
        }
    }

    fn listen(&mut self, round: &Round<'_>) {
        let (inbox, stirred) = (round.hub.desk().inbox(), self.stirred.clone());
        let root = inbox.clone();
        let matters = move |path: &std::path::Path| {
            let name =
                path.strip_prefix(&root).ok().and_then(|within| within.iter().next()?.to_str());
            name.filter(|name| is_drop(name)).is_some_and(|name| stirred.lock().insert(name.into()))
        };
        self.listener
            .insert(Listener::new(round.bell.clone(), matters))
            .watch(&inbox, RecursiveMode::NonRecursive);
    }

    /// Lists the inbox if that is due. It holds a status file for every drop there has been, so a
    /// drop that a file event has named is not kept waiting for this.
    fn list(&mut self, desk: &Desk) -> Result<(), Problem> {
        let stamp = desk.inbox().metadata().ok().map(|folder| Stamp::of(&folder));
        let is_fresh = |&(at, then): &(Instant, Stamp)| {
            stamp
                .is_some_and(|now| at.elapsed() < if now == then { LIST_EVERY } else { LOOK_EVERY })
        };
        self.listed = self.listed.filter(is_fresh);
        if self.listed.is_none() {
            self.waiting = drops(desk).map_err(inbox_is_gone)?;
            self.listed = Some((Instant::now(), stamp.unwrap_or_default()));
        }
        Ok(())
    }

    /// Looks at every drop, and returns how soon one is expected to be complete.
    fn scan(&mut self, hub: &Hub, cx: &Cx) -> Result<Option<Duration>, Stop> {
        let inbox = hub.desk().inbox();
        self.list(hub.desk())?;
        let (mut soonest, mut fault) = (Vec::new(), None);
        for name in std::mem::take(&mut self.waiting) {
            // One drop's trouble holds up no other.
            let end = cx.check().and_then(|()| self.consider(hub, &name)).unwrap_or_else(|stop| {
                fault.get_or_insert(stop);
                Considered::Waits(None)
            });
            if let Considered::Waits(wait) = end {
                soonest.extend(wait);
                if let Some(listener) =
                    &mut self.listener.as_mut().filter(|_| self.quiet.is_new(&name))
                {
                    listener.watch(&inbox.join(&name), RecursiveMode::Recursive);
                }
                self.waiting.insert(name);
            }
        }
        soonest.extend(self.taken.follow_up(hub, &mut self.quiet, &mut self.acceptor));
        self.quiet
            .keep_only(|folder| self.waiting.contains(folder) || self.taken.is_stirring(folder));
        fault.map_or(Ok(soonest.into_iter().min()), Err)
    }

    fn consider(&mut self, hub: &Hub, name: &str) -> Result<Considered, Stop> {
        let desk = hub.desk();
        if desk.inbox().join(name).symlink_metadata().is_err() {
            if name.contains(char::REPLACEMENT_CHARACTER) {
                let misnamed = Problem::new("its name is not Unicode", "Rename it");
                DropStatus::refused(&misnamed).write(desk, name)?;
            }
            return Ok(Considered::Gone);
        }
        let complete = match self.quiet.judge(desk, name) {
            Readiness::Complete(complete) => complete,
            Readiness::Waits { problem, complete_in } => {
                DropStatus::incoming(&problem).write(desk, name)?;
                return Ok(Considered::Waits(complete_in));
            }
            Readiness::Refused(problem) => {
                DropStatus::refused(&problem).write(desk, name)?;
                return Ok(Considered::Waits(None));
            }
        };
        match self.acceptor.accept(hub, name, &complete) {
            Ok(Some(accepted)) => {
                DropStatus::accepted(hub, &accepted, &complete).write(desk, name)?;
                self.taken.put_away(hub, name, &accepted, &complete)?;
                hub.note_progress();
                Ok(Considered::Gone)
            }
            Ok(None) => {
                let busy = Problem::new(
                    "waiting for it, or the package that it concerns, to come to rest",
                    "Nothing needs doing",
                );
                DropStatus::incoming(&busy).write(desk, name)?;
                Ok(Considered::Waits(Some(LOOK_EVERY / 4)))
            }
            Err(Stop::Invalid(problem)) => {
                DropStatus::refused(&problem).write(desk, name)?;
                self.quiet.refuse(name, problem);
                Ok(Considered::Waits(None))
            }
            Err(stop) => Err(stop),
        }
    }
}

enum Considered {
    Gone,
    /// Still in the inbox, and perhaps expected to be complete after this long.
    Waits(Option<Duration>),
}

impl Chore for Intake {
    fn name(&self) -> &'static str {
        CHORE
    }

    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop> {
        let hub = round.hub;
        if self.listener.is_none() && hub.desk().settings().file_events {
            self.listen(round);
        }
        self.acceptor.notice(hub, round.changed);
        let told = self.finish(round, cx);
        if !self.stirred.lock().is_empty() {
            if !self.waiting.is_empty() {
                cx.sleep(BREATH)?;
            }
            self.waiting.append(&mut self.stirred.lock());
            self.look = None;
        }
        let (at, pending) = match self.look.take().filter(|(at, _)| *at > Instant::now()) {
            Some(look) => look,
            None => {
                let soonest = self.scan(hub, cx).inspect_err(|_| self.listener = None)?;
                (Instant::now() + soonest.unwrap_or(LOOK_EVERY).min(LOOK_EVERY), soonest.is_some())
            }
        };
        self.look = Some((at, pending));
        told.map(|()| Next { after: at.saturating_duration_since(Instant::now()), pending })
    }

    /// Brings the status files of the packages that have changed up to date.
    fn finish(&mut self, round: &Round<'_>, _cx: &Cx) -> Result<(), Stop> {
        Ok(round.changed.iter().try_for_each(|id| status::refresh(round.hub, id))?)
    }
}

/// The names in the inbox that are drops.
fn drops(desk: &Desk) -> io::Result<BTreeSet<String>> {
    let mut drops = BTreeSet::new();
    for entry in fs::read_dir(desk.inbox()).doing("read", &desk.inbox())? {
        drops.extend(
            Some(entry?.file_name().to_string_lossy().into_owned()).filter(|name| is_drop(name)),
        );
    }
    Ok(drops)
}

/// Fails if the desk has had an inbox, and that is not there now.
pub fn require_inbox(desk: &Desk) -> Result<(), Problem> {
    let inbox = desk.inbox();
    if desk.is_new() && !inbox.is_symlink() {
        return Ok(());
    }
    inbox.metadata().doing("read", &inbox).map(drop).map_err(inbox_is_gone)
}

fn inbox_is_gone(error: io::Error) -> Problem {
    Problem::new(
        error.to_string(),
        "Put the folder back, or mount it again. `henshubu init` makes a new one",
    )
}

/// Whether the desk looks at something of this name in the inbox.
pub fn is_drop(name: &str) -> bool {
    !name.ends_with(status::SUFFIX) && !name.starts_with('.') && names::role(name) != Role::Litter
}
