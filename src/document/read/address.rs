//! Addresses: which may be linked to, and where they end in running text.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

use crate::document::chars::{is_hiragana, is_wordlike};

/// The scheme as a browser would find it, in lower case.
fn scheme(url: &str) -> Option<String> {
    let (scheme, _) = url.split_once(':').filter(|(head, _)| !head.contains(['/', '?', '#']))?;
    let scheme: String = scheme.chars().filter(|c| *c > ' ').collect();
    let is_scheme =
        scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.'));
    is_scheme.then(|| scheme.to_ascii_lowercase())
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
    !src.trim().is_empty() && (scheme(src).is_none_or(is_known) || is_picture_data(src))
}

/// Whether an address is itself the bytes of a photograph or drawing, as word processors export them.
pub fn is_picture_data(src: &str) -> bool {
    let format = src.strip_prefix("data:image/").unwrap_or_default();
    ["png", "jpeg", "jpg", "gif", "webp"].iter().any(|known| format.starts_with(known))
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
    finder.kinds(&[LinkKind::Url]);
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut next = 0;
    for piece in text.split_inclusive(|c: char| !c.is_ascii()) {
        let offset = next;
        next += piece.len();
        let ascii = piece.trim_end_matches(|c: char| !c.is_ascii());
        for link in finder.links(ascii).filter(|link| is_web(link.as_str())) {
            let (start, end) = (offset + link.start(), offset + link.end());
            if found.last().is_none_or(|last| last.end <= start) {
                found.push(start..end + name_length(link.as_str(), &text[end..]));
            }
        }
    }
    found
}

/// How much of what follows the ASCII part of an address is a name that belongs to it.
fn name_length(url: &str, rest: &str) -> usize {
    let has_path = url.matches('/').count() > 3 || url.contains(['?', '#']);
    if !has_path || !url.ends_with(['/', '#', '=', '_']) {
        return 0;
    }
    let in_name = |c: char| (is_wordlike(c) && !is_hiragana(c)) || "-_/%#&=".contains(c);
    rest.len() - rest.trim_start_matches(in_name).len()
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
