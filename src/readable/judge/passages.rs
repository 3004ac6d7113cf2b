//! Finding the source's passages in a page's text.
//!
//! Each stretch of the page can stand for one passage only, so a missing paragraph is noticed among
//! others just like it. Order is not required, since sites move footnotes and rebuild tables.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::{letters, quote};
use crate::readable::Expected;
use crate::readable::page::Article;

/// Passages of fewer bytes could be part of a longer one by chance, so they are looked for last.
const DISTINCTIVE: usize = 32;
/// The bytes in a fragment that is unlikely to recur by chance: three kanji, or a long word.
const FRAGMENT: usize = 9;
/// The bytes in a row that a site may rewrite, as `:tada:` or `(c)`, before text counts as lost.
const REWRITTEN: usize = 11;
/// A search that fails reads the whole page, so after this many the rest count as missing.
const FAILURES: usize = 1000;

/// How much of an article is on a page.
#[derive(Debug)]
pub(super) struct Found {
    /// The page's letters.
    pub text: String,
    /// The indexes of the passages that are not there, in order.
    pub missing: Vec<usize>,
    pub missing_bytes: usize,
    total_bytes: usize,
    /// The index of the last distinctive passage that is there.
    last: Option<usize>,
    /// The number of runs above the first passage that is there.
    pub runs_above: usize,
}

impl Found {
    pub fn of(expected: &Expected, article: &Article) -> Self {
        let mut text = String::new();
        let mut run_ends = Vec::new();
        for run in &article.runs {
            text += &letters(&run.text);
            run_ends.push(text.len());
        }
        let wanted: Vec<String> = expected.passages.iter().map(|it| letters(it)).collect();
        let mut rest = text.clone();
        let mut places = vec![None; wanted.len()];
        let mut in_pieces = vec![false; wanted.len()];
        for distinctive in [true, false] {
            let is_due = |passage: &str| (passage.len() >= DISTINCTIVE) == distinctive;
            claim(&wanted, is_due, &mut rest, &mut places);
            let unclaimed =
                LazyCell::new(|| rest.split('\0').flat_map(fragments).map(|(_, it)| it).collect());
            for (index, passage) in wanted.iter().enumerate() {
                if is_due(passage) && places[index].is_none() {
                    in_pieces[index] = is_there_in_pieces(passage, &unclaimed);
                }
            }
        }
        let is_there = |&index: &usize| places[index].is_some() || in_pieces[index];
        let (there, missing): (Vec<_>, Vec<_>) =
            (0..wanted.len()).filter(|&index| !wanted[index].is_empty()).partition(is_there);
        // If the first passage cannot be placed, nothing can be said to lie above it.
        let start = there.first().and_then(|&first| places[first]).unwrap_or(0);
        Self {
            missing_bytes: missing.iter().map(|&index| wanted[index].len()).sum(),
            total_bytes: wanted.iter().map(String::len).sum(),
            last: there.iter().copied().rfind(|&index| wanted[index].len() >= DISTINCTIVE),
            runs_above: run_ends.partition_point(|&end| end <= start),
            missing,
            text,
        }
    }

    /// Whether no more is there than two articles might share by chance.
    pub fn is_next_to_nothing(&self) -> bool {
        let there = self.total_bytes - self.missing_bytes;
        there < self.missing_bytes.min(DISTINCTIVE)
    }

    /// What is missing. If the page is `cut` by a paywall, its tail may be.
    pub fn shortfall(&self, expected: &Expected, cut: bool) -> Option<String> {
        let first = self.missing.first().filter(|&&first| !cut || Some(first) < self.last)?;
        let first = &expected.passages[*first];
        Some(match self.missing.len() - 1 {
            0 => format!("{} is missing, hidden or cut off", quote(first)),
            more => {
                format!("{} and {more} more passages are missing, hidden or cut off", quote(first))
            }
        })
    }
}

/// Finds the passages that are due in `rest`, each after the one before it if it can be, and blanks
/// them out there.
fn claim(
    wanted: &[String],
    is_due: impl Fn(&str) -> bool,
    rest: &mut String,
    places: &mut [Option<usize>],
) {
    let (mut cursor, mut failures) = (0, 0);
    for (passage, place) in wanted.iter().zip(places) {
        if is_due(passage) && failures < FAILURES {
            let ahead = rest[cursor..].find(passage).map(|offset| cursor + offset);
            *place = ahead.or_else(|| rest.find(passage));
            failures += usize::from(place.is_none());
            if let Some(start) = *place {
                rest.replace_range(start..start + passage.len(), &"\0".repeat(passage.len()));
            }
        }
        cursor = place.map_or(cursor, |start| start + passage.len());
    }
}

/// Whether a passage is there with something put into it, such as a footnote's number or a reading,
/// or with a word or so rewritten.
fn is_there_in_pieces(passage: &str, page: &HashSet<&str>) -> bool {
    let found = fragments(passage).filter(|(_, fragment)| page.contains(fragment));
    let (mut covered, mut lost) = (0, 0);
    for (start, fragment) in found.chain([(passage.len(), "")]) {
        let gap = start.saturating_sub(covered);
        if gap > REWRITTEN {
            return false;
        }
        (covered, lost) = (start + fragment.len(), lost + gap);
    }
    lost * 3 <= passage.len()
}

/// Every shortest stretch of at least [`FRAGMENT`] bytes, with its offset.
fn fragments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let starts = text.char_indices().map(|(start, _)| start);
    starts
        .take_while(|start| start + FRAGMENT <= text.len())
        .map(|start| (start, &text[start..text.ceil_char_boundary(start + FRAGMENT)]))
}
