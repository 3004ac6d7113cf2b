//! `receipts/<name>.json`: what the desk meant to do on the other side, and what it saw there.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::record;

/// The folder's name.
pub const FOLDER: &str = "receipts";

/// Where the receipt `name` lies within its package.
pub(super) fn path(name: &str) -> String {
    format!("{FOLDER}/{name}.json")
}

/// The record of one outside effect. `Memo` is whatever else that effect has to remember.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(bound(deserialize = "Memo: Deserialize<'de> + Default"))]
pub struct Receipt<Memo = serde_json::Value> {
    /// The repository, account or server that it concerns.
    pub destination: String,
    /// The other side's name for the thing, from the moment that it has one.
    pub remote_id: Option<String>,
    /// Where it can be seen.
    pub url: Option<String>,
    /// Each time that the desk was about to act, recorded before it did.
    pub intents: Vec<Mark>,
    /// What the desk last saw to be in effect.
    pub proof: Option<Mark>,
    /// The effect's own notes.
    #[serde(default)]
    pub memo: Memo,
}

/// Some content, at some time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// When.
    pub at: Timestamp,
    /// The hash of what was sent.
    pub hash: Digest,
}

impl<Memo> Receipt<Memo> {
    /// Whether the effect has happened, or may have.
    pub fn may_have_acted(&self) -> bool {
        !self.intents.is_empty() || self.proof.is_some()
    }
}

/// A receipt together with its file.
#[derive(Debug)]
pub struct ReceiptFile<Memo = serde_json::Value> {
    pub(super) path: PathBuf,
    pub(super) receipt: Receipt<Memo>,
}

impl<Memo: Serialize> ReceiptFile<Memo> {
    /// Replaces the receipt with a blank one for another destination. The audit log keeps the old.
    pub fn start_afresh(self, destination: &str) -> io::Result<()> {
        let blank = serde_json::json!({ "destination": destination, "intents": [] });
        record::write(&self.path, &blank)
    }

    /// Writes the receipt durably.
    pub fn save(&self) -> io::Result<()> {
        record::write(&self.path, &self.receipt)
    }
}

impl<Memo> Deref for ReceiptFile<Memo> {
    type Target = Receipt<Memo>;

    fn deref(&self) -> &Receipt<Memo> {
        &self.receipt
    }
}

impl<Memo> DerefMut for ReceiptFile<Memo> {
    fn deref_mut(&mut self) -> &mut Receipt<Memo> {
        &mut self.receipt
    }
}
