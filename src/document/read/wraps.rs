//! Whether the end of a source line shows as a space.
//!
//! Browsers draw a gap for it even between two kanji, where the author meant none.

use crate::document::chars::{is_punctuation, is_unspaced};
use crate::document::{Inline, Link};

/// Takes the space out of each wrap that falls within Japanese text or beside its punctuation.
pub fn settle(run: &mut [Inline]) {
    visit(run, &mut None, &mut Vec::new());
}

/// `last` is the character before, and `waiting` the wraps since then.
fn visit<'a>(run: &'a mut [Inline], last: &mut Option<char>, waiting: &mut Vec<&'a mut bool>) {
    for inline in run {
        let words = match inline {
            Inline::Wrap { space } => {
                waiting.push(space);
                continue;
            }
            Inline::Styled(_, text) | Inline::Link(Link { text, .. }) => {
                visit(text, last, waiting);
                continue;
            }
            Inline::Footnote(_) => continue,
            Inline::Text(words) | Inline::Code(words) | Inline::Ruby { base: words, .. } => {
                words.as_str()
            }
            _ => "x",
        };
        if let (Some(before), Some(after), false) =
            (*last, words.chars().next(), waiting.is_empty())
        {
            let is_mark = |c| is_unspaced(c) && is_punctuation(c);
            let joins =
                (is_unspaced(before) && is_unspaced(after)) || is_mark(before) || is_mark(after);
            waiting.iter_mut().for_each(|space| **space = !joins);
        }
        waiting.clear();
        *last = words.chars().next_back();
    }
}
