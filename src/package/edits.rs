//! Noticing that a person has edited the author's files in a package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::listing::Listing;
use super::manifest::{self, ManifestFile};
use crate::files::Stamp;
use crate::hash::Digest;
use crate::problem::Problem;

/// The author's files as the desk last saw them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    /// The hash of the author's keys in the manifest.
    keys: Digest,
    /// The hash of every other file.
    hashes: BTreeMap<String, Digest>,
    /// Spares hashing those again while none has been touched.
    stamp: Stamp,
    /// A file that the desk was about to write, with its hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    announced: Option<(String, Digest)>,
}

impl Seen {
    /// The files in `folder` as they are now.
    pub fn again(&self, folder: &Path, manifest: &ManifestFile) -> Result<Self, Problem> {
        self.in_listing(&Listing::scan(folder)?, manifest)
    }

    /// The hash of the author's keys and files together: a revision's inputs.
    pub fn inputs(&self) -> Digest {
        Digest::of_json(&(self.keys, &self.hashes))
    }

    /// The files of a listing as they are now.
    pub fn in_listing(&self, listing: &Listing, manifest: &ManifestFile) -> Result<Self, Problem> {
        let hashes = if listing.content_stamp == self.stamp {
            self.hashes.clone()
        } else {
            listing
                .digests()
                .map_err(|error| Problem::new(error.to_string(), "Make it readable"))?
        };
        let keys = match manifest.keys() {
            Ok(keys) => keys.digest(),
            Err(_) => Digest::of(manifest.without(&manifest::DESK_KEYS)?.trim_end()),
        };
        Ok(Self { keys, hashes, stamp: listing.content_stamp, announced: None })
    }

    /// Whether the author's files include one of this name, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        self.hashes.keys().any(|path| path.eq_ignore_ascii_case(name))
    }

    /// Notes that the desk is about to write a file, which is then no edit.
    pub(super) fn announce(&mut self, path: &str, hash: Digest) {
        self.announced = Some((path.to_owned(), hash));
    }

    /// The files that differ in `later`, apart from one that the desk announced.
    pub fn changed_in<'a>(&'a self, later: &'a Self) -> BTreeSet<&'a str> {
        let is_announced = |path: &String| {
            let announced = self.announced.as_ref();
            announced.is_some_and(|(own, hash)| own == path && later.hashes.get(path) == Some(hash))
        };
        let paths = self.hashes.keys().chain(later.hashes.keys()).filter(|path| {
            self.hashes.get(*path) != later.hashes.get(*path) && !is_announced(path)
        });
        paths
            .map(String::as_str)
            .chain((self.keys != later.keys).then_some(manifest::FILE))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_announced_file_is_an_edit_only_if_it_holds_something_else() {
        let holding = |text| Seen {
            hashes: [("article.md".into(), Digest::of(text))].into(),
            ..Seen::default()
        };
        let mut before = Seen::default();
        before.announce("article.md", Digest::of("ours"));
        assert!(before.changed_in(&holding("ours")).is_empty());
        assert_eq!(before.changed_in(&holding("theirs")), ["article.md"].into());
    }
}
