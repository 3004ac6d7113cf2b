//! Why a step ended without finishing. The engine turns each reason into a state and a wait.

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::problem::{self, Problem};

/// Why a step stopped.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// The service is down or throttling. All its work backs off, and fails after `give_up`.
    #[error("{reason}")]
    Outage {
        /// What the service, or the way to it, said.
        reason: String,
        /// The least wait that the service asked for.
        retry_after: Option<Duration>,
    },
    /// Not yet, for this package alone, as when a deploy is not live. Fails after `give_up`.
    #[error("{0}")]
    Later(String),
    /// A wait with a known end, such as the spacing of posts. It never fails.
    #[error("{reason}")]
    Until {
        /// What is waited for.
        reason: String,
        /// When to go on.
        at: Timestamp,
    },
    /// The package is wrong, or the service refused it for good.
    #[error("{0}")]
    Invalid(Problem),
    /// Something that a person may accept with `approved`. Made by [`Approvals::require`].
    #[error("{}", problem::list(&.0.findings))]
    Review(Review),
    /// The author marked the text as private. It counts as `held` until approved.
    #[error("{}", problem::list(&.0.findings))]
    Private(Review),
    /// An outside effect may or may not have happened. Only `adopt` settles it.
    #[error("{0}")]
    Unknown(Problem),
    /// A login has expired or a challenge is shown. All the service's work waits, and resumes by
    /// itself once that is mended.
    #[error("{0}")]
    Login(Problem),
    /// A person has been asked to finish this step by hand. The desk keeps looking.
    #[error("{0}")]
    Handover(Problem),
    /// The desk is shutting down, or a person has steered the package meanwhile.
    #[error("interrupted")]
    Cancelled,
}

impl Stop {
    /// An outage with no wait of the service's choosing.
    pub fn outage(reason: impl Into<String>) -> Self {
        Self::Outage { reason: reason.into(), retry_after: None }
    }

    /// A fault in the package.
    pub fn invalid(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::Invalid(Problem::new(what, remedy))
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem)
    }
}

/// A full disk or a vanished folder is no fault of the package, and usually passes.
impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Later(error.to_string())
    }
}

/// Findings that wait for a person.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Review {
    /// What was found.
    pub findings: Vec<Problem>,
    /// What `approved` would add to the package's approvals.
    pub accepts: Approvals,
}

/// The findings that a person has accepted, each bound to the revision that it was found in.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Approvals(BTreeSet<Digest>);

impl Approvals {
    /// Those of `findings` that nobody has accepted for the revision `scope`, if there are any.
    pub fn outstanding(&self, scope: Digest, findings: Vec<Problem>) -> Option<Review> {
        let (keys, findings): (BTreeSet<_>, Vec<_>) = findings
            .into_iter()
            .map(|finding| {
                (Digest::of_json(&(scope, &finding.file, finding.line, &finding.what)), finding)
            })
            .filter(|(key, _)| !self.0.contains(key))
            .unzip();
        (!findings.is_empty()).then_some(Review { findings, accepts: Self(keys) })
    }

    /// Stops for review unless every finding has been accepted for the revision `scope`.
    /// A finding is known by its place and its `what`, which must not vary from run to run.
    pub fn require(&self, scope: Digest, findings: Vec<Problem>) -> Result<(), Stop> {
        self.outstanding(scope, findings).map_or(Ok(()), |review| Err(Stop::Review(review)))
    }

    /// Takes over the approvals in `other`.
    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Whether nothing has been accepted.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_approval_covers_one_finding_in_one_revision() {
        let (first, second) = (Digest::of("first"), Digest::of("second"));
        let finding = |what| vec![Problem::new(what, "Remove it")];
        let approvals = Approvals::default().outstanding(first, finding("a key")).unwrap().accepts;

        assert_eq!(approvals.require(first, finding("a key")), Ok(()));
        assert!(approvals.require(first, finding("a preamble")).is_err());
        assert!(approvals.require(second, finding("a key")).is_err());
    }
}
