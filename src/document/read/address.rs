//! Addresses: which may be linked to, and where they end in running text.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use crate::document::chars::{is_hiragana, is_wordlike};

/// The scheme as a browser would find it, in lower case.
fn scheme(url: &str) -> Option<String> {
    let (scheme, _) = url.split_once(':').filter(|(head, _)| !head.contains(['/', '?', '#']))?;
    let scheme: String = scheme.chars().filter(|c| *c > ' ').collect();
    scheme.is_ascii().then(|| scheme.to_ascii_lowercase())
}

/// Whether following a link can do no more than open a page or start an email.
pub fn is_safe(url: &str) -> bool {
    matches!(scheme(url).as_deref(), None | Some("http" | "https" | "mailto"))
}

/// Whether an address is an http(s) one.
pub fn is_web(url: &str) -> bool {
    let starts_with =
        |head: &str| url.get(..head.len()).is_some_and(|it| it.eq_ignore_ascii_case(head));
    starts_with("https://") || starts_with("http://")
}

/// Whether an address could be a picture's. A Windows path is let through, to be reported as a
/// picture that is missing.
pub fn may_be_picture(src: &str) -> bool {
    let is_known = |scheme: String| scheme.len() == 1 || scheme == "file" || is_web(src);
    !src.trim().is_empty() && scheme(src).is_none_or(is_known)
}

/// The ranges of the http(s) addresses in running text.
///
/// Japanese puts no space after an address, so one ends with its ASCII, unless that stops where a
/// name must follow: `/wiki/日本語を参照` runs up to the particle.
pub fn find(text: &str) -> Vec<Range<usize>> {
    if !text.contains("://") {
        return Vec::new();
    }
    let mut finder = LinkFinder::new();
    finder.kinds(&[LinkKind::Url]).url_can_be_iri(false);
    let mut found: Vec<Range<usize>> = Vec::new();
    for link in finder.links(text).filter(|link| is_web(link.as_str())) {
        if found.last().is_some_and(|last| last.end > link.start()) {
            continue;
        }
        let rest = &text[link.end()..];
        let has_path = link.as_str().matches('/').count() > 3 || link.as_str().contains(['?', '#']);
        let is_cut = has_path && link.as_str().ends_with(['/', '#', '=', '_']);
        let in_name = |c: char| (is_wordlike(c) && !is_hiragana(c)) || "-_/%#&=".contains(c);
        let name = if is_cut { rest.len() - rest.trim_start_matches(in_name).len() } else { 0 };
        found.push(link.start()..link.end() + name);
    }
    found
}

/// Whether a line is one address and nothing else.
pub fn is_alone(line: &str) -> bool {
    let is_prose = |c: char| c.is_whitespace() || (!c.is_ascii() && !is_wordlike(c) && c != '・');
    is_web(line)
        && !line.contains(is_prose)
        && find(line)
            .first()
            .is_some_and(|url| url.end == line.len() || !line[url.clone()].is_ascii())
}

/// The page that an embed such as `@[youtube](id)` stands for.
pub fn of_embed(service: &str, target: &str) -> Option<String> {
    let base = match service {
        _ if is_web(target) => "",
        "youtube" => "https://www.youtube.com/watch?v=",
        "speakerdeck" => "https://speakerdeck.com/player/",
        "slideshare" => "https://www.slideshare.net/slideshow/embed_code/key/",
        _ => return None,
    };
    Some(format!("{base}{target}"))
}
