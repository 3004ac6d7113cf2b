//! The chore that writes the audit log, off the workers' path. Changes that come close together
//! share a commit.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::{Chore, Hub, Next, Round};
use crate::cx::Cx;
use crate::desk::audit::Audit;
use crate::problem::Problem;
use crate::stop::Stop;

/// How long changes are gathered for one commit.
const GATHERING: Duration = Duration::from_millis(500);
/// How long after the last commit the desk counts as idle.
const QUIET: Duration = Duration::from_secs(1);
/// How often upkeep is done on a desk that is always idle, or never.
const UPKEEP_EVERY: Duration = Duration::from_secs(600);

pub struct Auditor {
    audit: Option<Audit>,
    changed: BTreeSet<String>,
    commit_at: Option<Instant>,
    upkeep_at: Instant,
    upkept: Instant,
    backed_up: bool,
}

impl Auditor {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            audit: None,
            changed: BTreeSet::new(),
            commit_at: None,
            upkeep_at: now + QUIET,
            upkept: now,
            backed_up: false,
        }
    }

    /// After a failure the repository is opened afresh, in case a person has replaced it.
    fn with_audit<T>(
        &mut self,
        hub: &Hub,
        work: impl FnOnce(&mut Audit) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let kept = self.audit.take().filter(|_| hub.desk().packages().join(".git").exists());
        let mut audit = kept.map_or_else(|| Audit::open(hub.desk()).map_err(Problem::from), Ok)?;
        let value = work(&mut audit)?;
        self.audit = Some(audit);
        Ok(value)
    }

    fn commit(&mut self, hub: &Hub) -> Result<(), Stop> {
        let changed = self.changed.clone();
        self.backed_up &= !self.with_audit(hub, |audit| {
            Ok(audit.commit(&changed, hub.now()).map_err(Problem::from)?)
        })?;
        self.changed.clear();
        self.commit_at = None;
        Ok(())
    }

    fn upkeep(&mut self, hub: &Hub, cx: &Cx) -> Result<(), Stop> {
        self.commit(hub)?;
        self.changed = self.with_audit(hub, |audit| audit.uncommitted(cx))?;
        if !self.changed.is_empty() {
            for id in self.changed.iter().filter(|id| hub.desk().index().get(id).is_some()) {
                hub.take_up(id);
            }
            self.commit(hub)?;
            self.with_audit(hub, |audit| audit.uncommitted(cx))?;
        }
        self.with_audit(hub, |audit| audit.pack(cx))?;
        if let Some(remote) =
            hub.desk().settings().audit.backup.as_deref().filter(|_| !self.backed_up)
        {
            // A backup that is out of reach must not hold up the log itself.
            let pushed = self.with_audit(hub, |audit| {
                audit.back_up(remote, &cx.within(Duration::from_secs(300)))
            });
            self.backed_up = pushed.is_ok();
            hub.report(
                "audit backup",
                pushed.err().filter(|stop| *stop != Stop::Cancelled).map(|stop| stop.to_string()),
            );
        }
        (self.upkept, self.upkeep_at) = (Instant::now(), Instant::now() + UPKEEP_EVERY);
        Ok(())
    }
}

impl Chore for Auditor {
    fn name(&self) -> &'static str {
        "audit log"
    }

    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop> {
        let now = Instant::now();
        if !round.changed.is_empty() {
            self.changed.extend(round.changed.iter().cloned());
            self.commit_at.get_or_insert(now + GATHERING);
            self.upkeep_at = (now + GATHERING + QUIET).min(self.upkept + UPKEEP_EVERY);
        }
        if self.commit_at.is_some_and(|at| at <= now) {
            self.commit(round.hub)?;
        }
        if self.upkeep_at <= now {
            self.upkeep(round.hub, cx)?;
        }
        Ok(Next::routine(
            self.commit_at.unwrap_or(self.upkeep_at).saturating_duration_since(Instant::now()),
        ))
    }

    fn finish(&mut self, round: &Round<'_>, cx: &Cx) -> Result<(), Stop> {
        self.changed.extend(round.changed.iter().cloned());
        self.upkeep(round.hub, cx)?;
        round.hub.report(self.name(), None);
        Ok(())
    }
}
