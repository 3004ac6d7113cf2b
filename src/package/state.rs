//! The words that `state` can hold: the desk's states, and people's commands.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text;

macro_rules! states {
    ($($(#[$doc:meta])* $variant:ident = $word:literal,)+) => {
        /// Where a package stands. Stages compare in the order in which they are passed.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
        pub enum State {
            $($(#[$doc])* #[serde(rename = $word)] $variant,)+
        }

        impl State {
            /// Every state, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word for it.
            pub fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }
    };
}

states! {
    /// A drop that is not complete yet. No package has this state.
    Incoming = "incoming",
    /// Accepted.
    #[default]
    Received = "received",
    /// Being read and checked.
    Preparing = "preparing",
    /// A client's message is being screened.
    Screening = "screening",
    /// The language model is filling in what is missing.
    Writing = "writing",
    /// A reply is being drafted.
    Drafting = "drafting",
    /// Its pictures are being made.
    Illustrating = "illustrating",
    /// Finished, and waiting for its time.
    Ready = "ready",
    /// On its way to the blog.
    BlogPublishing = "blog_publishing",
    /// Live and readable on the blog.
    BlogPublished = "blog_published",
    /// On its way to note.
    NotePublishing = "note_publishing",
    /// Live and readable on note.
    NotePublished = "note_published",
    /// On its way to Substack.
    SubstackPublishing = "substack_publishing",
    /// Live and readable on Substack.
    SubstackPublished = "substack_published",
    /// A reply is being sent.
    Sending = "sending",
    /// Nothing is left to do.
    Done = "done",
    /// A message that gets no reply.
    Skipped = "skipped",
    /// The package is wrong, or an outage lasted too long.
    Failed = "failed",
    /// A person has to decide or mend something.
    NeedsReview = "needs_review",
    /// Stopped by a person, or marked as a draft.
    Held = "held",
    /// Taken back.
    Withdrawn = "withdrawn",
}

impl State {
    /// The state that a word names, in any letter case and with hyphens or spaces for `_`.
    pub fn named(word: &str) -> Option<Self> {
        let word = normalise(word);
        Self::ALL.iter().copied().find(|state| state.word() == word)
    }

    /// Whether a package stays in this state until something outside changes.
    pub fn is_at_rest(self) -> bool {
        self >= Self::Done
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// What a person asks for by writing a word in `state`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Command {
    /// Take the files as they are now, and go on.
    Retry,
    /// Accept the findings that `problem` showed.
    Approve,
    /// Stop before the next outside effect.
    Hold,
    /// Take the article back.
    Withdraw,
    /// Go back to a stage, or on from where it stopped if that stage is still ahead.
    GoTo(State),
    /// A state that only the desk can reach, such as `done`.
    Unreachable(State),
    /// Any other word. It holds the package, since it may well mean "stop".
    Unknown(String),
}

impl Command {
    /// The command that a word stands for.
    pub fn named(word: &str) -> Self {
        match (normalise(word).as_str(), State::named(word)) {
            ("retry", _) => Self::Retry,
            ("approved" | "approve", _) => Self::Approve,
            ("held" | "hold", _) => Self::Hold,
            ("withdrawn" | "withdraw", _) => Self::Withdraw,
            (_, Some(state)) if state.is_at_rest() || state == State::Incoming => {
                Self::Unreachable(state)
            }
            (_, Some(state)) => Self::GoTo(state),
            (_, None) => Self::Unknown(text::shorten(&text::one_line(word), 40)),
        }
    }

    /// The word that a person would write for it.
    pub fn word(&self) -> &str {
        match self {
            Self::Retry => "retry",
            Self::Approve => "approved",
            Self::Hold => "held",
            Self::Withdraw => "withdrawn",
            Self::GoTo(state) | Self::Unreachable(state) => state.word(),
            Self::Unknown(word) => word,
        }
    }
}

fn normalise(word: &str) -> String {
    text::fold(word).trim().replace(['-', ' '], "_")
}
