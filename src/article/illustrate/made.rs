//! A picture in `generated/`, and the JSON of the same name that says how to make it again.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::article::ledger::Recipe;
use crate::hash::Digest;
use crate::package::names::GENERATED;
use crate::picture::card::{self, Card};
use crate::picture::{self, Generated};
use crate::problem::Problem;
use crate::{durable, record, text};

/// A place in an article for a picture that the desk makes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    /// The cover.
    Cover,
    /// Under the heading of this chapter.
    Chapter(usize),
}

impl Slot {
    /// The slot that a person means by `cover`, `chapter-02`, `2` or the path of either file.
    pub fn named(name: &str) -> Option<Self> {
        match text::fold(Path::new(name).file_stem()?.to_str()?).as_str() {
            "cover" => Some(Self::Cover),
            stem => stem.trim_start_matches("chapter-").parse().ok().map(Self::Chapter),
        }
    }

    /// Its picture, relative to the package.
    pub fn png(self) -> PathBuf {
        Path::new(GENERATED).join(format!("{self}.png"))
    }

    /// Its record, relative to the package.
    pub fn json(self) -> PathBuf {
        self.png().with_extension("json")
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cover => f.write_str("cover"),
            Self::Chapter(number) => write!(f, "chapter-{number:02}"),
        }
    }
}

/// All that the manifest says about one picture. It is drawn again only when this changes.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keys {
    pub prompt: Option<String>,
    pub seed: Option<u64>,
    pub genre: Option<String>,
}

/// The record of a picture.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Made {
    /// The hash of the file.
    pub sha256: Digest,
    /// The hash of what it shows, whatever the compression.
    pub pixels: Digest,
    pub width: u32,
    pub height: u32,
    pub made_at: Timestamp,
    pub manifest: Keys,
    #[serde(flatten)]
    pub origin: Origin,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "maker", rename_all = "lowercase")]
pub enum Origin {
    Comfyui {
        server_version: String,
        /// What the vision model has against the picture.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        objection: Option<String>,
        #[serde(flatten)]
        recipe: Box<Recipe>,
    },
    Card {
        title: String,
        genre: Option<String>,
        /// The version of the desk, which drew it.
        version: String,
        /// The font, line breaks and colours that it came out with.
        layout: Value,
        /// The text of `templates/card.svg`.
        template: String,
    },
}

/// A picture that is not yet on disk.
#[derive(Debug)]
pub struct Fresh {
    pub picture: Generated,
    pub origin: Origin,
}

impl Fresh {
    /// Draws a title card.
    pub fn card(title: &str, genre: Option<&str>, template: String) -> Result<Self, Problem> {
        let drawn = card::draw(&Card { title, genre, byline: None }, &template)?;
        let origin = Origin::Card {
            title: title.to_owned(),
            genre: genre.map(str::to_owned),
            version: env!("CARGO_PKG_VERSION").into(),
            layout: json!(drawn),
            template,
        };
        Ok(Self { picture: picture::generated(&drawn.png)?, origin })
    }

    /// Stores the picture and then its record, which vouches for it.
    pub fn keep(self, folder: &Path, slot: Slot, keys: Keys, at: Timestamp) -> io::Result<()> {
        let Self { picture: Generated { png, width, height, pixels, .. }, origin } = self;
        durable::write(&folder.join(slot.png()), &png)?;
        let sha256 = Digest::of(&png);
        let made = Made { sha256, pixels, width, height, made_at: at, manifest: keys, origin };
        record::write(&folder.join(slot.json()), &made)
    }
}

impl Made {
    /// The record of a slot of the package in `folder`.
    pub fn read(folder: &Path, slot: Slot) -> io::Result<Option<Self>> {
        record::read(&folder.join(slot.json()))
    }

    /// Whether the picture on disk is the one that this describes.
    pub fn is_intact(&self, folder: &Path, slot: Slot) -> bool {
        fs::read(folder.join(slot.png())).is_ok_and(|png| Digest::of(png) == self.sha256)
    }
}
