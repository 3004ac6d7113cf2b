//! How long each drop has been unchanged, and the last verdict on it while it stays so.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::readiness::{self, Readiness};
use crate::clock::{self, Clock};
use crate::desk::Desk;
use crate::files::Stamp;
use crate::package::listing::Listing;
use crate::package::names::{self, Role};
use crate::problem::Problem;
use crate::record;

/// How long a verdict on an unchanged folder is kept. It may rest on a read error that has passed.
const VERDICT_STANDS: Duration = Duration::from_mins(10);

/// Watches folders by their paths within the inbox.
pub struct Quiet {
    file: PathBuf,
    /// What earlier runs saw, so that runs shorter than `settle` still get a drop taken.
    remembered: Remembered,
    seen: HashMap<String, Sighting>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Remembered {
    since: BTreeMap<String, (Stamp, Timestamp)>,
}

struct Sighting {
    stamp: Stamp,
    since: Timestamp,
    /// Within one run the wait is measured on a clock that cannot jump.
    settles_at: Instant,
    /// A verdict that waiting will not overturn, and when it was reached.
    verdict: Option<(Readiness, Instant)>,
    looks: u32,
}

impl Quiet {
    pub fn load(desk: &Desk) -> Self {
        let file = desk.cache().join("incoming.json");
        Self {
            remembered: record::read(&file).ok().flatten().unwrap_or_default(),
            file,
            seen: HashMap::new(),
        }
    }

    /// Lists the drop `name` and judges it.
    pub fn judge(&mut self, desk: &Desk, name: &str) -> Readiness {
        let folder = desk.inbox().join(name);
        if !folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
            let remedy = "Put it in a folder as article.md, beside a manifest.yaml, or use `henshubu submit`";
            return Readiness::Refused(
                Problem::new("a drop must be a folder, not a file or a link", remedy).in_file(name),
            );
        }
        if names::role(name) == Role::InTransit {
            let problem = Problem::new(
                "its name says that it is still being sent",
                "Rename it when it is complete",
            );
            return Readiness::Waits { problem, complete_in: None };
        }
        let listing = match Listing::scan(&folder) {
            Ok(listing) => listing,
            Err(problem) => return Readiness::Refused(problem),
        };
        let sighting = self.sight(name, listing.stamp, desk.settings().settle.0);
        if let Some((verdict, reached)) = &sighting.verdict
            && reached.elapsed() < VERDICT_STANDS
        {
            return verdict.clone();
        }
        let verdict = readiness::judge(
            listing,
            sighting.settles_at.saturating_duration_since(Instant::now()),
        );
        if matches!(verdict, Readiness::Refused(_) | Readiness::Waits { complete_in: None, .. }) {
            sighting.verdict = Some((verdict.clone(), Instant::now()));
        }
        verdict
    }

    /// Has the drop `name` count as refused until it changes or is judged anew.
    pub fn refuse(&mut self, name: &str, problem: Problem) {
        if let Some(sighting) = self.seen.get_mut(name) {
            sighting.verdict = Some((Readiness::Refused(problem), Instant::now()));
        }
    }

    /// Whether the drop `name` has been looked at just once.
    pub fn is_new(&self, name: &str) -> bool {
        self.seen.get(name).is_some_and(|sighting| sighting.looks == 1)
    }

    /// Forgets the folders that fail a test, and remembers the others for the next run.
    pub fn keep_only(&mut self, keep: impl Fn(&str) -> bool) {
        self.seen.retain(|name, _| keep(name));
        let now = Remembered {
            since: self
                .seen
                .iter()
                .map(|(name, seen)| (name.clone(), (seen.stamp, seen.since)))
                .collect(),
        };
        if now != self.remembered {
            // If this is lost, the wait only begins again.
            let _ = fs::write(&self.file, record::encode(&now));
            self.remembered = now;
        }
    }

    fn sight(&mut self, name: &str, stamp: Stamp, settle: Duration) -> &mut Sighting {
        let now = Clock::system().now();
        let since = self
            .remembered
            .since
            .get(name)
            .filter(|(then, _)| *then == stamp)
            .map_or(now, |(_, since)| *since);
        let settles_at = Instant::now() + settle.saturating_sub(clock::between(since, now));
        let fresh = |looks| Sighting { stamp, since, settles_at, verdict: None, looks };
        let sighting = self.seen.entry(name.to_owned()).or_insert_with(|| fresh(0));
        if sighting.stamp != stamp {
            *sighting = fresh(sighting.looks);
        }
        sighting.looks = sighting.looks.saturating_add(1);
        sighting
    }
}
