//! Releasing a revision: the guards pass it, and the desk freezes it in `out/`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::illustrate::{self, Illustrated};
use super::route::{self, Task};
use super::slug::{self, Slugs};
use super::source::{Reference, Source};
use super::{prepare, write};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::package::names::OUT;
use crate::package::revision::{Picture, Revision, illustration_src};
use crate::picture::{self, Encoded};
use crate::problem::Problem;
use crate::render::{self, Assets, PlacedPicture};
use crate::stop::Stop;
use crate::target::Target;
use crate::yaml::values::When;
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

    let inputs = package.progress.files.in_listing(&source.listing, &source.manifest)?.inputs();
    let revision = freeze(desk, package, source, &illustrated, slugs, cx)?;
    let hash = revision.hash();
    if super::record(package).released != Some(hash) {
        // Stored first: after a crash, the targets must not count as done for the new revision.
        route::undo(&mut package.progress, Target::ALL.into_iter().flat_map(route::publishing));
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

fn freeze(
    desk: &Desk,
    package: &mut Package,
    source: Source,
    illustrated: &Illustrated,
    slugs: &Slugs,
    cx: &Cx,
) -> Result<Revision, Stop> {
    let (cover, pictures) = freeze_pictures(&source, illustrated)?;
    let is_cover = |reference: &Reference| {
        source
            .cover()
            .is_some_and(|cover| source.picture(&cover).ok() == source.picture(reference).ok())
    };
    let cover_src = source
        .pictures_in_text()
        .into_iter()
        .next()
        .filter(is_cover)
        .map(|reference| reference.src);
    let caption = |chapter| {
        source
            .keys
            .illustrations
            .iter()
            .flatten()
            .find(|wanted| wanted.chapter == chapter)?
            .caption
            .clone()
    };
    let chapters = source
        .illustrations()
        .map(|(chapter, _)| chapter)
        .chain(illustrated.chapters.keys().copied());
    let illustrations: BTreeMap<_, _> =
        chapters.map(|chapter| (chapter, caption(chapter))).collect();

    let (id, zone, title, tags) = (
        package.id().to_owned(),
        desk.settings().zone(),
        source.title().to_owned(),
        source.tags().to_vec(),
    );
    let (keys, article) = (source.keys, super::record(package));
    if article.identity.slug.is_empty() || (keys.slug.is_some() && keys.slug != article.asked_slug)
    {
        let wanted = slug::tidy(keys.slug.as_deref().unwrap_or(&id))
            .unwrap_or_else(|| article.owner.chars().take(10).collect());
        (article.identity.slug, article.asked_slug) = (slugs.claim(desk, &id, &wanted), keys.slug);
    }
    let goes_out = When::at(cx.now().max(article.publish_at.unwrap_or_default()), &zone);
    // A date that is still ahead came from a `publish_at`, which may have been edited since.
    let first_released =
        article.first_released.filter(|when| when.timestamp(&zone) <= cx.now()).unwrap_or(goes_out);
    article.first_released = Some(first_released);
    Ok(Revision {
        owner: article.owner.clone(),
        title,
        slug: article.identity.slug.clone(),
        description: keys.description,
        date: keys.date.map_or(first_released, |date| date.fixed(&zone)),
        tags,
        note: keys.note.unwrap_or_default(),
        substack: keys.substack.unwrap_or_default(),
        cover,
        cover_is_card: illustrated.cover_is_card,
        cover_src,
        pictures,
        illustrations: illustrations.into_iter().collect(),
        markdown: source.markdown.unwrap_or_default(),
    })
}

/// Makes every picture ready for the web and stores it under its hash.
fn freeze_pictures(
    source: &Source,
    illustrated: &Illustrated,
) -> Result<(Picture, BTreeMap<String, Picture>), Stop> {
    type Convert = fn(&[u8]) -> Result<Encoded, Problem>;
    let folder = source.listing.folder();
    let authors = |reference: &Reference, convert: Convert| -> Result<Picture, Stop> {
        Ok(store(
            folder,
            &convert(&source.picture(reference)?).map_err(|problem| reference.blame(problem))?,
        )?)
    };
    let generated = |path: &Path, convert: Convert| -> Result<Picture, Stop> {
        Ok(store(
            folder,
            &convert(&fs::read(folder.join(path))?).map_err(|problem| problem.in_file(path))?,
        )?)
    };
    let cover = match (source.cover(), &illustrated.cover) {
        (Some(reference), _) => authors(&reference, picture::cover)?,
        (None, Some(path)) => generated(path, picture::cover)?,
        (None, None) => {
            return Err(Stop::invalid(
                "it has no cover",
                "Write `state: illustrating` to have one made",
            ));
        }
    };
    let in_text =
        source.pictures_in_text().into_iter().map(|reference| (reference.src.clone(), reference));
    let wanted: Vec<_> = in_text
        .chain(
            source
                .illustrations()
                .map(|(chapter, reference)| (illustration_src(chapter), reference)),
        )
        .collect();
    let own = wanted
        .par_iter()
        .map(|(src, reference)| Ok((src.clone(), authors(reference, picture::for_web)?)));
    let drawn = illustrated.chapters.par_iter().map(|(chapter, path)| {
        Ok((illustration_src(*chapter), generated(path, picture::for_web)?))
    });
    Ok((cover, own.chain(drawn).collect::<Result<_, Stop>>()?))
}

fn store(folder: &Path, encoded: &Encoded) -> io::Result<Picture> {
    let picture = Picture::of(encoded);
    if picture.read(folder).is_err() {
        durable::write(&picture.path(folder), &encoded.bytes)?;
    }
    Ok(picture)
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
