//! Markdown as a typed tree.
//!
//! An article is read once, whichever dialect it is in, and every copy is rendered from the result.
//! The tree holds no raw HTML, no private comment and no link that could run script, so nothing
//! that is rendered from it can.

pub mod chars;
mod edit;
mod front;
mod outline;
mod read;
mod tree;
mod walk;

use serde::{Deserialize, Serialize};

pub use self::front::FrontMatter;
pub use self::outline::{Chapter, LinkRef, PictureRef, anchor};
pub use self::read::address::is_web;
pub use self::tree::*;
pub use self::walk::{
    flatten, for_each_inline, for_each_run, replace_some, run_together, text_of, trim,
};
use crate::problem::Problem;

/// An article.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Document {
    /// What its front matter says.
    pub front: FrontMatter,
    /// The body.
    pub blocks: Vec<Block>,
    /// The footnotes, in the order in which they are first cited. The first is number 1.
    pub footnotes: Vec<Vec<Block>>,
    /// What was not understood, or was left out, in the order of the lines.
    pub remarks: Vec<Remark>,
}

/// Something that the author may want to know about a line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Remark {
    /// The line, counted from the top of the file.
    pub line: usize,
    /// What became of it, with no full stop.
    pub what: String,
}

impl Remark {
    const UNCLOSED_BLOCK: &str = "a `:::` block is never closed, and takes in all that follows";

    /// A remark on a line.
    pub fn new(line: usize, what: impl Into<String>) -> Self {
        Self { line, what: what.into() }
    }
}

/// Reads an article, front matter included. The caller names the file in a problem.
pub fn parse(text: &str) -> Result<Document, Problem> {
    let text = read::normalise(text);
    let mut remarks = Vec::new();
    let (front, body) = front::split(&text, &mut remarks)?;
    let first_line = crate::text::line_at(&text, text.len() - body.len());
    let (blocks, footnotes) = read::body(body, first_line, &mut remarks)?;
    remarks.sort();
    remarks.dedup();
    let document = Document { front, blocks, footnotes, remarks };
    let pictures = if body.contains("data:image/") { document.pictures() } else { Vec::new() };
    match pictures.iter().find(|picture| read::address::is_picture_data(&picture.src)) {
        None => Ok(document),
        Some(picture) => Err(Problem::new(
            "a picture is written into the text as a `data:` address",
            "Save it as a file beside the article, and refer to that",
        )
        .at_line(picture.line)),
    }
}
