//! What a list says of a post, and which lists there are.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::text;
use crate::yaml::values::When;

/// A post as a list shows it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Card {
    /// The name of its folder, which tells it from every other post.
    pub slug: String,
    /// Its date, with an offset.
    pub date: When,
    /// Its title.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// Its description, or else its opening words.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub summary: String,
    /// The name of its cover's file.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub cover: String,
}

impl Card {
    /// The moment that lists are ordered by.
    pub fn moment(&self) -> Timestamp {
        self.date.timestamp(&TimeZone::UTC)
    }
}

/// A tag, and the name that it has in addresses.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Tag {
    /// Lower-case ASCII, the same for every spelling that differs in case or width.
    pub slug: String,
    /// As the author wrote it.
    pub name: String,
}

impl Tag {
    /// The distinct tags among those written.
    pub fn all(written: &[String]) -> Vec<Self> {
        let mut tags = Vec::<Self>::new();
        for tag in written.iter().map(|name| Self::new(name)) {
            if !tag.name.is_empty() && tags.iter().all(|known| known.slug != tag.slug) {
                tags.push(tag);
            }
        }
        tags
    }

    fn new(written: &str) -> Self {
        const LONGEST: usize = 40;
        let name = text::one_line(written);
        let folded = text::fold(&name).replace(' ', "-");
        let words = folded.split(|c: char| !c.is_ascii_alphanumeric());
        let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        slug.truncate(LONGEST);
        // What ASCII cannot say, as in 自動化 or C++, a hash does.
        if slug != folded {
            slug =
                format!("{slug}-{}", Digest::of(&folded).short(8)).trim_start_matches('-').into();
        }
        Self { slug, name }
    }
}

/// A list of posts in order of date, cut into pages that are numbered from the oldest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum List {
    /// All posts, for readers.
    Archive,
    /// All posts, for search engines.
    Sitemap,
    /// The posts with the tag of this slug.
    Tag(String),
}

impl List {
    /// The lists that a post with these tags is on.
    pub fn of(tags: &[Tag]) -> Vec<Self> {
        let tags = tags.iter().map(|tag| Self::Tag(tag.slug.clone()));
        [Self::Archive, Self::Sitemap].into_iter().chain(tags).collect()
    }

    /// Its name in the record.
    pub(super) fn key(&self) -> String {
        match self {
            Self::Archive => "archive".into(),
            Self::Sitemap => "sitemap".into(),
            Self::Tag(slug) => format!("tags/{slug}"),
        }
    }

    /// The number of posts after which a new page is begun.
    pub(super) fn page_size(&self) -> usize {
        match self {
            Self::Archive => 18,
            Self::Sitemap => 250,
            Self::Tag(_) => 50,
        }
    }

    /// As much of a card as this list shows.
    pub(super) fn abridge(&self, card: &Card) -> Card {
        let bare = || Card { summary: String::new(), cover: String::new(), ..card.clone() };
        match self {
            Self::Archive => card.clone(),
            Self::Sitemap => Card { title: String::new(), ..bare() },
            Self::Tag(_) => bare(),
        }
    }

    /// How many of so many pages have a file of their own. The others make up the list's front:
    /// the newest two, so that it is never nearly empty.
    pub(super) fn filed(&self, pages: usize) -> usize {
        match self {
            Self::Sitemap if pages > 1 => pages,
            Self::Sitemap => 0,
            Self::Archive | Self::Tag(_) => pages.saturating_sub(2),
        }
    }

    /// The address of a page, or of the front, below the site's.
    pub fn address(&self, page: Option<usize>) -> String {
        match (self, page) {
            (Self::Archive, None) => String::new(),
            (Self::Archive, Some(page)) => format!("archive/{page}/"),
            (Self::Sitemap, None) => "sitemap.xml".into(),
            (Self::Sitemap, Some(page)) => format!("sitemaps/{page}.xml"),
            (Self::Tag(slug), None) => format!("tags/{slug}/"),
            (Self::Tag(slug), Some(page)) => format!("tags/{slug}/{page}/"),
        }
    }
}
