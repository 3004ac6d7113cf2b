//! What went wrong, where, and what to do about it.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// A fault as its reader needs it: the place, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// The file at fault, relative to its package where it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in that file, counted from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What happened, with no full stop.
    pub what: String,
    /// What to do, as a sentence with no full stop, since it often ends in something to copy.
    pub remedy: String,
}

impl Problem {
    /// A problem with no place yet.
    pub fn new(what: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { file: None, line: None, what: what.into(), remedy: remedy.into() }
    }

    /// Names the file at fault.
    #[must_use]
    pub fn in_file(self, file: impl AsRef<Path>) -> Self {
        Self { file: Some(file.as_ref().display().to_string()), ..self }
    }

    /// Names the line at fault.
    #[must_use]
    pub fn at_line(self, line: impl Into<Option<usize>>) -> Self {
        Self { line: line.into(), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        write!(f, "{}. {}", self.what.trim_end_matches('.'), self.remedy)
    }
}

impl std::error::Error for Problem {}

/// Several problems as one text, a line each.
pub fn list<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> String {
    problems.into_iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}
