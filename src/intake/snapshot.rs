//! Copying a complete drop out of its sender's reach, and reading what it is.

use super::readiness::Complete;
use crate::article::source::Source;
use crate::article::validate;
use crate::desk::{Desk, secrets};
use crate::hash::Digest;
use crate::package::edits::Seen;
use crate::package::history;
use crate::package::identity::Identity;
use crate::package::listing::Listing;
use crate::package::manifest::{self, ManifestFile};
use crate::package::staging::Staging;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{durable, limits, text};

/// A copy of a drop that its sender can no longer change.
pub struct Snapshot {
    pub name: String,
    pub staging: Staging,
    /// The manifest's text, without the keys that only a drop or only the desk may have.
    pub manifest: String,
    pub inputs: Digest,
    pub identity: Identity,
    pub title: String,
    pub author: Option<String>,
    pub is_held: bool,
    pub replaces: Option<String>,
    /// What is wrong with its keys, text or references.
    pub fault: Option<Problem>,
    disregarded: Vec<String>,
}

impl Snapshot {
    /// `None` if the drop changed while it was being copied.
    pub fn take(desk: &Desk, name: &str, drop: &Complete) -> Result<Option<Self>, Stop> {
        let staging = Staging::new(desk)?;
        let copied = drop.listing.copy_to(staging.folder());
        if Listing::scan(drop.listing.folder()).map_or(true, |now| now.stamp != drop.listing.stamp)
        {
            return Ok(None);
        }
        copied?;
        let copy = Listing::scan(staging.folder())?;
        if drop.seal.as_ref().is_some_and(|seal| {
            seal.verify(&copy, |path| copy.paths().any(|copied| copied == path)).is_err()
        }) {
            return Ok(None);
        }
        let sent = ManifestFile::read(staging.folder())?;
        sent.refuse_other_kinds()?;
        let manifest =
            sent.without(&[manifest::DESK_KEYS.as_slice(), &["replaces", "kind"]].concat())?;
        let manifest =
            if manifest.trim().is_empty() { "state: received\n".to_owned() } else { manifest };
        durable::write(&staging.folder().join(sent.name()), sent.encode(&manifest))?;
        let kept = ManifestFile::read(staging.folder())?;
        let inputs = Seen::default().in_listing(&copy, &kept)?.inputs();
        let source = Source::of(copy, kept);
        let mut identity = Identity { inputs: vec![inputs], ..Identity::default() };
        if let Ok(source) = &source {
            source.mark(&mut identity);
        }
        let keys = source.as_ref().ok().map(|source| &source.keys);
        let label = |words: &str| {
            text::shorten(&text::one_line(&secrets::redact(words)), limits::TITLE_CHARS)
        };
        Ok(Some(Self {
            title: label(keys.and_then(|keys| keys.title.as_deref()).unwrap_or(name)),
            author: sent.author().or_else(|| keys?.author.as_deref()).map(label),
            is_held: sent.held_in_drop().is_some(),
            replaces: sent.replaces().map(str::to_owned),
            fault: source.and_then(|source| validate::pictures_exist(&source)).err(),
            disregarded: drop.listing.disregarded.clone(),
            name: name.to_owned(),
            staging,
            manifest,
            inputs,
            identity,
        }))
    }

    /// Who dropped it, for the history.
    pub fn sender(&self) -> &str {
        self.author.as_deref().filter(|author| *author != history::DESK).unwrap_or("someone")
    }

    /// The history's account of its arrival, reading on from the sender's name.
    pub fn arrival(&self) -> String {
        let disregarded = if self.disregarded.is_empty() {
            String::new()
        } else {
            format!(" (disregarded: {})", self.disregarded.join(", "))
        };
        format!("dropped inbox/{}{disregarded}", self.name)
    }
}
