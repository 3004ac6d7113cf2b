//! What a page should show, and where on each site to look for it.

use std::collections::HashSet;

use serde::Serialize;
use url::Url;

use crate::document::{Block, BlockKind, Document};

/// An article as it should be found at one address.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expected {
    /// The address.
    pub url: Url,
    /// How that site's pages are built.
    pub site: Site,
    /// The title. An empty one is not looked for.
    pub title: String,
    /// Runs of the source's plain text, in order.
    pub passages: Vec<String>,
    /// All the text that the author meant to be shown as it is. Markdown in it raises no alarm.
    pub literal: String,
    /// The number of pictures in the body.
    pub pictures: usize,
    /// How many of those come before the first passage, where a cover could pass for them.
    pub opening_pictures: usize,
    /// Whether the page must show a cover as well.
    pub cover: bool,
    /// Whether the text may end at a paywall.
    pub paywalled: bool,
}

impl Expected {
    /// The page of an article. `document` is the body as it was published, with no title or cover
    /// at its top. A cover is not required until [`Self::cover`] is set.
    pub fn of(url: Url, site: Site, title: &str, document: &Document) -> Self {
        let blocks = document.all_blocks();
        // A theme may draw a diagram in place of its source, and a card in place of an address.
        let drawn: HashSet<&str> = (blocks.iter())
            .filter_map(|block| match &block.kind {
                BlockKind::Code(code) if code.language.as_deref() == Some("mermaid") => Some(code),
                _ => None,
            })
            .flat_map(|code| code.text.lines().map(str::trim))
            .collect();
        let is_address = |passage: &str| {
            passage.contains("://") && passage.chars().all(|c| c.is_ascii_graphic())
        };
        let mut passages = document.passages();
        passages.retain(|passage| !drawn.contains(passage.as_str()) && !is_address(passage));

        // Pictures in the first block with words count as opening ones, which errs towards no alarm.
        let has_words = |block: &&Block| {
            let alone = Document { blocks: vec![(*block).clone()], ..Document::default() };
            alone
                .passages()
                .iter()
                .any(|it| passages.contains(it) && it.contains(char::is_alphanumeric))
        };
        let wordless = document.blocks.iter().take_while(|block| !has_words(block)).count();
        let opening = document.blocks.iter().take(wordless + 1).cloned().collect();
        Self {
            literal: document.plain_text(),
            pictures: document.pictures().len(),
            opening_pictures: Document { blocks: opening, ..Document::default() }.pictures().len(),
            passages,
            ..Self::new(url, site, title)
        }
    }

    /// A page with this title, and as yet nothing else that must be on it.
    pub fn new(url: Url, site: Site, title: &str) -> Self {
        Self {
            url,
            site,
            title: title.to_owned(),
            passages: Vec::new(),
            literal: String::new(),
            pictures: 0,
            opening_pictures: 0,
            cover: false,
            paywalled: false,
        }
    }
}

/// CSS selectors for the parts of a site's pages. Where one matches nothing, as after a redesign,
/// the check goes on as it would on an unknown site.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Site {
    /// The article. Of several, the one with most of the text is taken.
    pub article: String,
    /// The title, if it may be something other than a heading.
    pub title: Option<&'static str>,
    /// The text within the article.
    pub body: Option<&'static str>,
    /// The cover's `img`.
    pub cover: Option<&'static str>,
    /// What the site inserts into the text.
    pub ignore: Option<&'static str>,
    /// What a reader would close before reading on.
    pub popups: &'static str,
    /// The sign that the rest is for paying readers.
    pub paywall: Option<&'static str>,
}

impl Site {
    /// Any site whose article is the page's `<article>`.
    pub fn article() -> Self {
        Self::with_article("article")
    }

    /// Any site whose article is what `selector` matches.
    pub fn with_article(selector: &str) -> Self {
        Self {
            article: selector.to_owned(),
            title: None,
            body: None,
            cover: None,
            ignore: None,
            popups: ":is(dialog, [role$=dialog], [class*=cookie i], [id*=cookie i]):has(button), \
                     [class*=subscribeDialog]",
            paywall: None,
        }
    }

    /// note.com.
    pub fn note() -> Self {
        Self {
            title: Some(".o-noteContentHeader__title"),
            body: Some(".note-common-styles__textnote-body"),
            cover: Some(".o-noteEyecatch img"),
            ignore: Some("figure[embedded-service], table-of-contents"),
            ..Self::article()
        }
    }

    /// Substack.
    pub fn substack() -> Self {
        Self {
            title: Some(".post-title"),
            body: Some(".available-content"),
            ignore: Some("[class^=subscription-widget], .button-wrapper"),
            popups: "[role=dialog], [class*=subscribeDialog], article > [class*=_background_], \
                     [class*=intro-popup], [class*=cookieBanner]",
            paywall: Some(".paywall-title, .paywall"),
            ..Self::article()
        }
    }
}
