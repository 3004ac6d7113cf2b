//! The `rev` key, by which a save from a stale editor buffer is recognised.

use std::fmt;

use crate::hash::Digest;
use crate::package::state::State;

/// The count of the desk's writes, and a check on the state that was written with it. The check
/// shows whether a person changed `state`, even in a manifest from long ago.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rev {
    /// Which write this was.
    pub number: u64,
    check: String,
}

impl Rev {
    /// The `rev` of the `number`th write to the package `id`.
    pub fn new(id: &str, number: u64, state: State) -> Self {
        Self { number, check: Digest::of_json(&(id, number, state)).short(6) }
    }

    /// Reads `7-3fa9c1`.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, check) = text.trim().split_once('-')?;
        Some(Self { number: number.parse::<u32>().ok()?.into(), check: check.to_ascii_lowercase() })
    }

    /// Whether the desk wrote this `rev` together with `state`.
    pub fn was_written_with(&self, id: &str, state: State) -> bool {
        *self == Self::new(id, self.number, state)
    }
}

impl fmt::Display for Rev {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.number, self.check)
    }
}
