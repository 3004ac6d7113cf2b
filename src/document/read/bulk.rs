//! Texts that would exhaust memory. The parser builds its whole tree before it reports anything, so
//! these are refused unread.

use super::too_deep;
use crate::limits;
use crate::problem::Problem;

/// More markers than start any line of real text, even a row of them that is drawn in code.
const LONGEST_MARGIN: usize = 2000;

/// Refuses a text, starting on `first_line`, that is little else but markers.
pub fn refuse(text: &str, first_line: usize) -> Result<(), Problem> {
    if text.len() <= limits::MARKERS {
        return Ok(());
    }
    if let Some(index) = text.lines().position(|line| line.len() > LONGEST_MARGIN && is_deep(line))
    {
        return Err(too_deep(first_line + index));
    }
    let is_marker = |byte: &u8| b"\n>*_~[]<&|`\\-+.)".contains(byte);
    if text.bytes().filter(is_marker).count() > limits::MARKERS {
        let what = format!("the text has more than {} lines and Markdown markers", limits::MARKERS);
        return Err(Problem::new(what, "Shorten or split the article"));
    }
    Ok(())
}

/// Whether a line opens quote within quote, or list within list, past all reason.
fn is_deep(line: &str) -> bool {
    let margin = line.split(' ').take_while(|word| {
        matches!(*word, "-" | "*" | "+") || word.bytes().all(|byte| byte == b'>')
    });
    let quotes = line.bytes().take_while(|&byte| byte == b'>').count();
    margin.map(str::len).sum::<usize>().max(quotes) > LONGEST_MARGIN
}
