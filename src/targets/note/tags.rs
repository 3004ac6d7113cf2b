//! Tags that note will keep. It drops a bad one without a word, and all of them for a dot or a space.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::text;

/// The most that a note has been seen to take.
const MOST: usize = 98;

/// An article's tags as note gets them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Tags {
    /// The valid tags, without their `#`.
    pub valid: Vec<String>,
    /// What became of each tag that could not go as it was written.
    pub changes: Vec<String>,
}

/// Makes tags valid.
pub fn make_valid(written: &[String]) -> Tags {
    let (mut tags, mut seen) = (Tags::default(), BTreeSet::new());
    for written in written {
        let bare = written.trim().trim_start_matches(['#', '＃']);
        let tag = respell(bare);
        if tag.is_empty() || tags.valid.len() == MOST || !seen.insert(text::fold(&tag)) {
            tags.changes.push(format!("the tag `{bare}` is left out"));
            continue;
        }
        if tag != bare {
            tags.changes.push(format!("the tag `{bare}` becomes `{tag}`"));
        }
        tags.valid.push(tag);
    }
    tags
}

fn respell(tag: &str) -> String {
    static UNSAFE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[^\p{Hiragana}\p{Katakana}\p{Han}A-Za-z0-9ー・_]+").expect("a valid pattern")
    });
    // Without their accents and signs, `café`, `C++` and `C#` would be other words.
    let unaccented = tag.nfkd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).nfc();
    let spelt = unaccented.collect::<String>().replace("++", "pp").replace('#', "Sharp");
    let parts: Vec<_> = UNSAFE.split(&spelt).filter(|part| !part.is_empty()).collect();
    let tag = parts.join("_");
    let is_a_number = !tag.is_empty() && tag.chars().all(|c| c.is_ascii_digit());
    if is_a_number { format!("{tag}_") } else { tag }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tag_goes_in_a_form_that_note_keeps_or_is_reported() {
        let written = [
            "#自動化",
            "Node.js",
            "machine learning",
            "C++",
            "C#",
            "café",
            "ｶﾞｲﾄﾞ",
            "2027",
            "λ",
            "node-js",
        ];
        let tags = make_valid(&written.map(String::from));
        assert_eq!(
            tags.valid,
            ["自動化", "Node_js", "machine_learning", "Cpp", "CSharp", "cafe", "ガイド", "2027_"]
        );
        assert_eq!(tags.changes.len(), 9);
        assert_eq!(tags.changes[0], "the tag `Node.js` becomes `Node_js`");
        assert_eq!(tags.changes[7], "the tag `λ` is left out");
    }
}
