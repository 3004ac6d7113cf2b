//! What a receipt remembers about a post on an account.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Remote, Version};
use crate::hash::Digest;
use crate::package::receipt::Receipt;
use crate::problem::Problem;
use crate::render::Embed;

/// The part of a receipt that is particular to note and Substack.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Memo {
    /// The article that this receipt belongs to.
    pub owner: String,
    /// A draft was asked for and its id never came, so an empty one with this title may be ours.
    pub creating: bool,
    /// Readers may know of this article already, so they are never mailed or notified.
    pub quiet: bool,
    /// It was not the owner's own choice that took the post down, so it may go up again.
    pub may_return: bool,
    /// Posts with this title that are known to be other articles.
    pub others: BTreeSet<String>,
    /// Where each picture was stored, by its hash.
    pub uploads: BTreeMap<Digest, String>,
    /// What concerns the post that the receipt names, and goes if that does.
    pub post: PostMemo,
}

/// What the desk has sent to one post, and seen of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PostMemo {
    /// The live post as the desk last accepted it. Any other version is the owner's edit.
    pub baseline: Option<Baseline>,
    /// What the desk has begun to send, until it has seen that live.
    pub staged: Option<Staged>,
    /// Texts that the desk may overwrite: its own, and those that a person has given up.
    pub replaceable: BTreeSet<Digest>,
    /// What the owner has been asked to finish by hand.
    pub handover: Option<Handover>,
    /// The live text, where it is the owner's and not the desk's.
    pub owners_version: Option<Version>,
    /// The hash of the cover that was set.
    pub cover: Option<Digest>,
    /// The cards that are registered, by their address.
    pub cards: BTreeMap<String, Embed>,
    /// The ids of the tags that are attached.
    pub tags: BTreeSet<String>,
}

/// A live post at some moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    pub text: Digest,
    pub trimmings: Digest,
}

impl Baseline {
    pub fn of(post: &Remote) -> Self {
        Self { text: post.version.whole, trimmings: post.trimmings }
    }
}

/// An article on its way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staged {
    /// The article's hash.
    pub hash: Digest,
    /// Its text as it was sent.
    pub text: Digest,
}

/// A draft that waits for its owner.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handover {
    /// The article's hash.
    pub hash: Digest,
    /// Whether a challenge that the site announces is the only reason.
    pub for_challenge: bool,
    /// What the owner was told.
    pub problem: Problem,
}

impl PostMemo {
    /// The handover of the article with this hash.
    pub fn handover_of(&self, hash: Digest) -> Option<&Handover> {
        self.handover.as_ref().filter(|handover| handover.hash == hash)
    }

    /// Whether overwriting `version` would lose nothing of the owner's.
    pub fn may_replace(&self, version: &Version) -> bool {
        version.is_empty()
            || self.replaceable.contains(&version.whole)
            || self.baseline.is_some_and(|baseline| baseline.text == version.whole)
    }
}

impl Receipt<Memo> {
    /// Makes `id` this article's post, or with `None` leaves it without one.
    pub(super) fn point_to(&mut self, id: Option<String>) {
        if self.remote_id != id {
            self.memo.quiet |= self.may_have_acted();
            (self.remote_id, self.url, self.proof) = (id, None, None);
            (self.memo.post, self.memo.creating) = Default::default();
        }
    }

    /// Takes a live post as it stands for the baseline.
    pub(super) fn accept(&mut self, post: &Remote, is_owners: bool) {
        self.url = Some(post.url.to_string());
        (self.memo.quiet, self.memo.may_return) = (true, false);
        let memo = &mut self.memo.post;
        memo.baseline = Some(Baseline::of(post));
        memo.owners_version = is_owners.then(|| post.version.clone());
        (memo.staged, memo.handover) = (None, None);
        // An earlier text of the desk's can linger in the editor.
        memo.replaceable.retain(|text| post.pending.as_ref().is_some_and(|it| it.whole == *text));
    }
}
