//! A post's own content, rendered as far as is possible before its place on the blog is known.

use std::collections::BTreeMap;

use super::lists::{Card, Tag};
use super::theme::{Page, Theme};
use crate::document::Document;
use crate::package::revision::{Picture, Revision};
use crate::problem::Problem;
use crate::render::{self, Assets, Generator, PlacedPicture, TocEntry};
use crate::target::Target;
use crate::text;
use crate::yaml::values::When;

const SUMMARY_CHARS: usize = 120;

/// What is known of a post besides its text.
#[derive(Debug, Clone)]
pub struct Heading {
    /// Its title.
    pub title: String,
    /// The name of its folder.
    pub slug: String,
    /// The author's description, if there is one.
    pub description: Option<String>,
    /// Its date, with an offset.
    pub date: When,
    /// Its tags as written.
    pub tags: Vec<String>,
    /// The name of its cover's file, if it has a cover.
    pub cover: Option<String>,
    /// Whether that is a title card.
    pub cover_is_card: bool,
}

impl Heading {
    /// The heading of a released revision.
    pub fn of(revision: &Revision) -> Self {
        Self {
            title: revision.title.clone(),
            slug: revision.slug.clone(),
            description: revision.description.clone(),
            date: revision.date,
            tags: revision.tags.clone(),
            cover: Some(revision.cover.file.clone()),
            cover_is_card: revision.cover_is_card,
        }
    }
}

/// A post, ready to be placed.
#[derive(Debug)]
pub struct Content {
    /// Its card, under the slug that it asks for until it is placed.
    pub card: Card,
    /// Its tags.
    pub tags: Vec<Tag>,
    /// The author's description, if there is one.
    pub description: Option<String>,
    /// HTML for the built-in blog, Markdown for a generator.
    pub body: String,
    cover_is_card: bool,
    toc: Vec<TocEntry>,
    language: &'static str,
    minutes: usize,
}

impl Content {
    /// A released revision, for a generator or else for the built-in blog.
    pub fn released(revision: &Revision, generator: Option<Generator>) -> Result<Self, Problem> {
        Ok(Self::new(Heading::of(revision), &revision.document()?, &revision.pictures, generator))
    }

    /// A document whose `pictures` will lie beside its page.
    pub fn new(
        heading: Heading,
        document: &Document,
        pictures: &BTreeMap<String, Picture>,
        generator: Option<Generator>,
    ) -> Self {
        let Heading { title, slug, description, date, tags, cover, cover_is_card } = heading;
        let pictures = pictures.iter().map(|(src, picture)| (src.clone(), beside(picture)));
        let assets = Assets { pictures: pictures.collect(), ..Assets::default() };
        let (body, toc) = match generator {
            Some(generator) => (render::markdown(document, generator, &assets), Vec::new()),
            None => {
                let rendered = render::render(document, Target::Blog, &assets);
                (rendered.body, rendered.toc)
            }
        };
        let description = description.map(|it| text::one_line(&it)).filter(|it| !it.is_empty());
        let language = document.language();
        let summary = match &description {
            Some(description) => text::shorten(description, 2 * SUMMARY_CHARS),
            None if language == "ja" => document.summary(SUMMARY_CHARS),
            None => whole_words(document.summary(SUMMARY_CHARS * 3 / 2)),
        };
        let characters_a_minute = if language == "ja" { 600 } else { 1100 };
        Self {
            card: Card { slug, date, title, summary, cover: cover.unwrap_or_default() },
            tags: Tag::all(&tags),
            description,
            body,
            cover_is_card,
            toc,
            language,
            minutes: document.characters().div_ceil(characters_a_minute).max(1),
        }
    }

    /// Its page on the built-in blog, where it has this card and these tags.
    pub fn page(
        &self,
        theme: &Theme,
        card: &Card,
        tags: &[Tag],
        marker: &str,
    ) -> Result<String, Problem> {
        let page = Page {
            card,
            description: self.description.as_deref(),
            cover_is_card: self.cover_is_card,
            tags,
            toc: &self.toc,
            language: self.language,
            minutes: self.minutes,
            marker,
        };
        theme.post(&page, &self.body)
    }
}

/// Every picture of a revision, the cover first.
pub fn pictures(revision: &Revision) -> impl Iterator<Item = &Picture> {
    [&revision.cover].into_iter().chain(revision.pictures.values())
}

/// A shortened text without the word that was cut.
fn whole_words(text: String) -> String {
    let whole = text.strip_suffix('…').and_then(|cut| Some(cut.rsplit_once(' ')?.0));
    whole.map(|whole| format!("{whole}…")).unwrap_or(text)
}

/// A picture that is served beside the page that shows it.
pub fn beside(picture: &Picture) -> PlacedPicture {
    let Picture { file, mime, bytes, width, height, .. } = picture.clone();
    PlacedPicture { url: format!("./{file}"), width, height, bytes, mime }
}
