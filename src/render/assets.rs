//! What a copy refers to that only its target can supply.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::document::Picture;

/// Where a copy's pictures and cards are. Without an entry, a picture keeps the reference that the
/// author wrote and a card is a plain link.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Assets {
    /// The pictures, by their reference as written.
    pub pictures: BTreeMap<String, PlacedPicture>,
    /// note's cards, by their address.
    pub embeds: BTreeMap<String, Embed>,
    /// The references to pictures that note or Substack would not take. Words mark their places.
    pub refused: BTreeSet<String>,
    /// The article's address on the blog. On note and Substack a relative link is resolved against
    /// it, and without it is plain words.
    pub home: Option<url::Url>,
}

/// A picture as a target serves it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedPicture {
    /// Its address, ready to use.
    pub url: String,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The size of its file.
    pub bytes: u64,
    /// Its media type, such as `image/png`.
    pub mime: String,
}

/// A card that note has registered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Embed {
    /// note's word for the kind of card.
    pub service: String,
    /// The key that note gave it.
    pub key: String,
}

/// A card that note must register before it can be shown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EmbedRequest {
    /// The address.
    pub url: String,
    /// note's word for the kind of card: `note` for one of its own articles.
    pub service: &'static str,
}

impl Assets {
    /// The address at which a picture is served.
    pub(super) fn url<'a>(&'a self, picture: &'a Picture) -> &'a str {
        self.pictures.get(&picture.src).map_or(&picture.src, |placed| &placed.url)
    }

    /// The width and height at which to show a picture in a column so wide, if they are known.
    pub(super) fn size(&self, picture: &Picture, column: u32) -> Option<(u32, u32)> {
        let placed = self.pictures.get(&picture.src).filter(|placed| placed.width > 0)?;
        let width = picture.width.unwrap_or(placed.width).min(column);
        let height = f64::from(placed.height) * f64::from(width) / f64::from(placed.width);
        Some((width, (height.round() as u32).max(1)))
    }
}
