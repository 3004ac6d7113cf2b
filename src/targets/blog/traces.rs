//! Telling a generator's page from that of the revision before.
//!
//! Finding all the new words on a page does not prove a revision that only took something away, so
//! the page must also have lost what the revision dropped.

use scraper::{Html, Selector};
use serde::{Deserialize, Serialize};

use super::content;
use crate::document::{self, Document};
use crate::package::revision::Revision;

/// Fewer letters could be a theme's own words.
const SHORTEST_CLAUSE: usize = 10;

/// What a replaced revision showed and its successor does not.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Traces {
    /// The longest clause that was dropped, without white space.
    clause: Option<String>,
    /// The names of dropped pictures, without the extensions, which generators change.
    pictures: Vec<String>,
}

impl Traces {
    /// What the bundle with the text `old` has that `revision`, with the body `new`, lacks.
    pub fn of(old: &str, revision: &Revision, new: &Document) -> Self {
        let old = document::parse(old).unwrap_or_default();
        let description = revision.description.as_deref().unwrap_or_default();
        let kept = squeezed(&format!("{}{description}{}", revision.title, new.plain_text()));
        // Generators change punctuation, so only what lies between it can be looked for.
        let old_text = old.plain_text();
        let clauses = old_text.split(|c: char| !c.is_alphanumeric() && c != ' ').map(squeezed);
        let mut clauses: Vec<_> =
            clauses.filter(|it| it.chars().count() >= SHORTEST_CLAUSE).collect();
        clauses.sort_by_key(String::len);
        let dropped = |picture: document::PictureRef| {
            let file = picture.src.strip_prefix("./")?;
            let is_kept = content::pictures(revision).any(|kept| kept.file == file);
            Some(file.split_once('.').filter(|_| !is_kept)?.0.to_owned())
        };
        Self {
            clause: clauses.into_iter().rfind(|clause| !kept.contains(clause)),
            pictures: old.pictures().into_iter().filter_map(dropped).collect(),
        }
    }

    /// Whether the part of `page` that `selector` matches still has any of them.
    pub fn are_in(&self, page: &str, selector: &str) -> bool {
        let Ok(selector) = Selector::parse(selector) else { return false };
        let page = Html::parse_document(page);
        // Smaller matches are the theme's excerpts of other posts.
        let article =
            page.select(&selector).max_by_key(|it| it.text().map(str::len).sum::<usize>());
        article.is_some_and(|article| {
            let (text, html) = (squeezed(&article.text().collect::<String>()), article.html());
            self.clause.iter().any(|clause| text.contains(clause))
                || self.pictures.iter().any(|name| html.contains(name))
        })
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
