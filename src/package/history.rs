//! `history.jsonl`: every step, error, retry and command, with its time. The audit log's commit
//! messages are made from it, so a crash between the two loses no account of anything.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::state::State;
use crate::files::{Doing, optional};
use crate::{durable, record};

/// The file's name.
pub const FILE: &str = "history.jsonl";

/// Who acts when no author or person does.
pub const DESK: &str = "desk";

/// One thing that happened.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// The format of this line.
    pub format: u32,
    /// When.
    pub at: Timestamp,
    /// Who did it: `desk`, an author or a person.
    pub by: String,
    /// The state that it led to, if it changed the state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// What happened, and why. Where someone other than the desk did it, it reads on from their name.
    pub what: String,
}

impl Event {
    /// An event that changes no state.
    pub fn new(at: Timestamp, by: impl Into<String>, what: impl Into<String>) -> Self {
        Self { format: record::FORMAT, at, by: by.into(), state: None, what: what.into() }
    }
}

impl std::fmt::Display for Event {
    /// One line, without the time.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let what = crate::text::one_line(&self.what);
        let account = if self.by == DESK { what } else { format!("{} {what}", self.by) };
        match self.state {
            Some(state) if account.is_empty() => write!(f, "→ {state}"),
            Some(state) => write!(f, "{account} → {state}"),
            None => f.write_str(&account),
        }
    }
}

/// The events in some lines of the file. A line that a crash cut short is passed over.
pub fn parse(lines: &[u8]) -> Vec<Event> {
    lines
        .split(|&byte| byte == b'\n')
        .filter_map(|line| serde_json::from_slice(line).ok())
        .collect()
}

/// The history of the package in `folder`, oldest first.
pub fn read(folder: &Path) -> io::Result<Vec<Event>> {
    let path = folder.join(FILE);
    Ok(parse(&optional(fs::read(&path)).doing("read", &path)?.unwrap_or_default()))
}

/// Adds events to the history of the package in `folder`.
pub fn append(folder: &Path, events: &[Event]) -> io::Result<()> {
    let path = folder.join(FILE);
    let mut lines = if ends_mid_line(&path).unwrap_or(false) { vec![b'\n'] } else { Vec::new() };
    for event in events {
        serde_json::to_writer(&mut lines, event)?;
        lines.push(b'\n');
    }
    durable::append(&path, &lines)
}

fn ends_mid_line(path: &Path) -> io::Result<bool> {
    let (file, mut last) = (File::open(path)?, [0]);
    file.read_exact_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
    Ok(last != *b"\n")
}
