//! Emphasis that works in Japanese.
//!
//! CommonMark lets `**` open before punctuation only after a space or more punctuation, so
//! `これは**「重要」**です` keeps its asterisks. The CJK-friendly amendment lifts that rule where
//! either neighbour is CJK. A filler between the marker and the punctuation has the same effect.

use std::ops::Range;

use crate::document::chars::{is_cjk, is_punctuation, is_wordlike};
use crate::document::read::source::{Edit, FILLER};

/// The edit that lets a run of `*`, `~` or `_` open or close as the amendment says.
pub fn mend(text: &str, run: Range<usize>) -> Option<Edit> {
    let after = text[run.end..].chars().next()?;
    let mut preceding = text[..run.start].chars().rev();
    let last = preceding.next()?;
    // A variation selector is judged as the character that it follows.
    let has_selector = matches!(last, '\u{FE00}'..='\u{FE0E}');
    let before = if has_selector { preceding.next()? } else { last };

    match &text[run.clone()] {
        "~" => None,
        marker if marker.starts_with('_') => {
            // Written as an entity, the selector ends in punctuation that the parser can see.
            let entity = format!("&#{};", u32::from(last));
            (has_selector && is_punctuation(before))
                .then(|| (run.start - last.len_utf8()..run.start, entity.into()))
        }
        _ if !is_cjk(before) && !is_cjk(after) => None,
        _ if is_wordlike(last) && is_punctuation(after) => Some(filler(run.end)),
        _ if is_punctuation(last) && is_wordlike(after) => Some(filler(run.start)),
        _ => None,
    }
}

fn filler(at: usize) -> Edit {
    (at..at, FILLER.to_string().into())
}
