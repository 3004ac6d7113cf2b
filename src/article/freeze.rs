//! From an article's editable files to a revision, with its pictures ready for the web.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use rayon::prelude::*;

use super::illustrate::Illustrated;
use super::slug::{self, Slugs};
use super::source::{Reference, Source};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::durable;
use crate::package::Package;
use crate::package::revision::{Picture, Revision, illustration_src};
use crate::picture::{self, Encoded};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::yaml::values::When;

/// The revision for `source`. Its pictures are stored, and the article's slug and date are fixed.
pub fn freeze(
    desk: &Desk,
    package: &mut Package,
    source: Source,
    illustrated: &Illustrated,
    slugs: &Slugs,
    cx: &Cx,
) -> Result<Revision, Stop> {
    let (cover, pictures) = freeze_pictures(&source, illustrated)?;
    let cover_src = source.cover_in_text().map(|reference| reference.src);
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
