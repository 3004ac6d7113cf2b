//! The `illustrate` step: the cover and the chapters' pictures.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::source::Source;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::picture::card::{self, Card};
use crate::stop::Stop;
use crate::{durable, record};

/// The pictures that the desk has made for a revision, by their paths in the package.
#[derive(Debug, Default)]
pub struct Illustrated {
    /// The cover, unless the author gave one.
    pub cover: Option<PathBuf>,
    /// Whether that is a title card.
    pub cover_is_card: bool,
    /// The illustrations, by chapter, apart from the author's own files.
    pub chapters: BTreeMap<usize, PathBuf>,
}

/// The checkpoint that the article's pictures need, or `None` if they need no GPU. With `None` the
/// step runs in the desk's own lane.
pub fn checkpoint(
    _desk: &Desk,
    _package: &Package,
    _source: &Source,
) -> Result<Option<String>, Stop> {
    Ok(None)
}

/// The step. In the ComfyUI lane, `worker` is the index of the server whose lock is held.
pub fn run(desk: &Desk, package: &mut Package, _worker: usize, _cx: &Cx) -> Result<(), Stop> {
    let source = Source::read(package.folder())?;
    if source.cover().is_none() {
        let card =
            Card { title: source.title(), genre: source.keys.genre.as_deref(), byline: None };
        let drawn = card::draw(&card, &desk.templates().text(card::TEMPLATE)?)?;
        durable::write(&package.folder().join("generated/cover.png"), &drawn.png)?;
        record::write(&package.folder().join("generated/cover.json"), &drawn)?;
    }
    Ok(())
}

/// The pictures for the files as `source` has them, or `None` if some have yet to be made.
pub fn finished(
    _desk: &Desk,
    package: &Package,
    source: &Source,
) -> Result<Option<Illustrated>, Stop> {
    let cover = source.cover().is_none().then(|| PathBuf::from("generated/cover.png"));
    let is_made = cover.iter().all(|path| package.folder().join(path).exists());
    Ok(is_made.then(|| Illustrated {
        cover_is_card: cover.is_some(),
        cover,
        chapters: BTreeMap::new(),
    }))
}
