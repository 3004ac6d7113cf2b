//! Which of a folder's files a reference in the text means.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::Listing;
use crate::package::names;
use crate::text;

/// A listing's paths by their folded form, and by that of their last part.
#[derive(Debug, Clone, Default)]
pub(super) struct Folded {
    by_path: HashMap<String, Vec<String>>,
    by_name: HashMap<String, Vec<String>>,
}

impl Folded {
    fn of(listing: &Listing) -> Self {
        let mut folded = Self::default();
        for path in listing.paths() {
            let name = path.rsplit('/').next().unwrap_or(path);
            folded.by_path.entry(text::fold(path)).or_default().push(path.into());
            folded.by_name.entry(text::fold(name)).or_default().push(path.into());
        }
        folded
    }
}

impl Listing {
    /// The file that a reference means. A leading `/` is the top of the folder, and a bare name may
    /// be anywhere in it, as in Obsidian. Letter case and composition matter only between two files.
    pub fn resolve(&self, reference: &str) -> Result<&str, Unresolved> {
        let spellings = spellings(reference)?;
        if let Some((path, _)) =
            spellings.iter().find_map(|spelling| self.files.get_key_value(spelling))
        {
            return Ok(path);
        }
        let folded: Vec<_> = spellings.iter().map(|spelling| text::fold(spelling)).collect();
        let Folded { by_path, by_name } = self.folded.get_or_init(|| Folded::of(self));
        for index in [by_path, by_name] {
            let fitting: BTreeSet<_> = folded
                .iter()
                .filter_map(|key| index.get(key))
                .flat_map(|it| it.iter().take(2))
                .collect();
            let mut fitting = fitting.into_iter();
            match (fitting.next(), fitting.next()) {
                (None, _) => {}
                (Some(path), None) => return Ok(path),
                (Some(first), Some(second)) => {
                    return Err(Unresolved::Ambiguous(first.clone(), second.clone()));
                }
            }
        }
        Err(if spellings.iter().any(|path| names::is_record(path)) {
            Unresolved::Reserved
        } else {
            Unresolved::Missing
        })
    }
}

/// Why a reference means no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unresolved {
    /// There is no such file, or not yet.
    Missing,
    /// It leads out of the folder.
    Outside,
    /// It lies in a folder that the desk keeps for its records.
    Reserved,
    /// It fits these two files.
    Ambiguous(String, String),
}

/// The paths within a folder that a reference may stand for: percent-decoded without its query or
/// fragment, and as written.
pub fn spellings(reference: &str) -> Result<Vec<String>, Unresolved> {
    let bare = reference.split(['?', '#']).next().unwrap_or(reference);
    let decoded = percent_encoding::percent_decode_str(bare).decode_utf8_lossy();
    let within = |written: &str| {
        if written.starts_with("file:")
            || written.starts_with("~/")
            || written.get(1..3).is_some_and(|drive| matches!(drive, ":\\" | ":/"))
        {
            return Err(Unresolved::Outside);
        }
        let mut parts = Vec::new();
        for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                parts.pop().ok_or(Unresolved::Outside)?;
            } else {
                parts.push(part);
            }
        }
        Ok(parts.join("/").nfc().collect())
    };
    [&decoded, reference].into_iter().map(within).collect()
}
