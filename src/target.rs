//! The places where an article is published.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A place where an article is published, in the order of publication.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// The git-deployed blog.
    Blog,
    /// note.com.
    Note,
    /// Substack.
    Substack,
}

impl Target {
    /// Every target, in the order of publication.
    pub const ALL: [Self; 3] = [Self::Blog, Self::Note, Self::Substack];

    /// The word for it in manifests, file names and locks.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blog => "blog",
            Self::Note => "note",
            Self::Substack => "substack",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let folded = crate::text::fold(word.trim());
        Self::ALL.into_iter().find(|target| target.name() == folded).ok_or_else(|| {
            format!("unknown target `{word}`, expected one of `blog`, `note`, `substack`")
        })
    }
}
