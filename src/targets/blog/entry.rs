//! The repository's record of one article: which revision is there, and which files are its own.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::lists::{Listed, Tag};
use crate::hash::Digest;
use crate::package::revision::Revision;
use crate::yaml::values::When;

/// What the blog holds of an article.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The hash of the last errand that was carried out for it.
    pub hash: Digest,
    /// The post, unless it has been withdrawn.
    pub post: Option<Placed>,
}

/// A post that is on the blog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    /// What its address is made from.
    pub spot: Spot,
    /// Its tags as written.
    pub tags: Vec<String>,
    /// Its files, each with git's name for what the desk wrote there.
    pub files: BTreeMap<String, String>,
}

/// What a post's address is made from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The name of its folder.
    pub slug: String,
    /// The date that it was given.
    pub date: When,
}

impl Spot {
    /// What finds the post on the lists, given its tags.
    pub fn listed<'a>(&'a self, tags: &'a [Tag]) -> Listed<'a> {
        Listed { slug: &self.slug, moment: self.date.timestamp(&TimeZone::UTC), tags }
    }
}

/// The key of an article's entry.
pub fn key(revision: &Revision) -> String {
    Digest::of(&revision.owner).short(24)
}

/// The text by which a page of the built-in blog shows whose it is, and which revision.
pub fn marker(revision: &Revision) -> String {
    format!("{}-{}", key(revision), revision.hash().short(16))
}
