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
/// How often every file is looked at, and upkeep is done even on a desk that is never idle.
const SURVEY_EVERY: Duration = Duration::from_mins(10);
/// So many packages change at once only when the index is rebuilt, and then few really have.
const IMPLAUSIBLY_MANY: usize = 500;

pub struct Auditor {
    audit: Option<Audit>,
    changed: BTreeSet<String>,
    commit_at: Option<Instant>,
    upkeep_at: Instant,
    survey_at: Instant,
    backed_up: bool,
    has_had_a_round: bool,
}

impl Auditor {
    pub fn new() -> Self {
        let now = Instant::now();
        Self {
            audit: None,
            changed: BTreeSet::new(),
            commit_at: None,
            upkeep_at: now + QUIET,
            survey_at: now + QUIET,
            backed_up: false,
            has_had_a_round: false,
        }
    }

    /// After a failure the repository is opened afresh, in case a person has replaced it.
    fn with_audit<T>(
        &mut self,
        hub: &Hub,
        work: impl FnOnce(&mut Audit) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let kept = self.audit.take().filter(|_| hub.desk().packages().join(".git").exists());
        if kept.is_none() {
            // A new repository has none of the packages yet.
            self.survey_at = self.survey_at.min(Instant::now() + QUIET);
            self.upkeep_at = self.upkeep_at.min(self.survey_at);
        }
        let mut audit = kept.map_or_else(|| Audit::open(hub.desk()).map_err(Problem::from), Ok)?;
        let value = work(&mut audit)?;
        self.audit = Some(audit);
        Ok(value)
    }

    fn commit(&mut self, hub: &Hub, cx: &Cx) -> Result<(), Stop> {
        let mut changed = self.changed.clone();
        self.backed_up &= !self.with_audit(hub, |audit| {
            if changed.len() >= IMPLAUSIBLY_MANY {
                audit.sift(&mut changed, cx)?;
            }
            Ok(audit.commit(&changed, hub.now()).map_err(Problem::from)?)
        })?;
        self.changed.clear();
        self.commit_at = None;
        Ok(())
    }

    /// Finds the changes that nobody has reported, at a cost that grows with the desk.
    fn survey(&mut self, hub: &Hub, cx: &Cx) -> Result<(), Stop> {
        self.commit(hub, cx)?;
        self.changed = self.with_audit(hub, |audit| audit.uncommitted(cx))?;
        for id in self.changed.iter().filter(|id| hub.desk().index().get(id).is_some()) {
            hub.take_up(id);
        }
        self.survey_at = Instant::now() + SURVEY_EVERY;
        Ok(())
    }

    fn catch_up(&mut self, hub: &Hub, cx: &Cx) -> Result<(), Stop> {
        self.commit(hub, cx)?;
        self.with_audit(hub, |audit| audit.refresh_index(cx))
    }

    fn upkeep(&mut self, hub: &Hub, cx: &Cx) -> Result<(), Stop> {
        self.catch_up(hub, cx)?;
        self.with_audit(hub, |audit| audit.pack(cx))?;
        if let Some(remote) =
            hub.desk().settings().audit.backup.as_deref().filter(|_| !self.backed_up)
        {
            // A backup that is out of reach must not hold up the log itself.
            let pushed = self
                .with_audit(hub, |audit| audit.back_up(remote, &cx.within(Duration::from_mins(5))));
            self.backed_up = pushed.is_ok();
            hub.report(
                "audit backup",
                pushed.err().filter(|stop| *stop != Stop::Cancelled).map(|stop| stop.to_string()),
            );
        }
        self.upkeep_at = self.survey_at;
        Ok(())
    }
}

impl Chore for Auditor {
    fn name(&self) -> &'static str {
        "audit log"
    }

    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop> {
        self.has_had_a_round = true;
        let now = Instant::now();
        if !round.changed.is_empty() {
            self.changed.extend(round.changed.iter().cloned());
            self.commit_at.get_or_insert(now + GATHERING);
            self.upkeep_at = (now + GATHERING + QUIET).min(self.survey_at);
        }
        if self.commit_at.is_some_and(|at| at <= now) {
            self.commit(round.hub, cx)?;
        }
        if self.survey_at <= now {
            self.survey(round.hub, cx)?;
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
        if self.has_had_a_round {
            self.survey(round.hub, cx)?;
            self.upkeep(round.hub, cx)?;
        } else {
            // A command that only steers should not wait for a look at every file, or for a backup.
            self.catch_up(round.hub, cx)?;
        }
        round.hub.report(self.name(), None);
        Ok(())
    }
}
