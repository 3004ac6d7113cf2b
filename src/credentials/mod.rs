//! Recognising credentials in text, so that they reach no page, commit, log or model.
//!
//! Every logged line and every committed file passes through here, so the scans compile no pattern
//! and take time in proportion to the text.

mod assigned;
mod keys;
mod placeholder;
mod tokens;

use std::ops::Range;

/// A credential found in a text. It never holds the credential itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    /// What sort it is, such as "a private key".
    pub kind: &'static str,
    /// Where it stands, in bytes.
    pub range: Range<usize>,
}

/// Every credential in `text`, in order and without overlap.
pub fn find(text: &str) -> Vec<Found> {
    let mut found: Vec<_> = keys::find(text)
        .chain(tokens::find(text))
        .chain(assigned::cookies(text))
        .chain(assigned::url_passwords(text))
        .chain(assigned::named_values(text))
        .chain(assigned::arguments(text))
        .collect();
    // The sort is stable, so of two that start together the more exact scan gives the name.
    found.sort_by_key(|found| found.range.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.range.start < earlier.range.end;
        if overlaps {
            earlier.range.end = earlier.range.end.max(later.range.end);
        }
        overlaps
    });
    found
}

/// The text with every credential replaced by `[redacted]`.
pub fn redact(text: &str) -> String {
    let mut redacted = String::with_capacity(text.len());
    let mut copied = 0;
    for Found { range, .. } in find(text) {
        redacted.push_str(&text[copied..range.start]);
        redacted.push_str("[redacted]");
        copied = range.end;
    }
    redacted + &text[copied..]
}

/// The longest start of `text` whose bytes are all ASCII and `accepted`.
fn leading(text: &str, accepted: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().take_while(|&byte| byte.is_ascii() && accepted(byte)).count()]
}

/// Each unbroken run of at least `shortest` ASCII bytes that are `accepted`, with its offset.
fn runs(
    text: &str,
    shortest: usize,
    accepted: impl Fn(u8) -> bool + Copy,
) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    text.as_bytes().split(move |&byte| !(byte.is_ascii() && accepted(byte))).filter_map(
        move |run| {
            let start = next;
            next += run.len() + 1;
            (run.len() >= shortest).then(|| (start, &text[start..start + run.len()]))
        },
    )
}

/// Accepts letters, digits and the given symbols.
fn alphanumeric_or(symbols: &str) -> impl Fn(u8) -> bool + Copy {
    move |byte| byte.is_ascii_alphanumeric() || symbols.as_bytes().contains(&byte)
}
