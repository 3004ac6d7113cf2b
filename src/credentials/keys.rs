//! Private keys in their text armour: PEM, OpenSSH, PGP and PuTTY.

use super::{Found, alphanumeric_or, placeholder, runs};

const DASHES: &str = "-----";
/// How far the key may stand from its opening line: room for `Proc-Type` or `Comment` headers.
const HEADERS_BYTES: usize = 300;

pub(super) fn find(text: &str) -> impl Iterator<Item = Found> {
    let armoured = text.match_indices("-----BEGIN ").filter_map(|(start, _)| {
        let (label, body) = text[start + DASHES.len()..].split_once(DASHES)?;
        let is_private = label.ends_with("PRIVATE KEY") || label.ends_with("PRIVATE KEY BLOCK");
        is_private.then_some((start, text.len() - body.len(), DASHES))
    });
    let putty = text
        .match_indices("Private-Lines: ")
        .map(|(start, label)| (start, start + label.len(), "Private-"));
    armoured.chain(putty).filter_map(|(start, body, closing)| {
        let end = body + key_length(&text[body..], closing)?;
        Some(Found { kind: "a private key", range: start..end })
    })
}

/// The length of the key that `text` starts with. An opening line with no key under it, as a manual
/// shows one, has none.
fn key_length(text: &str, closing: &str) -> Option<usize> {
    let (body, rest) = text.split_at(text.find(closing).unwrap_or(text.len()));
    let (first, line) = runs(body, 24, alphanumeric_or("+/=")).next()?;
    let key = &body[first..];
    let is_abridged = line.len() < 64 && placeholder::is_ellipsis(&key[line.len()..]);
    if first > HEADERS_BYTES || is_abridged || placeholder::is_marked(line) {
        return None;
    }
    if rest.starts_with("-----END") {
        return Some(body.len());
    }
    // A key that was cut short ends with its paragraph.
    let lines = key.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
    Some(first + lines.map(str::len).sum::<usize>())
}
