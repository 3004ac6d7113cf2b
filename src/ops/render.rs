//! One copy of an article, with no desk and no network.

use std::path::Path;

use super::gather::{self, not_an_article};
use crate::document::{self, Document};
use crate::package::listing::{self, Listing};
use crate::package::manifest::{Cover, Manifest, ManifestFile};
use crate::package::names::{self, ARTICLE};
use crate::problem::Problem;
use crate::{files, limits, text};

/// The body of a folder or Markdown file as the targets would show it, and its title if it has one.
/// Without a title of its own, a leading H1 stays in the body.
pub fn body(path: &Path) -> Result<(Document, Option<String>), Problem> {
    // A copy goes nowhere, so a file whose manifest is in doubt is shown without it.
    let path = &gather::whole_article(path).unwrap_or_else(|_| path.to_owned());
    let (file, keys) = if path.is_dir() {
        let listing = Listing::scan(&path.canonicalize().map_err(not_an_article)?)?;
        let keys = listing
            .paths()
            .any(names::is_manifest)
            .then(|| ManifestFile::read(listing.folder())?.keys());
        (
            path.join(gather::text_among(listing.paths()).unwrap_or(ARTICLE)),
            keys.transpose()?.unwrap_or_default(),
        )
    } else {
        (path.to_owned(), Manifest::default())
    };
    let bytes = files::read(&file, limits::ARTICLE_BYTES).map_err(not_an_article)?;
    let mut document = text::decode(&bytes)
        .and_then(|text| document::parse(&text))
        .map_err(|problem| problem.in_file(&file))?;
    let title = keys.title.or_else(|| document.front.title.clone());
    if let Some(title) = &title {
        document.drop_title(title);
    }
    let cover = match keys.cover {
        Some(Cover::File(src)) => Some(src),
        _ => document.front.cover.clone(),
    };
    let file_of =
        |src: &str| listing::spellings(src).unwrap_or_else(|_| vec![src.to_owned()]).swap_remove(0);
    let bytes_of =
        |src: &str| files::read(&file.with_file_name(file_of(src)), limits::FILE_BYTES).ok();
    document.drop_leading_picture(|src| {
        cover.as_deref().is_some_and(|cover| {
            file_of(cover) == file_of(src)
                || bytes_of(cover).is_some_and(|it| bytes_of(src) == Some(it))
        })
    });
    for wanted in keys.illustrations.iter().flatten() {
        if let Some(src) = &wanted.file {
            document.illustrate(wanted.chapter, src, wanted.caption.as_deref());
        }
    }
    Ok((document, title))
}
