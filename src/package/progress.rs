//! `progress.json`: what the desk has done with a package, kept where no editor's buffer reaches.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::edits::Seen;
use super::identity::Identity;
use super::state::State;
use crate::hash::Digest;
use crate::stop::Approvals;
use crate::target::Target;
use crate::yaml::values::When;

/// The file's name.
pub const FILE: &str = "progress.json";

/// Which workflow a package follows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An article to publish.
    #[default]
    Article,
    /// An answer to a client's message.
    Reply,
}

/// The desk's record of a package.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// The package's id. A folder of another name holds a stray copy.
    pub id: String,
    /// Which workflow it follows.
    pub kind: Kind,
    /// Its title, for lists.
    pub title: String,
    /// Who dropped it.
    pub author: Option<String>,
    /// When it was accepted.
    pub created: Timestamp,
    /// The last state that the desk wrote.
    pub state: State,
    /// When it entered that state.
    pub updated: Timestamp,
    /// The number in the last `rev` that the desk wrote.
    pub writes: u64,
    /// The hash of a manifest whose command has been carried out but not yet overwritten.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub obeyed: Option<Digest>,
    /// Which way it is going.
    pub course: Course,
    /// Why it is held, if it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
    /// A remark that `problem` shows until the next command, such as that one was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
    /// The steps that are finished.
    pub done: BTreeSet<String>,
    /// The steps that have stopped short, and why.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub halts: BTreeMap<String, Halt>,
    /// The findings that a person has accepted.
    #[serde(default, skip_serializing_if = "Approvals::is_empty")]
    pub approvals: Approvals,
    /// Where it can be read.
    pub urls: BTreeMap<String, String>,
    /// The author's files as last seen, so that an edit is noticed.
    pub files: Seen,
    /// Whether a person has edited those files in the package.
    pub edited: bool,
    /// What only an article has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub article: Option<Article>,
}

/// Which way a package is going.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Course {
    /// Towards `done`.
    #[default]
    Forward,
    /// Off its targets.
    Withdraw,
    /// Nowhere, for this reason.
    Skip(String),
}

/// Why a package is held.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hold {
    /// A person said so.
    Person,
    /// Its drop said so.
    Drop,
    /// Its sender is writing on into the drop that it was made from.
    Awaiting,
    /// Its files are being replaced by those of a drop, and may be half old and half new.
    Replacing,
    /// For this reason.
    Because(String),
}

impl Hold {
    /// Whether it ends when a sender's files have been taken.
    pub fn is_for_sender(&self) -> bool {
        matches!(self, Self::Awaiting | Self::Replacing)
    }

    /// What `problem` says about it.
    pub fn explanation(&self) -> Option<&str> {
        match self {
            Self::Person => None,
            Self::Drop => {
                Some("its drop asked for it to be held. Write `state: retry` to publish it")
            }
            Self::Awaiting | Self::Replacing => Some(
                "its sender is still writing. It goes on when the drop is complete, unless you write `state: hold`",
            ),
            Self::Because(why) => Some(why),
        }
    }
}

/// A step that has stopped short.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Halt {
    /// What sort of stop it was.
    pub kind: HaltKind,
    /// What happened and what to do.
    pub problem: String,
    /// When it last stopped.
    pub at: Timestamp,
    /// How often in a row it has.
    pub attempts: u32,
    /// For how many milliseconds it has been tried, not counting time that the desk was away.
    pub tried_ms: u64,
    /// When the desk tries again, if it does so by itself.
    pub retry_at: Option<Timestamp>,
    /// Whether `problem` has shown this to a person, without which it cannot be approved.
    pub shown: bool,
    /// What `approved` would accept.
    #[serde(default, skip_serializing_if = "Approvals::is_empty")]
    pub accepts: Approvals,
}

/// The sorts of halt, from the mildest to the gravest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HaltKind {
    /// Waiting for a known time.
    Scheduled,
    /// Waiting for a lock that another program holds.
    Busy,
    /// Waiting for something that concerns this package alone.
    Waiting,
    /// Waiting for a service to come back.
    Outage,
    /// Marked as a draft.
    Private,
    /// Waiting for the owner to log in or to pass a challenge.
    Login,
    /// Waiting for a person to do something by hand.
    Handover,
    /// Waiting for approval.
    Review,
    /// The package is wrong, or the desk has given up.
    Failed,
    /// The outcome of an outside effect cannot be established.
    Unknown,
}

impl HaltKind {
    /// Whether a person has to do something.
    pub fn needs_attention(self) -> bool {
        self > Self::Private
    }

    /// Whether the desk gives up on it in the end.
    pub fn gives_up(self) -> bool {
        matches!(self, Self::Waiting | Self::Outage)
    }

    /// Whether the desk tries again without a command.
    pub fn resumes(self) -> bool {
        self < Self::Private || matches!(self, Self::Login | Self::Handover)
    }
}

/// What the desk has fixed about an article, so that later changes cannot move it by accident.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Article {
    /// What tells it from its look-alikes.
    pub identity: Identity,
    /// Names the article wherever it is published. It comes from the first accepted inputs, not the
    /// id, so that a desk restored from backup cannot mistake a newer post for its own.
    pub owner: String,
    /// The `slug` key that the identity's slug was made from.
    pub asked_slug: Option<String>,
    /// The date of the first release, which stands in for a missing `date`.
    pub first_released: Option<When>,
    /// The targets that were configured on acceptance, which stand in for a missing `targets`.
    pub default_targets: Vec<Target>,
    /// The targets of the revision in hand.
    pub targets: Vec<Target>,
    /// The repository or account of each target, as of its first use.
    pub destinations: BTreeMap<Target, String>,
    /// The names of the drops whose status files speak of this package.
    pub drops: BTreeSet<String>,
    /// The inputs that a drop has asked to be held. Each is obeyed once, so that a transfer that is
    /// run again does not hold what the owner has let go.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub held_inputs: BTreeSet<Digest>,
    /// What intake wants a person to look at before anything else happens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doubt: Option<crate::problem::Problem>,
    /// Whether the revision in hand has pictures to fetch.
    pub needs_fetching: bool,
    /// Whether the revision in hand needs the language model.
    pub needs_writing: bool,
    /// The checkpoint that its pictures need, if they need a GPU.
    pub checkpoint: Option<String>,
    /// When it may go out.
    pub publish_at: Option<Timestamp>,
    /// The hash of the released revision.
    pub released: Option<Digest>,
    /// The hash of the author's keys and files that it was made from.
    pub released_inputs: Option<Digest>,
}
