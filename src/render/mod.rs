//! The copies of a document: one tree in, one target's bytes out, with no I/O.

mod anchors;
mod assets;
mod blog;
mod html;
mod lower;
mod markdown;
mod math;
mod note;
mod substack;
mod words;

pub use self::assets::{Assets, Embed, EmbedRequest, PlacedPicture};
pub use self::markdown::markdown;
pub use self::math::mathml;
use crate::document::{Document, Remark};
use crate::target::Target;

/// One copy of a document.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rendered {
    /// The body: HTML for the blog and note, a JSON document for Substack.
    pub body: String,
    /// What this target cannot show as written, and the form that it took instead.
    pub changes: Vec<Remark>,
    /// The blog's headings, for a table of contents.
    pub toc: Vec<TocEntry>,
    /// The addresses that note would show as cards, given their keys in [`Assets::embeds`].
    pub embeds: Vec<EmbedRequest>,
}

/// A heading on the blog.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct TocEntry {
    /// 2 for a chapter, 3 for a section of one, and so on.
    pub level: u8,
    /// The id of its element.
    pub id: String,
    /// Its words, as plain text.
    pub title: String,
}

/// A site generator that the owner already uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    /// Hugo.
    Hugo,
    /// Zola.
    Zola,
    /// Astro.
    Astro,
}

/// Renders the body of a document for a target.
pub fn render(document: &Document, to: Target, assets: &Assets) -> Rendered {
    let mut rendered = match to {
        Target::Blog => blog::render(document, assets),
        Target::Note => note::render(document, assets),
        Target::Substack => substack::render(document, assets),
    };
    rendered.changes.sort();
    rendered.changes.dedup();
    rendered
}
