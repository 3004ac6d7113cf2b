//! What Zenn, Qiita, Obsidian and Japanese prose add to CommonMark, rewritten into forms that the
//! parser knows, in one pass that leaves code alone.

mod containers;
mod emphasis;
mod math;

use std::cell::LazyCell;

use self::containers::Containers;
pub use self::math::Formula;
use super::source::{self, BAR, Edit, FILLER, FORMULA, NOTE, Source, WIDTH};
use crate::document::Remark;

/// The rewritten source, and the formulas that were lifted out of it.
pub fn rewrite<'a>(source: Source<'a>, remarks: &mut Vec<Remark>) -> (Source<'a>, Vec<Formula>) {
    let text = &*source.text;
    // A survey costs a parse, which plain CommonMark never needs.
    let survey = LazyCell::new(|| source.survey());
    let is_live = |at| !source::is_escaped(text, at) && survey.code_at(at).is_none();
    let mut edits: Vec<Edit> = Vec::new();
    let mut formulas = Vec::new();
    let mut containers = Containers::default();
    // For each open bracket, the edit that makes it a footnote once it is closed.
    let mut brackets: Vec<Option<usize>> = Vec::new();
    let mut highlight_end = None;
    let mut wikilink_end = 0;
    let mut done = 0;

    for (at, byte) in text.bytes().enumerate() {
        if at < done || !(byte.is_ascii_punctuation() || byte == b'\n') {
            continue;
        }
        let rest = &text[at..];
        if let Some(length) = wikilink(rest).filter(|_| is_live(at) && survey.is_in_words(at)) {
            wikilink_end = at + length;
        }
        match byte {
            // A wikilink is found later, in text that must still be in one piece.
            b'\\' if at < wikilink_end && rest.starts_with("\\|") && is_live(at) => {
                done = at + 2;
                edits.push((at..done, BAR.to_string().into()));
            }
            b'_' if at < wikilink_end && is_live(at) => {
                edits.push((at..at + 1, format!("{FILLER}_{FILLER}").into()));
            }
            b'*' | b'~' | b'_' if !source::is_escaped(text, at) => {
                done = at + rest.bytes().take_while(|&next| next == byte).count();
                // A filler does no harm in code, since it is dropped there too.
                edits
                    .extend(emphasis::mend(text, at..done).filter(|_| byte != b'_' || is_live(at)));
            }
            b'$' | b'\\' if math::may_open(rest) && is_live(at) => {
                // The backslash of `\(` is an escape to CommonMark, and so no part of its words.
                let in_words = survey.is_in_words(at + usize::from(byte == b'\\'));
                let (length, formula) = if in_words { math::read(text, at) } else { (1, None) };
                done = at + length;
                if let Some(formula) = formula {
                    edits.push((at..done, format!("![]({FORMULA}{})", formulas.len()).into()));
                    formulas.push(formula);
                }
            }
            b'=' if highlight_end == Some(at) => {
                done = at + 2;
                edits.push((at..done, "</mark>".into()));
            }
            b'=' if highlight_end < Some(at) => {
                let is_prose = |at| is_live(at) && survey.is_in_words(at);
                if let Some(end) = highlight(text, at).filter(|&end| is_prose(at) && is_prose(end))
                {
                    (done, highlight_end) = (at + 2, Some(end));
                    edits.push((at..done, "<mark>".into()));
                }
            }
            b'#' | b'-' => edits.extend(marker_space(text, at).filter(|_| is_live(at))),
            b':' if rest.starts_with(":::") => {
                if let Some(margin) = source::margin(text, at).filter(|_| is_live(at))
                    && let Some((length, html)) =
                        containers.fence(margin, rest, source.line(at), remarks)
                {
                    done = at + length;
                    edits.push((at..done, html.into()));
                }
            }
            b'\n' => {
                edits.extend(containers.end_of_line().map(|html| (at..at, html.into())));
                if source::ends_line(text, at + 1) {
                    brackets.clear();
                }
            }
            b'^' if rest.starts_with("^[") && is_live(at) && survey.is_in_words(at) => {
                brackets.push(Some(edits.len()));
                edits.push((at..at + 1, "^".into()));
                done = at + 2;
            }
            b'[' if !brackets.is_empty() && is_live(at) => brackets.push(None),
            b']' => {
                let note = brackets.pop_if(|_| is_live(at)).flatten();
                let is_note = |&opening: &usize| {
                    let inside = &text[edits[opening].0.start + "^[".len()..at];
                    !rest.starts_with("](") && !is_character_class(inside, &rest[1..])
                };
                if let Some(opening) = note.filter(is_note) {
                    edits[opening].1 = "!".into();
                    edits.push((at + 1..at + 1, format!("({NOTE})").into()));
                } else if let Some(edit) = picture_width(text, at).filter(|_| is_live(at)) {
                    done = edit.0.end;
                    edits.push(edit);
                }
            }
            _ => {}
        }
    }
    containers.finish(remarks);
    (source.edited(&edits), formulas)
}

/// The length of the `[[wikilink]]` that a text starts with.
fn wikilink(text: &str) -> Option<usize> {
    let inside = text.strip_prefix("[[")?;
    let end = inside.find(['[', ']', '\n'])?;
    inside[end..].starts_with("]]").then_some(end + "[[]]".len())
}

/// Whether `^[inside]` starts a regular expression such as `^[a-z]+$`, and is no footnote.
fn is_character_class(inside: &str, after: &str) -> bool {
    const LONGEST: usize = 64;
    const RANGES: [&str; 8] = ["a-z", "A-Z", "a-f", "A-F", "0-9", "1-9", "ぁ-", "ァ-"];
    inside.len() <= LONGEST
        && !inside.trim().contains(' ')
        && (["+", "$", "*$", "{"].iter().any(|sign| after.starts_with(sign))
            || inside.starts_with(['^', '\\'])
            || RANGES.iter().any(|range| inside.contains(range)))
}

/// Mends the full-width space that an input method puts after the marker of a heading or an item.
fn marker_space(text: &str, at: usize) -> Option<Edit> {
    let space = text[at + 1..].chars().next().filter(|c| matches!(c, '\u{3000}' | '\u{A0}'))?;
    source::margin(text, text[..at].trim_end_matches('#').len())?;
    Some((at + 1..at + 1 + space.len_utf8(), " ".into()))
}

/// Where the `==highlight==` that starts at an offset closes. `a==b` is a comparison.
fn highlight(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].strip_prefix("==")?;
    let (inside, after) = rest.split_at(rest.find(['=', '\n'])?);
    let is_operand = |c: char| c.is_ascii_alphanumeric() || c == '=';
    let is_highlight = !inside.is_empty()
        && inside.trim() == inside
        && !text[..at].ends_with(is_operand)
        && !after.strip_prefix("==")?.starts_with(is_operand);
    is_highlight.then_some(at + 2 + inside.len())
}

/// Moves the size in `](photo.png =250x)` into the address, where CommonMark allows it.
fn picture_width(text: &str, bracket: usize) -> Option<Edit> {
    let inside = text[bracket..].strip_prefix("](")?;
    let end = inside.find([')', ']', '\n']).filter(|&end| inside[end..].starts_with(')'))?;
    let (address, size) = inside[..end].rsplit_once(" =")?;
    let (width, height) = size.split_once('x')?;
    let is_size = width.bytes().chain(height.bytes()).all(|byte| byte.is_ascii_digit());
    let start = bracket + "](".len();
    is_size
        .then(|| (start + address.trim_end().len()..start + end, format!("{WIDTH}{width}").into()))
}
