//! Whether every picture is there, and the cover only once.

use super::passages::Found;
use crate::readable::Expected;
use crate::readable::page::{Article, Loading, Picture};

/// How far a colour of one picture strays, at most and on average, when it is scaled and
/// compressed again.
const STRAY: (u8, usize) = (48, 4);

/// If the page is `cut` by a paywall, pictures may be absent, though not broken.
pub(super) fn missing(
    expected: &Expected,
    article: &Article,
    found: &Found,
    cut: bool,
) -> Option<String> {
    if let Some(broken) = article.pictures.iter().find(|it| it.state == Loading::Broken) {
        return Some(format!("the picture \"{}\" does not load", broken.name()));
    }
    let (above, within) = split(article, found);
    // Small ones above the text are avatars and icons, unless the author put some there.
    let above = above.iter().filter(|it| it.large || expected.opening_pictures > 0).count();
    let shown = within.len() + above.min(expected.opening_pictures);
    if !cut && shown < expected.pictures {
        return Some(format!("{shown} of the body's {} pictures are shown", expected.pictures));
    }
    let has_cover = article.pictures.iter().any(|picture| picture.cover)
        || above > expected.opening_pictures
        || within.len() + above > expected.pictures;
    (expected.cover && !has_cover).then(|| "the cover is not shown".to_owned())
}

/// An author may show the cover again further down. It is doubled if its copy is above the text
/// as well, or is a picture that the source does not have.
pub(super) fn double_cover(
    expected: &Expected,
    article: &Article,
    found: &Found,
) -> Option<String> {
    let (above, within) = split(article, found);
    let extra = within.len() + expected.opening_pictures > expected.pictures;
    let pictures = if extra { &article.pictures } else { above };
    let mut covers = pictures.iter().enumerate().take(above.len().max(1));
    let (_, cover) = covers.find(|&(index, cover)| {
        cover.large && pictures[index + 1..].iter().any(|it| it.large && look_alike(cover, it))
    })?;
    Some(format!("the cover \"{}\" is shown twice", cover.name()))
}

/// The pictures above the text, and those within it.
fn split<'a>(article: &'a Article, found: &Found) -> (&'a [Picture], &'a [Picture]) {
    article.pictures.split_at(article.pictures.partition_point(|it| it.after <= found.runs_above))
}

fn look_alike(a: &Picture, b: &Picture) -> bool {
    match (&a.thumbnail, &b.thumbnail) {
        (Some(a), Some(b)) => {
            let strays = || a.iter().zip(b).map(|(a, b)| a.abs_diff(*b));
            strays().all(|stray| stray <= STRAY.0)
                && strays().map(usize::from).sum::<usize>() <= STRAY.1 * a.len()
        }
        // Some services name the picture in the query, so an address must end in a file's name.
        _ => a.source == b.source || (a.address() == b.address() && a.name().contains('.')),
    }
}
