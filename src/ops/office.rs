//! Holding the desk's lock, and running the engine under it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::wiring;
use crate::clock::Clock;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::{Held, Holder, Lock};
use crate::desk::settings::Settings;
use crate::engine::heartbeat::Heartbeat;
use crate::engine::{self, Hub, Mode};
use crate::files::Stamp;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::targets::LocalBlog;

/// The name of the desk's own lock.
pub const LOCK: &str = "desk";
/// The purpose of a holder that only carries out a command, and is worth waiting for.
pub const STEERING: &str = "steer";

/// The name under which broken settings are reported.
const SETTINGS: &str = "settings";
/// A settings file that has just changed may still be half written.
const SETTINGS_REST: Duration = Duration::from_secs(1);

/// Whatever serves `listen`. It is asked again whenever the settings change.
pub trait Host {
    /// Serves this desk from now on, and says where its local blog is.
    fn serve(&mut self, desk: &Desk) -> Result<LocalBlog, Problem>;
}

/// The right to write to a desk. One process has it at a time.
pub struct Office {
    desk: Desk,
    _lock: Held,
}

/// Whoever has the office instead.
#[derive(Debug, Clone)]
pub struct Occupant {
    /// The process, if it said.
    pub holder: Option<Holder>,
    /// Whether it has stopped giving signs of life.
    pub is_stuck: bool,
}

impl Occupant {
    /// The process that has the desk's lock, if one has.
    pub fn of(desk: &Desk) -> Option<Self> {
        let holder = Lock::new(desk, LOCK).holder()?;
        let beat = Heartbeat::read(desk).map(|beat| beat.at).max(Some(holder.since))?;
        Some(Self {
            is_stuck: Heartbeat::is_stale(beat, Clock::system().now()),
            holder: Some(holder),
        })
    }
}

impl std::fmt::Display for Occupant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let who = self.holder.as_ref().map_or_else(|| "another process".into(), Holder::to_string);
        if self.is_stuck {
            write!(
                f,
                "{who} holds this desk, but its heartbeat is stale. End that process and start the desk again"
            )
        } else {
            write!(f, "{who} is already running this desk")
        }
    }
}

impl Office {
    /// Takes the desk's lock for `purpose`, or says who has it.
    pub fn enter(desk: &Desk, purpose: &str) -> Result<Result<Self, Occupant>, Stop> {
        let (lock, cx) = (Lock::new(desk, LOCK), Cx::standalone(Duration::from_secs(30)));
        let mut unsigned_looks = 0;
        loop {
            if let Some(_lock) = lock.try_take(purpose)? {
                desk.create_folders()?;
                // What another holder wrote since this process last read the index is on disk only.
                return Ok(Ok(Self { desk: desk.with_index_unread(), _lock }));
            }
            let occupant = Occupant::of(desk);
            // A holder signs the lock just after taking it.
            unsigned_looks += usize::from(occupant.is_none());
            let is_brief = occupant
                .as_ref()
                .and_then(|occupant| occupant.holder.as_ref())
                .map_or(unsigned_looks < 10, |holder| holder.purpose == STEERING);
            if !is_brief || cx.sleep(Duration::from_millis(20)).is_err() {
                return Ok(Err(occupant.unwrap_or(Occupant { holder: None, is_stuck: false })));
            }
        }
    }

    /// The desk, under the settings now in force.
    pub fn desk(&self) -> &Desk {
        &self.desk
    }

    /// Obeys the commands that people have written, and brings the audit log up to date.
    pub fn settle(&self) -> Result<(), Stop> {
        let hub = Arc::new(Hub::new(
            self.desk.clone(),
            wiring::workflows_at_rest(&self.desk),
            Clock::system(),
        ));
        Ok(engine::run(&hub, wiring::chores(&self.desk), Mode::Settle, &mut |_| true)?)
    }

    /// Runs the engine until `mode` is satisfied or `should_stop` says so. Changed settings take
    /// effect on the way; broken ones leave the old in force, and are reported.
    pub fn work(
        &mut self,
        mode: Mode,
        host: &mut dyn Host,
        should_stop: &mut dyn FnMut(&Hub) -> bool,
    ) -> Result<(), Stop> {
        let mut settings = SettingsFile::new(&self.desk);
        let mut local = host.serve(&self.desk)?;
        loop {
            let hub = Arc::new(Hub::new(
                self.desk.clone(),
                wiring::workflows(&self.desk, local),
                Clock::system(),
            ));
            hub.report(SETTINGS, self.desk.settings_fault().map(superseded));
            if let Err(error) = self.desk.keep_settings() {
                tracing::warn!("{error}");
            }
            let mut successor = None;
            engine::run(&hub, wiring::chores(&self.desk), mode, &mut |hub| {
                if settings.has_changed(hub.desk()) {
                    let reopened =
                        hub.desk().reopened().and_then(|desk| Ok((host.serve(&desk)?, desk)));
                    hub.report(SETTINGS, reopened.as_ref().err().map(superseded));
                    successor = reopened.ok();
                }
                successor.is_some() || should_stop(hub)
            })?;
            let Some(successor) = successor else { return Ok(()) };
            (local, self.desk) = successor;
            tracing::info!("the changed settings are in force");
        }
    }
}

/// What the owner is told about broken settings.
pub fn superseded(fault: &Problem) -> String {
    format!("the old settings stay in force, because of {fault}")
}

struct SettingsFile {
    read: Stamp,
    seen: (Stamp, Instant),
}

impl SettingsFile {
    fn new(desk: &Desk) -> Self {
        let read = Settings::stamp(desk.root());
        Self { read, seen: (read, Instant::now()) }
    }

    /// True once for each change, when it has come to rest.
    fn has_changed(&mut self, desk: &Desk) -> bool {
        let now = Settings::stamp(desk.root());
        if now != self.seen.0 {
            self.seen = (now, Instant::now());
        }
        self.seen.1.elapsed() >= SETTINGS_REST && std::mem::replace(&mut self.read, now) != now
    }
}
