//! What a page should show, and where on each site to look for it.

use serde::Serialize;
use url::Url;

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
            popups: "dialog:has(button), [role=dialog]:has(button), [class*=subscribeDialog], \
                     [class*=cookieBanner]",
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
