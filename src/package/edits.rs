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
        Ok(Self { keys, hashes, stamp: listing.content_stamp })
    }

    /// Whether the author's files include one of this name, in any letter case.
    pub fn has(&self, name: &str) -> bool {
        self.hashes.keys().any(|path| path.eq_ignore_ascii_case(name))
    }

    /// The files that differ in `later`.
    pub fn changed_in<'a>(&'a self, later: &'a Self) -> BTreeSet<&'a str> {
        let paths = self
            .hashes
            .keys()
            .chain(later.hashes.keys())
            .filter(|path| self.hashes.get(*path) != later.hashes.get(*path));
        paths
            .map(String::as_str)
            .chain((self.keys != later.keys).then_some(manifest::FILE))
            .collect()
    }
}
