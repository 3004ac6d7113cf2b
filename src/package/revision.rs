//! `out/`: the released revision. Every copy, list and feed is made from it, never from the files
//! that can still be edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::manifest::{NoteOptions, SubstackOptions};
use super::names::OUT;
use crate::document::{self, Document};
use crate::files::Doing;
use crate::hash::Digest;
use crate::picture::Encoded;
use crate::problem::Problem;
use crate::record;
use crate::yaml::values::When;

/// The `src` under which [`Revision::pictures`] holds the illustration of a chapter.
pub fn illustration_src(chapter: usize) -> String {
    format!("generated/chapter-{chapter:02}.png")
}

/// An article as the guards released it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Revision {
    /// Names the article wherever it is published, and never changes.
    pub owner: String,
    /// The title, on one line.
    pub title: String,
    /// Lower-case ASCII letters, digits and hyphens; unique on this desk.
    pub slug: String,
    /// The author's description, if there is one.
    pub description: Option<String>,
    /// The date, with its offset.
    pub date: When,
    /// The tags, as the author wrote them.
    pub tags: Vec<String>,
    /// What concerns note alone.
    pub note: NoteOptions,
    /// What concerns Substack alone.
    pub substack: SubstackOptions,
    /// The cover, at exactly 1280x670.
    pub cover: Picture,
    /// Whether the cover is a title card, which repeats the title.
    pub cover_is_card: bool,
    /// The `src` of a picture in the text that is the cover's file.
    pub cover_src: Option<String>,
    /// Every picture of [`Self::document`], by its `src`.
    pub pictures: BTreeMap<String, Picture>,
    /// The illustrated chapters, with their captions.
    pub illustrations: Vec<(usize, Option<String>)>,
    /// The whole of `article.md`. It can hold private comments, so only its tree may go out.
    pub markdown: String,
}

/// A picture that is ready for the web: upright, resized and free of metadata.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// Its name in `out/pictures/`: the start of its hash, and its extension.
    pub file: String,
    /// The hash of its bytes.
    pub sha256: Digest,
    /// Its media type.
    pub mime: String,
    /// Its size in bytes.
    pub bytes: u64,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
}

impl Revision {
    /// The file that holds the revision of the package in `folder`.
    pub fn path(folder: &Path) -> PathBuf {
        folder.join(OUT).join("revision.json")
    }

    /// The released revision of the package in `folder`, if it has one.
    pub fn read(folder: &Path) -> io::Result<Option<Self>> {
        record::read(&Self::path(folder))
    }

    /// The hash of everything in it.
    pub fn hash(&self) -> Digest {
        Digest::of_json(self)
    }

    /// The body as every target shows it: illustrated, and with title and cover not repeated.
    pub fn document(&self) -> Result<Document, Problem> {
        let mut document = document::parse(&self.markdown)?;
        document.drop_title(&self.title);
        document.drop_leading_picture(|src| self.cover_src.as_deref() == Some(src));
        for (chapter, caption) in &self.illustrations {
            document.illustrate(*chapter, &illustration_src(*chapter), caption.as_deref());
        }
        Ok(document)
    }
}

impl Picture {
    /// The record of an encoded picture.
    pub fn of(encoded: &Encoded) -> Self {
        let sha256 = Digest::of(&encoded.bytes);
        Self {
            file: format!("{}.{}", sha256.short(16), encoded.format.extension()),
            sha256,
            mime: encoded.format.mime().to_owned(),
            bytes: encoded.bytes.len() as u64,
            width: encoded.width,
            height: encoded.height,
        }
    }

    /// Its file in the package in `folder`.
    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(OUT).join("pictures").join(&self.file)
    }

    /// Its bytes, from the package in `folder`, if they are still those that were released.
    pub fn read(&self, folder: &Path) -> io::Result<Vec<u8>> {
        let path = self.path(folder);
        let unchanged = |bytes: Vec<u8>| {
            let changed = || {
                io::Error::other(
                    "it has changed since its release; write `state: retry` to make it again",
                )
            };
            (Digest::of(&bytes) == self.sha256).then_some(bytes).ok_or_else(changed)
        };
        fs::read(&path).and_then(unchanged).doing("read", &path)
    }
}
