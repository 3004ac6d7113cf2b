//! The engine's sign of life, by which other processes tell a busy desk from a stuck one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Pause, Trouble};
use crate::desk::Desk;
use crate::{clock, record};

/// How often a running engine beats.
pub const EVERY: Duration = Duration::from_secs(10);
/// The age at which a beat means that the engine is stuck.
const STALE: Duration = Duration::from_mins(1);

/// How the engine was doing at its last beat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Heartbeat {
    /// When that was.
    pub at: Timestamp,
    /// The services and resources that were paused.
    pub pauses: BTreeMap<String, Pause>,
    /// What its chores kept failing at.
    pub troubles: BTreeMap<String, Trouble>,
}

impl Heartbeat {
    /// The desk's last beat, if it has had one.
    pub fn read(desk: &Desk) -> Option<Self> {
        record::read(&path(desk)).ok().flatten()
    }

    /// Whether an engine that last beat at `last` should have beaten again by `now`.
    pub fn is_stale(last: Timestamp, now: Timestamp) -> bool {
        clock::between(last, now) > STALE
    }

    /// Not flushed: after a crash there is nothing to vouch for.
    pub(super) fn write(&self, desk: &Desk) -> io::Result<()> {
        let staged = path(desk).with_extension("new");
        fs::create_dir_all(desk.state())?;
        fs::write(&staged, record::encode(self))?;
        fs::rename(staged, path(desk))
    }
}

fn path(desk: &Desk) -> PathBuf {
    desk.state().join("heartbeat.json")
}
