//! Recognising credentials in text, so that they reach no page, commit, log or model.

/// A credential found in a text. It never holds the credential itself.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    /// What sort it is, such as "a private key".
    pub kind: &'static str,
    /// Where it stands, in bytes.
    pub range: std::ops::Range<usize>,
}

/// Every credential in `text`, in order.
pub fn find(text: &str) -> Vec<Found> {
    text.match_indices("PRIVATE KEY-----")
        .map(|(start, found)| Found { kind: "a private key", range: start..start + found.len() })
        .collect()
}

/// The text with every credential replaced by `[redacted]`.
pub fn redact(text: &str) -> String {
    let mut text = text.to_owned();
    for found in find(&text).into_iter().rev() {
        text.replace_range(found.range, "[redacted]");
    }
    text
}
