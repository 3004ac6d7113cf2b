//! What was seen on a page, before any judgement.

use percent_encoding::percent_decode_str;
use serde::Deserialize;

use crate::text;

#[derive(Debug, Default, Deserialize)]
pub(super) struct Page {
    pub headings: Vec<Heading>,
    /// Every element that could be the article.
    pub articles: Vec<Article>,
    pub paywall: bool,
    /// Known only to a browser.
    pub layout: Option<Layout>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Heading {
    pub text: String,
    /// Whether it is an `h1`, or the site's own element for a title.
    pub top: bool,
    pub linked: bool,
    pub shown: bool,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct Article {
    /// The text that a reader can see, with a line break after each block.
    pub runs: Vec<Run>,
    /// The pictures that take up room in it, after any large ones above it.
    pub pictures: Vec<Picture>,
    /// The first place where its text lies under something.
    pub overlap: Option<Overlap>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Run {
    pub text: String,
    /// Whether it is code, math, or a link to a heading or tag, where any symbol may be meant.
    pub verbatim: bool,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct Picture {
    pub source: String,
    /// The number of runs before it.
    pub after: usize,
    pub state: Loading,
    /// Whether it is too big to be an icon or an avatar.
    pub large: bool,
    /// Whether the site marks it as the cover.
    pub cover: bool,
    /// The colours of its middle on a coarse grid, where the browser may read them.
    pub thumbnail: Option<Vec<u8>>,
}

impl Picture {
    /// Its address without the query, where resizing services put their sizes and signatures.
    pub fn address(&self) -> &str {
        self.source.split(['?', '#']).next().unwrap_or_default()
    }

    /// The name of its file.
    pub fn name(&self) -> String {
        let address = percent_decode_str(self.address()).decode_utf8_lossy();
        text::shorten(address.rsplit('/').next().unwrap_or_default(), 80)
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Loading {
    #[default]
    Loaded,
    Broken,
    Pending,
}

#[derive(Debug, Deserialize)]
pub(super) struct Overlap {
    pub text: String,
    /// The text that lies on it, or `None` for a box.
    pub under: Option<String>,
}

/// Sizes in CSS pixels.
#[derive(Debug, Deserialize)]
pub(super) struct Layout {
    /// The width that the page was laid out for.
    pub width: u32,
    pub height: u32,
    /// If the page scrolls sideways, the tag of an element that sticks out.
    pub protruding: Option<String>,
}
