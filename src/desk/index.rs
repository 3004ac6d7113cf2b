//! A summary of every package, so that nothing has to open them all. It is a cache: each entry
//! carries the stamp of the files that it was made from, and the whole file can be deleted.

use std::collections::BTreeMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::RwLock;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::files::Stamp;
use crate::package::identity::Identity;
use crate::package::progress::{HaltKind, Kind, Progress};
use crate::package::state::State;

/// The first line of the file. A cache with another is disregarded.
const HEADER: &str = "{\"format\":1}\n";

/// What is known of one package without opening it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// The package's id.
    pub id: String,
    /// The stamp of its files when this was made.
    pub stamp: Stamp,
    /// Which workflow it follows.
    pub kind: Kind,
    /// Its title.
    pub title: String,
    /// Who dropped it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// Its state.
    pub state: State,
    /// Why it waits or has stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The gravest reason for which a step has halted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub halt: Option<HaltKind>,
    /// Whether its manifest or progress cannot be read or written, so that it counts as held.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub broken: bool,
    /// Whether it has steps that the desk will try by itself.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub active: bool,
    /// Whether one of those needs nothing from a person.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub moving: bool,
    /// When the desk tries again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<Timestamp>,
    /// Where it can be read.
    pub urls: Urls,
    /// When it was accepted.
    pub created: Timestamp,
    /// When it entered its state.
    pub updated: Timestamp,
    /// What tells an article from its look-alikes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    /// The remote things that its receipts claim, as `<receipt>:<remote id>`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<String>,
}

impl From<&Progress> for Entry {
    /// As much as the progress alone tells.
    fn from(progress: &Progress) -> Self {
        Self {
            id: progress.id.clone(),
            kind: progress.kind,
            title: progress.title.clone(),
            author: progress.author.clone(),
            state: progress.state,
            urls: progress.urls.clone().into(),
            created: progress.created,
            updated: progress.updated,
            identity: progress.article.as_ref().map(|article| article.identity.clone()),
            ..Self::default()
        }
    }
}

impl Entry {
    /// Whether a person has to do something.
    pub fn needs_attention(&self) -> bool {
        self.broken || self.halt.is_some_and(HaltKind::needs_attention)
    }
}

/// A package's addresses by target. As a map they would take more memory than the rest of its entry.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, String>", into = "BTreeMap<String, String>")]
pub struct Urls(Box<[(String, String)]>);

impl From<BTreeMap<String, String>> for Urls {
    fn from(map: BTreeMap<String, String>) -> Self {
        Self(map.into_iter().collect())
    }
}

impl From<Urls> for BTreeMap<String, String> {
    fn from(urls: Urls) -> Self {
        urls.0.into_iter().collect()
    }
}

/// The entries, in memory and as a file in which a later line replaces an earlier one.
#[derive(Debug)]
pub struct Index {
    path: PathBuf,
    inner: RwLock<Inner>,
}

#[derive(Debug, Default)]
struct Inner {
    entries: BTreeMap<String, Arc<Entry>>,
    /// Lines in the file, or `None` if it has to be written afresh.
    lines: Option<usize>,
    version: u64,
}

impl Index {
    pub(super) fn load(path: PathBuf) -> Self {
        let mut inner = Inner::default();
        if let Some(text) = fs::read_to_string(&path).unwrap_or_default().strip_prefix(HEADER) {
            // A clone has none of the spare capacity that parsing leaves in each list.
            let parse = |line| serde_json::from_str::<Entry>(line).as_ref().ok().cloned();
            let lines: Vec<_> = text.par_lines().map(|line| parse(line).map(Arc::new)).collect();
            inner.lines = lines.iter().all(Option::is_some).then_some(lines.len());
            inner
                .entries
                .extend(lines.into_iter().flatten().map(|entry| (entry.id.clone(), entry)));
        }
        Self { path, inner: inner.into() }
    }

    /// The entry of the package `id`.
    pub fn get(&self, id: &str) -> Option<Arc<Entry>> {
        self.inner.read().entries.get(id).cloned()
    }

    /// Every entry, by id.
    pub fn all(&self) -> Vec<Arc<Entry>> {
        self.filter(|_| true)
    }

    /// The entries that pass a test, by id.
    pub fn filter(&self, test: impl Fn(&Entry) -> bool) -> Vec<Arc<Entry>> {
        self.inner.read().entries.values().filter(|entry| test(entry)).cloned().collect()
    }

    /// A number that grows with every change made by this process.
    pub fn version(&self) -> u64 {
        self.inner.read().version
    }

    /// The package other than `except` whose receipt `receipt` claims `remote_id`.
    pub fn claimant(&self, receipt: &str, remote_id: &str, except: &str) -> Option<String> {
        let claim = format!("{receipt}:{remote_id}");
        self.filter(|entry| entry.id != except && entry.claims.contains(&claim))
            .first()
            .map(|entry| entry.id.clone())
    }

    /// Adds or replaces an entry. Only the holder of the desk's lock may.
    pub fn put(&self, entry: Entry) {
        let mut inner = self.inner.write();
        if inner.entries.get(&entry.id).is_some_and(|old| **old == entry) {
            return;
        }
        let line = line_of(&entry);
        inner.entries.insert(entry.id.clone(), entry.into());
        inner.version += 1;
        let append = || OpenOptions::new().append(true).open(&self.path)?.write_all(&line);
        let longest = inner.entries.len() * 3 / 2 + 100;
        inner.lines = match inner.lines {
            Some(lines) if lines < longest && append().is_ok() => Some(lines + 1),
            _ => self.rewrite(&inner).ok(),
        };
    }

    /// Forgets a package. Only the holder of the desk's lock may.
    pub fn remove(&self, id: &str) {
        let mut inner = self.inner.write();
        if inner.entries.remove(id).is_some() {
            inner.version += 1;
            // Readers go by the folders, so the file need not forget it before the next change.
            inner.lines = None;
        }
    }

    /// Not flushed: a cache that a crash has damaged is rebuilt.
    fn rewrite(&self, inner: &Inner) -> io::Result<usize> {
        let staged = self.path.with_extension("new");
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = io::BufWriter::new(fs::File::create(&staged)?);
        file.write_all(HEADER.as_bytes())?;
        inner.entries.values().try_for_each(|entry| file.write_all(&line_of(entry)))?;
        file.flush()?;
        fs::rename(&staged, &self.path).map(|()| inner.entries.len())
    }
}

fn line_of(entry: &Entry) -> Vec<u8> {
    let mut line = serde_json::to_vec(entry).expect("an entry has only text keys");
    line.push(b'\n');
    line
}
