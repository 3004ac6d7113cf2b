//! Putting a drop's files in the place of a package's own.

use super::snapshot::Snapshot;
use crate::article::{self, route};
use crate::package::listing::Listing;
use crate::package::manifest::ManifestFile;
use crate::package::progress::{Course, Hold, Progress};
use crate::package::{self, Package, names};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{durable, limits, text};

/// Carries out a drop's `replaces`, or says why it may not.
pub fn on_request(
    package: &mut Package,
    snapshot: &Snapshot,
) -> Result<Result<(), &'static str>, Stop> {
    match stranger(&package.progress, snapshot).or_else(|| persons_claim(&package.progress)) {
        Some(refusal) => Ok(Err(refusal)),
        None => swap(package, snapshot, "as a new revision").map(Ok),
    }
}

/// Notes a drop whose inputs the package has had, and returns what its sender should know.
pub fn note_repeat(package: &mut Package, snapshot: &Snapshot) -> Option<String> {
    let is_new_name = article::record(package).drops.insert(snapshot.name.clone());
    let was_going = package.progress.hold.is_none();
    // A stray copy of a public article is no reason to stop work on it.
    if snapshot.replaces.is_some() || !package::may_be_public(package) {
        obey_hold(&mut package.progress, snapshot);
    }
    if was_going && package.progress.hold.is_some() {
        package.log_as(
            snapshot.sender(),
            None,
            &format!("{} and asked for it to be held", snapshot.arrival()),
        );
    } else if is_new_name {
        package.log_as(
            snapshot.sender(),
            None,
            &format!("{}, which is nothing new", snapshot.arrival()),
        );
    }
    // Going back unasked would let an old transfer, run again, undo a correction.
    let is_outdated =
        snapshot.replaces.is_some() && package.progress.files.inputs() != snapshot.inputs;
    let remark = "These are the files of an earlier revision, so nothing was changed. \
                  To go back to it, change anything in it and send it again";
    is_outdated.then(|| remark.into())
}

/// Holds a package if its drop asks for that for the first time.
pub fn obey_hold(progress: &mut Progress, snapshot: &Snapshot) {
    if snapshot.is_held
        && progress.course == Course::Forward
        && progress.article.get_or_insert_default().held_inputs.insert(snapshot.inputs)
    {
        progress.hold.get_or_insert(Hold::Drop);
    }
}

/// Why a snapshot is not a version of the package's article, if it is not.
pub fn stranger(progress: &Progress, snapshot: &Snapshot) -> Option<&'static str> {
    let Some(article) = &progress.article else { return Some("that is not an article") };
    let is_blank = article.identity.title.is_empty() && !article.identity.released;
    // A manifest that could not be read may have lost its author to the very slip being mended.
    let is_unclaimed = is_blank && progress.author.is_none();
    if !is_unclaimed
        && progress.author.as_deref().map(text::fold) != snapshot.author.as_deref().map(text::fold)
    {
        Some("that has another author")
    } else if !is_blank && !snapshot.identity.resembles(&article.identity) {
        Some("that has neither its title nor most of its text")
    } else if article.identity.date.zip(snapshot.identity.date).is_some_and(|(old, new)| old != new)
        && !snapshot.identity.sketch.is_mostly(&article.identity.sketch)
    {
        Some("that has another date and other text, like another part of a series")
    } else {
        None
    }
}

/// What a person has done to the package that no drop may undo, if anything.
pub fn persons_claim(progress: &Progress) -> Option<&'static str> {
    if progress.edited {
        Some("a person has edited that")
    } else if progress.course != Course::Forward {
        Some("that has been withdrawn")
    } else if matches!(progress.hold, Some(Hold::Person | Hold::Because(_))) {
        Some("a person has held that")
    } else {
        None
    }
}

/// Replaces the files one by one. The package is held meanwhile, so that after a crash nothing is
/// made from a mixture, and the drop, being still in the inbox, is taken again.
pub fn swap(package: &mut Package, snapshot: &Snapshot, how: &str) -> Result<(), Stop> {
    package.may_act()?;
    package.progress.hold = Some(Hold::Replacing);
    package.save()?;
    let later = |problem: Problem| Stop::Later(problem.to_string());
    let folder = package.folder().to_owned();
    let (old, new) = (
        Listing::scan(&folder).map_err(later)?,
        Listing::scan(snapshot.staging.folder()).map_err(later)?,
    );
    for path in old
        .paths()
        .filter(|path| !names::is_manifest(path) && !new.paths().any(|kept| kept == *path))
    {
        durable::remove(&folder.join(path))?;
    }
    for path in new.paths().filter(|path| !names::is_manifest(path)) {
        durable::write(&folder.join(path), new.read(path, limits::FILE_BYTES)?)?;
    }
    let manifest = ManifestFile::read(&folder).map_err(later)?;
    if manifest.command(package.id(), package.progress.state).is_some()
        || !manifest.replace(&snapshot.manifest)?
    {
        return Err(Stop::Cancelled);
    }
    package.acknowledge_files().map_err(later)?;
    package.log_as(snapshot.sender(), None, &format!("{} {how}", snapshot.arrival()));
    let article = article::record(package);
    article.identity.inputs.push(snapshot.inputs);
    article.drops.insert(snapshot.name.clone());
    route::undo(&mut package.progress, route::MAKING);
    package.progress.hold = None;
    obey_hold(&mut package.progress, snapshot);
    Ok(())
}
