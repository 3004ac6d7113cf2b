//! `generated/text.json`: every call to the model, and what the desk has taken from the answers.
//! What is in here is never asked for again.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::compose::Draft;
use crate::package::names::GENERATED;
use crate::record;
use crate::services::llm::Call;

/// The model's part in one article.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Notebook {
    /// The text that it wrote from a brief, as far as it has got.
    pub(super) draft: Option<Draft>,
    /// What it supplied that the author had left out.
    pub filled: Filled,
    pub(super) calls: Vec<Entry>,
}

/// Keys that the model supplied. The author's own always come first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Filled {
    /// A genre of the ledger.
    pub genre: Option<String>,
    /// A description.
    pub description: Option<String>,
    /// Tags.
    pub tags: Option<Vec<String>>,
    /// The chapters that get a picture when the manifest has no `illustrations`.
    pub chapters: Option<Vec<usize>>,
    /// A prompt for each picture that had none, by the picture's name.
    pub prompts: BTreeMap<String, String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub purpose: String,
    /// Why the reply was not used, if it was not.
    pub rejected: Option<String>,
    #[serde(flatten)]
    pub call: Call,
}

impl Notebook {
    /// The notebook of the package in `folder`, which is blank if no model has been asked.
    pub fn read(folder: &Path) -> io::Result<Self> {
        Ok(record::read(&path(folder))?.unwrap_or_default())
    }

    pub(super) fn save(&self, folder: &Path) -> io::Result<()> {
        record::write(&path(folder), self)
    }
}

fn path(folder: &Path) -> PathBuf {
    folder.join(GENERATED).join("text.json")
}
