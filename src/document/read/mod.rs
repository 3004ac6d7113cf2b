//! From Markdown to the tree.

mod address;
mod events;

use std::borrow::Cow;

use super::{Block, Remark};
use crate::limits;
use crate::problem::Problem;

/// The text with Unix line ends, and no control characters or noncharacters.
pub(super) fn normalise(text: &str) -> Cow<'_, str> {
    let text = text.trim_start_matches('\u{FEFF}');
    let is_control = |byte: u8| byte < b' ' && byte != b'\n' && byte != b'\t';
    let has_noncharacter = || text.as_bytes().windows(2).any(|pair| pair == [0xEF, 0xB7]);
    if !text.bytes().any(is_control) && !has_noncharacter() {
        return text.into();
    }
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.retain(|c| {
        !u8::try_from(c).is_ok_and(is_control) && !matches!(c, '\u{FDD0}'..='\u{FDEF}')
    });
    text.into()
}

/// The blocks and the footnotes of a body that starts on `first_line` of its file.
pub(super) fn body(
    text: &str,
    first_line: usize,
    _remarks: &mut Vec<Remark>,
) -> Result<(Vec<Block>, Vec<Vec<Block>>), Problem> {
    Ok((events::read(text, first_line)?, Vec::new()))
}

fn too_deep(line: usize) -> Problem {
    let what = format!("the text is nested more than {} levels deep", limits::NESTING);
    Problem::new(what, "Flatten its lists, quotes and HTML, and close every tag").at_line(line)
}
