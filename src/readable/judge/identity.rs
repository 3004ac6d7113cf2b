//! Whether a page is the article's own. Many hosts answer any address with their home page, which
//! may well list the title and the opening lines.

use super::passages::Found;
use super::{letters, quote};
use crate::readable::Expected;
use crate::readable::page::{Article, Heading, Page};
use crate::services::browser::Landing;

/// The likeliest article if this is its page, or else what the page is.
pub(super) fn confirm<'a>(
    expected: &Expected,
    landing: &Landing,
    page: &Page,
    likeliest: Option<(&'a Article, Found)>,
) -> Result<(&'a Article, Found), String> {
    if landing.status >= 400 {
        return Err(format!("the address answers with status {}", landing.status));
    }
    let place =
        if landing.url.path().trim_end_matches('/') == expected.url.path().trim_end_matches('/') {
            "the page".to_owned()
        } else {
            format!("the address leads to {}, which", landing.url.path())
        };
    let Some((article, found)) = likeliest else {
        return Err(format!("{place} has no `{}` element", expected.site.article));
    };

    let title = letters(&expected.title);
    let (whole, alone) = (found.missing.is_empty(), page.articles.len() == 1);
    let is_own_heading = |heading: &Heading| match (heading.top, heading.linked) {
        (true, false) => alone || whole || page.headings.iter().filter(|it| it.top).count() == 1,
        // Some themes link a title to itself, or keep `h1` for the site's name. So do lists.
        (true, true) | (false, false) => alone && whole,
        (false, true) => false,
    };
    let named = letters(&landing.title).contains(&title);
    let headed = titles(expected, page).any(is_own_heading);
    let plain = || titles(expected, page).next().is_none() && found.text.contains(&title);
    if !(named || headed || (alone && whole && plain())) {
        return Err(format!("{place} is not that of {}", quote(&expected.title)));
    }
    // A short title is easily part of another.
    let exact = || titles(expected, page).any(|heading| letters(&heading.text) == title);
    if found.is_next_to_nothing() && !exact() {
        return Err(format!("{place} shows another article"));
    }
    Ok((article, found))
}

pub(super) fn hidden_title(expected: &Expected, page: &Page) -> Option<String> {
    let shown = titles(expected, page).map(|heading| heading.shown).max()?;
    (!shown).then(|| "the title is hidden or cut off".to_owned())
}

/// The headings that hold the title.
fn titles<'a>(expected: &Expected, page: &'a Page) -> impl Iterator<Item = &'a Heading> {
    let title = letters(&expected.title);
    page.headings
        .iter()
        .filter(move |heading| !title.is_empty() && letters(&heading.text).contains(&title))
}
