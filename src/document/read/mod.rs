//! From Markdown to the tree, in four stages.
//!
//! 1. [`comments`] takes out what is private.
//! 2. [`dialect`] rewrites what CommonMark does not know into forms that it does.
//! 3. [`events`] builds blocks from the parser's events, and [`html`] reads the raw HTML among them.
//! 4. [`refine`] finds what shows only in finished text: cards, captions, bare addresses.

pub(super) mod address;
mod bulk;
mod comments;
mod dialect;
mod events;
mod fence;
mod footnotes;
mod html;
mod node;
mod paragraph;
mod prose;
mod refine;
mod source;
mod wraps;

use std::borrow::Cow;

use self::source::Source;
use super::{Block, Remark};
use crate::limits;
use crate::problem::Problem;

/// The text with Unix line ends, and without control characters or the noncharacters that the
/// stages use as marks.
pub(super) fn normalise(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{FEFF}');
    let is_control = |byte: u8| byte < b' ' && byte != b'\n' && byte != b'\t';
    let is_unwanted = |c: char| u8::try_from(c).is_ok_and(is_control) || source::is_mark(c);
    if !text.bytes().fold(false, |found, byte| found | is_control(byte))
        && !source::may_be_marked(text)
    {
        return text.into();
    }
    text.replace("\r\n", "\n").replace('\r', "\n").replace(is_unwanted, "").into()
}

/// The blocks and the footnotes of a body that starts on `first_line` of its file.
pub(super) fn body(
    text: &str,
    first_line: usize,
    remarks: &mut Vec<Remark>,
) -> Result<(Vec<Block>, Vec<Vec<Block>>), Problem> {
    bulk::refuse(text, first_line)?;
    let source = comments::remove(Source::new(text, first_line), remarks)?;
    let (source, formulas) = dialect::rewrite(source, remarks);
    let (mut blocks, notes) = events::read(&source, &formulas, remarks)?;
    let mut footnotes = notes.number(&mut blocks, remarks);
    refine::blocks(&mut blocks, true, remarks);
    footnotes.iter_mut().for_each(|note| refine::blocks(note, false, remarks));
    Ok((blocks, footnotes))
}

fn too_deep(line: usize) -> Problem {
    let what = format!("the text is nested more than {} levels deep", limits::NESTING);
    Problem::new(what, "Flatten its lists, quotes and HTML, and close every tag").at_line(line)
}
