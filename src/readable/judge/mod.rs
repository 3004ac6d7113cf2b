//! The rules of the page check. They see only plain data.

mod identity;
mod markdown;
mod passages;
mod pictures;

use url::Url;

use self::passages::Found;
use super::page::{Article, Layout, Page};
use super::{Defect, Expected, Kind, Viewport};
use crate::problem::Problem;
use crate::services::browser::Landing;
use crate::stop::Stop;
use crate::text;

/// The width of the phone, in CSS pixels.
pub(super) const PHONE_WIDTH: u32 = 390;

/// The titles of Cloudflare's challenge pages.
const CHALLENGES: [&str; 3] = ["Just a moment", "Attention Required!", "しばらくお待ちください"];

/// The defects of a page, or why it cannot be judged now.
pub(super) fn page(
    expected: &Expected,
    landing: &Landing,
    page: &Page,
    viewport: Viewport,
) -> Result<Vec<Defect>, Stop> {
    let defect = |(kind, detail)| Defect { kind, viewport, detail };
    if page.articles.is_empty() && CHALLENGES.iter().any(|sign| landing.title.starts_with(sign)) {
        return Err(challenge(&expected.url));
    }
    if let status @ (408 | 429 | 500..) = landing.status {
        return Err(Stop::Later(format!("{} answers with status {status}", expected.url)));
    }
    let candidates = page.articles.iter().map(|article| (article, Found::of(expected, article)));
    let best = candidates.min_by_key(|(_, found)| found.missing_bytes);
    let (article, found) = match identity::confirm(expected, landing, page, best) {
        Ok(best) => best,
        Err(detail) => return Ok(vec![defect((Kind::WrongPage, detail))]),
    };
    let cut = expected.paywalled && page.paywall;
    let findings = [
        (Kind::Truncated, identity::hidden_title(expected, page)),
        (Kind::Truncated, found.shortfall(expected, cut)),
        (Kind::MissingImage, pictures::missing(expected, article, &found, cut)),
        (Kind::DoubleCover, pictures::double_cover(expected, article, &found)),
        (Kind::Overlap, overlap(article)),
        (Kind::HorizontalScroll, page.layout.as_ref().and_then(|it| too_wide(it, viewport))),
        (Kind::RawMarkdown, markdown::leaked(expected, article)),
    ];
    Ok(findings
        .into_iter()
        .filter_map(|(kind, detail)| Some((kind, detail?)))
        .map(defect)
        .collect())
}

pub(super) fn challenge(url: &Url) -> Stop {
    Stop::Login(Problem::new(
        format!("{url} shows a challenge, so the article cannot be checked"),
        "Do not resend it. Open the page yourself, and if the site is yours, let this machine in",
    ))
}

fn overlap(article: &Article) -> Option<String> {
    let first = article.overlap.as_ref()?;
    Some(match &first.under {
        Some(other) => format!("{} and {} lie on each other", quote(&first.text), quote(other)),
        None => format!("{} is covered by a box or picture", quote(&first.text)),
    })
}

fn too_wide(layout: &Layout, viewport: Viewport) -> Option<String> {
    if viewport == Viewport::Mobile && layout.width > PHONE_WIDTH {
        let width = layout.width;
        return Some(format!("a phone gets a page {width} px wide; check the viewport meta tag"));
    }
    layout.protruding.as_ref().map(|tag| format!("<{tag}> makes the page wider than the screen"))
}

/// The letters and digits of a text. Sites change its quotes, dashes, spaces and case at will.
fn letters(text: &str) -> String {
    let mut letters = text::fold(text);
    letters.retain(char::is_alphanumeric);
    letters
}

/// The start of a text, for a message.
fn quote(text: &str) -> String {
    format!("\"{}\"", text::shorten(&text::one_line(text), 40))
}
