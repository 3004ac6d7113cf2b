//! `inbox/<name>.status.json`: what became of a drop, for a sender who can see nothing else.

use std::collections::BTreeMap;
use std::io;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::accept::Accepted;
use super::readiness::Complete;
use crate::desk::{Desk, secrets};
use crate::engine::Hub;
use crate::files::read_beneath;
use crate::package::state::State;
use crate::problem::Problem;
use crate::{durable, limits, package, record};

/// How the name of a status file ends.
pub const SUFFIX: &str = ".status.json";

/// What became of a drop.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DropStatus {
    /// The package that it became or repeats.
    pub package: Option<String>,
    /// That package's state; else `incoming`, or `failed` if it was refused.
    pub state: State,
    /// What it waits for, or what is wrong.
    pub problem: Option<String>,
    /// Where it can be read.
    pub urls: BTreeMap<String, String>,
    /// Its files that were not taken, litter apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disregarded: Vec<String>,
    /// What else its sender should know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
}

/// A drop that is still in the inbox.
#[derive(Debug, Clone)]
pub struct Waiting {
    /// Its folder's name.
    pub name: String,
    /// What the desk last said about it.
    pub status: DropStatus,
    /// Since when it has said so.
    pub since: Option<Timestamp>,
}

impl DropStatus {
    pub(super) fn incoming(problem: &Problem) -> Self {
        Self {
            state: State::Incoming,
            problem: Some(secrets::redact(&problem.to_string())),
            ..Self::default()
        }
    }

    /// The status of a drop that cannot become a package.
    pub fn refused(problem: &Problem) -> Self {
        Self { state: State::Failed, ..Self::incoming(problem) }
    }

    pub(super) fn accepted(hub: &Hub, accepted: &Accepted, drop: &Complete) -> Self {
        let (disregarded, remark) = (drop.listing.disregarded.clone(), accepted.remark.clone());
        Self { disregarded, remark, ..Self::default() }.following(hub, &accepted.id)
    }

    /// The same, saying how the package `id` stands now.
    fn following(self, hub: &Hub, id: &str) -> Self {
        let entry = hub.desk().index().get(id).unwrap_or_default();
        Self {
            package: Some(id.to_owned()),
            state: entry.state,
            problem: entry.problem.clone(),
            urls: entry.urls.clone().into(),
            ..self
        }
    }

    /// The status file of the drop `name`, if it speaks of the package `id`. A name that has been
    /// used again belongs to the newer drop.
    fn about(desk: &Desk, name: &str, id: &str) -> Option<Self> {
        Self::read(desk, name).filter(|status| status.package.as_deref() == Some(id))
    }

    /// The status file of the drop `name`. Senders can write there too, so nothing may rest on it.
    pub fn read(desk: &Desk, name: &str) -> Option<Self> {
        let inbox = desk.inbox().canonicalize().ok()?;
        record::decode(&read_beneath(&inbox, format!("{name}{SUFFIX}"), limits::YAML_BYTES).ok()?)
            .ok()
    }

    pub(super) fn write(&self, desk: &Desk, name: &str) -> io::Result<()> {
        // A vanished inbox is not made anew: that would hide a share that needs mounting.
        if Self::read(desk, name).as_ref() == Some(self) || !desk.inbox().is_dir() {
            return Ok(());
        }
        if let (None, Some(problem)) = (&self.package, &self.problem) {
            tracing::info!("inbox/{name}: {problem}");
        }
        match record::write(&desk.inbox().join(format!("{name}{SUFFIX}")), self) {
            // The drop itself is sound, though its name leaves no room for the suffix.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => Ok(()),
            written => written,
        }
    }

    /// Removes the status file that an earlier drop of this name has left.
    pub fn forget(desk: &Desk, name: &str) -> io::Result<()> {
        durable::remove(&desk.inbox().join(format!("{name}{SUFFIX}")))
    }
}

/// Brings up to date the status files that speak of the package `id`.
pub(super) fn refresh(hub: &Hub, id: &str) -> io::Result<()> {
    let Ok(progress) = package::read_progress(&hub.desk().package(id)) else { return Ok(()) };
    for name in progress.article.iter().flat_map(|article| &article.drops) {
        if let Some(old) = DropStatus::about(hub.desk(), name, id) {
            old.following(hub, id).write(hub.desk(), name)?;
        }
    }
    Ok(())
}

/// Reports files that arrived after the drop `name` had become the package `id`, and were left out.
pub(super) fn add_disregarded(
    desk: &Desk,
    name: &str,
    id: &str,
    files: &[String],
) -> io::Result<()> {
    DropStatus::about(desk, name, id)
        .map_or(Ok(()), |old| DropStatus { disregarded: files.to_vec(), ..old }.write(desk, name))
}

/// The drops that are in the inbox, by name.
pub fn waiting(desk: &Desk) -> Vec<Waiting> {
    super::drops(desk).unwrap_or_default().into_iter().map(|name| describe(desk, name)).collect()
}

/// How the drop `name` stands while it is in the inbox.
pub fn describe(desk: &Desk, name: String) -> Waiting {
    let unseen = || {
        DropStatus::incoming(&Problem::new(
            "the desk has not looked at it yet",
            "A running desk does within seconds",
        ))
    };
    let status = DropStatus::read(desk, &name).filter(|status| status.package.is_none());
    let written =
        desk.inbox().join(format!("{name}{SUFFIX}")).metadata().and_then(|file| file.modified());
    let since = written.ok().filter(|_| status.is_some()).and_then(|at| at.try_into().ok());
    Waiting { name, status: status.unwrap_or_else(unseen), since }
}
