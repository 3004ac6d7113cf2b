//! Releasing a revision: the guards pass it, and the desk freezes it in `out/`.

use std::path::Path;
use std::{fs, io};

use super::freeze::freeze;
use super::route::{self, Task};
use super::slug::Slugs;
use super::source::{Reference, Source};
use super::{illustrate, prepare, write};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::package::names::OUT;
use crate::package::revision::{Picture, Revision};
use crate::problem::Problem;
use crate::render::{self, Assets, PlacedPicture};
use crate::stop::Stop;
use crate::target::Target;
use crate::{durable, record, text};

/// The `release` step.
pub fn run(desk: &Desk, package: &mut Package, slugs: &Slugs, cx: &Cx) -> Result<(), Stop> {
    let mut source = Source::read(package.folder())?;
    write::fill_in(package, &mut source)?;
    prepare::take_in(desk, package, &source)?;
    let is_fetched = source
        .references()
        .iter()
        .filter_map(Reference::url)
        .all(|url| source.fetched(&url).exists());
    let Some(illustrated) = illustrate::finished(desk, package, &source)?
        .filter(|_| is_fetched && source.markdown.is_some())
    else {
        for task in [Task::Prepare, Task::Fetch, Task::Write, Task::Illustrate] {
            package.progress.done.remove(&task.name());
        }
        return Err(Stop::Later("its files have changed since its pictures were made".into()));
    };
    prepare::pass_guards(desk, package, &source, awaited_review(desk, package, &source))?;
    write::pass_guards(package, &source)?;

    let inputs = source.inputs(&package.progress.files)?;
    let revision = freeze(desk, package, source, &illustrated, slugs, cx)?;
    let hash = revision.hash();
    if super::record(package).released != Some(hash) {
        // Stored first: after a crash, the targets must not count as done for the new revision.
        route::undo(&mut package.progress, route::all_publishing());
        package.save()?;
    }
    record::write(&Revision::path(package.folder()), &revision)?;
    write_copies(package, &revision)?;
    remove_unused_pictures(package.folder(), &revision)?;
    let article = super::record(package);
    article.released_inputs = Some(inputs);
    (article.released, article.identity.released, article.doubt) = (Some(hash), true, None);
    Ok(())
}

/// The `schedule` step.
pub fn await_time(package: &mut Package, cx: &Cx) -> Result<(), Stop> {
    match super::record(package).publish_at.filter(|at| *at > cx.now()) {
        Some(at) => Err(Stop::Until { reason: "waiting for its `publish_at`".into(), at }),
        None => Ok(()),
    }
}

/// A finding if the owner reads this author's work before it goes out. Editing `author` out of the
/// package does not lift it.
fn awaited_review(desk: &Desk, package: &Package, source: &Source) -> Option<Problem> {
    let is_listed = |author: &&String| {
        desk.settings().review.iter().any(|listed| text::fold(listed) == text::fold(author))
    };
    let author = package.progress.author.iter().chain(&source.keys.author).find(is_listed)?;
    Some(Problem::new(format!("articles by {author} wait for review"), "`approved` publishes it"))
}

/// The copies are for people to read. Each target renders its own, with its own addresses.
fn write_copies(package: &Package, revision: &Revision) -> Result<(), Stop> {
    let placed = |picture: &Picture| PlacedPicture {
        url: format!("pictures/{}", picture.file),
        width: picture.width,
        height: picture.height,
        bytes: picture.bytes,
        mime: picture.mime.clone(),
    };
    let pictures =
        revision.pictures.iter().map(|(src, picture)| (src.clone(), placed(picture))).collect();
    let (document, assets) = (revision.document()?, Assets { pictures, ..Assets::default() });
    for &target in package.progress.article.iter().flat_map(|article| &article.targets) {
        let extension = if target == Target::Substack { "json" } else { "html" };
        let path = package.folder().join(OUT).join(format!("{target}.{extension}"));
        durable::write(&path, render::render(&document, target, &assets).body)?;
    }
    Ok(())
}

fn remove_unused_pictures(folder: &Path, revision: &Revision) -> io::Result<()> {
    let used: Vec<_> = revision
        .pictures
        .values()
        .chain([&revision.cover])
        .map(|picture| picture.path(folder))
        .collect();
    for entry in fs::read_dir(folder.join(OUT).join("pictures"))? {
        let path = entry?.path();
        if !used.contains(&path) {
            durable::remove(&path)?;
        }
    }
    Ok(())
}
