//! Text as people save and type it.

use unicode_normalization::UnicodeNormalization;

use crate::problem::Problem;

/// A file's text: UTF-8, or whichever Unicode encoding its byte-order mark names.
pub fn decode(bytes: &[u8]) -> Result<String, Problem> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        None => Ok(text.into_owned()),
        Some(offset) => Err(Problem::new("this is not Unicode text", "Save the file as UTF-8")
            .at_line(line_at(&text, offset))),
    }
}

/// The line, counted from 1, that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The form in which names are compared: blind to case, width and composition.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    caseless::default_case_fold_str(&text.nfkc().collect::<String>()).nfkc().collect()
}

/// The text on one line, with no control characters and single spaces.
pub fn one_line(text: &str) -> String {
    let breaks = |c: char| c == ' ' || c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    text.split(breaks).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// At most `limit` characters of the text, the last being `…` if it was cut.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    text.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold(word);
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &fold(candidate)), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_is_dropped_and_shift_jis_is_refused_at_its_line() {
        assert_eq!(decode("\u{FEFF}題".as_bytes()).unwrap(), "題");
        assert_eq!(decode(&[0xFF, 0xFE, 0x4C, 0x98]).unwrap(), "題");
        assert_eq!(decode(b"a\nb\n\x91\xE8").unwrap_err().line, Some(3));
    }

    #[test]
    fn folding_ignores_case_width_and_composition() {
        assert_eq!(fold("Ｇuide-カ\u{3099}イド"), fold("guide-ガイド"));
    }
}
