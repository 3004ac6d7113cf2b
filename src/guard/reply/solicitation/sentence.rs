//! The sentences of a message, with names marked and the items of a list put in their context.

use super::names;
use crate::guard::reply::pattern::Pattern;
use crate::guard::reply::prose;

/// A short item of a list, or the number that stands before one.
static ITEM: Pattern = Pattern::new(&[r"^(?:[・•●■□◆*-]|\d{1,2}[.)]|[a-h]\)).{0,32}$"]);
static ITEM_NUMBER: Pattern = Pattern::new(&[r"^\d{1,2}\.$"]);

/// Bytes in the longest sentence that is taken to introduce a list.
const INTRODUCTION_BYTES: usize = 200;

/// A sentence of a normalised text.
pub struct Sentence<'a> {
    /// As it stands.
    pub text: &'a str,
    /// With each name replaced by its mark. An item comes after the sentence that introduces its
    /// list, which alone tells whether `・電話番号` is asked of us or goes on a flyer.
    pub marked: String,
}

/// The sentences of a normalised text.
pub fn sentences(text: &str) -> Vec<Sentence<'_>> {
    let mut sentences = Vec::new();
    let (mut introduction, mut previous) = ("", "");
    for text in prose::sentences(text) {
        let marked = if ITEM.is_match(text) || ITEM_NUMBER.is_match(previous) {
            names::marked(&format!("{introduction}・{text}"))
        } else {
            introduction = if text.len() <= INTRODUCTION_BYTES { text } else { "" };
            names::marked(text)
        };
        sentences.push(Sentence { text, marked });
        previous = text;
    }
    sentences
}
