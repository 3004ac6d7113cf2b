//! Whether a drop is complete. Quiet alone proves nothing: an interrupted transfer is quiet too.

use std::time::Duration;

use super::seal::Seal;
use crate::article::source::{Reference, Source};
use crate::package::listing::{Listing, Unresolved};
use crate::package::manifest::{self, ManifestFile};
use crate::package::names::{self, ARTICLE, SEAL};
use crate::problem::Problem;
use crate::{limits, picture};

/// How a drop stands.
#[derive(Debug, Clone)]
pub enum Readiness {
    /// It can be taken. What is wrong with it, if anything, is then the package's problem.
    Complete(Box<Complete>),
    /// It may still be arriving.
    Waits {
        /// What for.
        problem: Problem,
        /// When time alone will make a difference.
        complete_in: Option<Duration>,
    },
    /// It cannot become a package. It stays in the inbox, where its sender can correct it.
    Refused(Problem),
}

/// A drop that can be taken.
#[derive(Debug, Clone)]
pub struct Complete {
    /// The files to take.
    pub listing: Listing,
    /// The sums that they must have.
    pub seal: Option<Seal>,
}

/// Judges a drop that must stay unchanged for `quiet_in` more to count as settled.
pub fn judge(listing: Listing, quiet_in: Duration) -> Readiness {
    let settling = Some(quiet_in).filter(|wait| !wait.is_zero());
    let judged = if listing.sealed {
        judge_sealed(listing)
    } else {
        judge_unsealed(listing, settling.is_none())
    };
    match judged {
        Ok(complete) if complete.seal.is_some() || settling.is_none() => {
            Readiness::Complete(complete.into())
        }
        Ok(_) => {
            let problem = Problem::new(
                "waiting for it to stay unchanged for a while",
                format!("A {SEAL} file spares this wait"),
            );
            Readiness::Waits { problem, complete_in: settling }
        }
        Err(Lack::Wrong(problem)) if settling.is_none() => Readiness::Refused(problem),
        Err(Lack::Wrong(problem)) => Readiness::Waits { problem, complete_in: settling },
        Err(Lack::Certain(problem)) => Readiness::Refused(problem),
        Err(Lack::Missing(problem)) => Readiness::Waits { problem, complete_in: None },
    }
}

enum Lack {
    /// More may come.
    Missing(Problem),
    /// Wrong, unless it is still being written.
    Wrong(Problem),
    /// Wrong, and the seal says that it is finished.
    Certain(Problem),
}

fn waiting_for(what: &str, remedy: &str) -> Lack {
    Lack::Missing(Problem::new(format!("waiting for {what}"), remedy))
}

fn judge_sealed(mut listing: Listing) -> Result<Complete, Lack> {
    let seal = Seal::read(&listing).map_err(Lack::Wrong)?;
    seal.verify(&listing, |_| true).map_err(Lack::Missing)?;
    // The seal itself may have been cut short in transit, so it has to cover what the article needs.
    let unlisted = |path: &str| {
        waiting_for(&format!("{SEAL} to list {path}"), "Make the sums again, over every file")
    };
    let manifest = listing.paths().find(|path| names::is_manifest(path)).unwrap_or(manifest::FILE);
    if let Some(path) =
        [manifest].into_iter().chain(listing.named(ARTICLE)).find(|path| !seal.lists(path))
    {
        return Err(unlisted(path));
    }
    let manifest = ManifestFile::read(listing.folder()).map_err(Lack::Certain)?;
    if let Ok(source) = Source::of(listing.clone(), manifest) {
        let references = source.references();
        if let Some(path) = references
            .iter()
            .filter_map(|reference| source.locate(reference).ok())
            .find(|path| !seal.lists(path))
        {
            return Err(unlisted(path));
        }
    }
    listing.retain(|path| seal.lists(path) || path.eq_ignore_ascii_case(SEAL));
    Ok(Complete { listing, seal: Some(seal) })
}

fn judge_unsealed(listing: Listing, is_settled: bool) -> Result<Complete, Lack> {
    listing.require_settled().map_err(Lack::Missing)?;
    if !listing.paths().any(names::is_manifest) {
        return Err(waiting_for(manifest::FILE, "Send it; it may be empty"));
    }
    let manifest = ManifestFile::read(listing.folder()).map_err(Lack::Wrong)?;
    if listing.named(ARTICLE).is_some_and(|path| ends_mid_character(&listing, path)) {
        return Err(waiting_for(
            &format!("the rest of {ARTICLE}"),
            "If the transfer was interrupted, run it again",
        ));
    }
    if let Ok(source) = Source::of(listing.clone(), manifest) {
        if source.markdown.is_none() && source.keys.brief.is_none() {
            return Err(waiting_for(ARTICLE, "Send it, or give the manifest a `brief`"));
        }
        // Decoding is dear, so it is left until nothing else is awaited.
        source
            .references()
            .iter()
            .try_for_each(|reference| await_picture(&source, reference, is_settled))?;
    }
    Ok(Complete { listing, seal: None })
}

fn await_picture(source: &Source, reference: &Reference, decode: bool) -> Result<(), Lack> {
    let awaited = match source.listing.resolve(&reference.src) {
        _ if reference.url().is_some() => Ok(()),
        Err(Unresolved::Missing) => source.locate(reference).map(drop),
        Ok(_) if decode => source.inspect(reference).map(drop),
        Ok(_) | Err(_) => Ok(()),
    };
    awaited.map_err(|problem| {
        if source.picture(reference).is_ok_and(|bytes| picture::is_unacceptable(&bytes)) {
            Lack::Wrong(problem)
        } else {
            Lack::Missing(Problem { what: format!("waiting for {}", problem.what), ..problem })
        }
    })
}

fn ends_mid_character(listing: &Listing, path: &str) -> bool {
    listing
        .read(path, limits::ARTICLE_BYTES)
        .is_ok_and(|bytes| str::from_utf8(&bytes).is_err_and(|error| error.error_len().is_none()))
}
