//! Pieces of the tree before it is known whether they will stand as blocks or as running text.

use super::address;
use crate::document::walk::{is_blank, trim};
use crate::document::{Block, BlockKind, Inline, Link, Picture, Remark, Style, run_together};
use crate::text;

/// A block, or running text with its line.
pub enum Node {
    Block(Block),
    Inline(Inline, usize),
}

/// The nodes as blocks: running text between blocks becomes paragraphs.
pub fn into_blocks(nodes: Vec<Node>) -> Vec<Block> {
    fn end_paragraph(run: &mut Vec<Inline>, line: usize, blocks: &mut Vec<Block>) {
        trim(run);
        if !run.is_empty() {
            blocks.push(BlockKind::Paragraph(std::mem::take(run)).at(line));
        }
    }
    // Most of these hold one thing, and a growing vector starts with room for four.
    let inlines = nodes.iter().filter(|node| matches!(node, Node::Inline(..))).count();
    let mut blocks = Vec::with_capacity(nodes.len() - inlines + inlines.min(1));
    let (mut run, mut first_line) = (Vec::with_capacity(inlines), 0);
    for node in nodes {
        match node {
            Node::Inline(inline, _) if run.is_empty() && is_blank(&inline) => {}
            Node::Inline(inline, line) => {
                if run.is_empty() {
                    first_line = line;
                }
                push(&mut run, inline);
            }
            Node::Block(block) => {
                end_paragraph(&mut run, first_line, &mut blocks);
                blocks.push(block);
            }
        }
    }
    end_paragraph(&mut run, first_line, &mut blocks);
    blocks
}

/// The nodes as running text: each block becomes a line of it.
pub fn into_run(nodes: Vec<Node>) -> Vec<Inline> {
    if nodes.iter().any(|node| matches!(node, Node::Block(_))) {
        return run_together(into_blocks(nodes));
    }
    let mut run = Vec::with_capacity(nodes.len());
    for node in nodes {
        if let Node::Inline(inline, _) = node {
            push(&mut run, inline);
        }
    }
    run
}

/// [`into_run`], with no blanks at its ends.
pub fn into_trimmed_run(nodes: Vec<Node>) -> Vec<Inline> {
    let mut run = into_run(nodes);
    trim(&mut run);
    run
}

/// Appends to a run, joining words to words.
pub fn push(run: &mut Vec<Inline>, inline: Inline) {
    match (run.last_mut(), inline) {
        (_, Inline::Text(words)) if words.is_empty() => {}
        (Some(Inline::Text(last)), Inline::Text(words)) => last.push_str(&words),
        (_, inline) => run.push(inline),
    }
}

/// The nodes in a style, or nothing if there are none.
pub fn styled(style: Style, nodes: Vec<Node>) -> Option<Inline> {
    let text = into_run(nodes);
    (!text.is_empty()).then_some(Inline::Styled(style, text))
}

/// A link, or only its words if following it could run script.
pub fn link(link: Link, remarks: &mut Vec<Remark>) -> Vec<Inline> {
    if address::is_safe(&link.url) {
        return vec![Inline::Link(link)];
    }
    let url = text::shorten(&text::one_line(&link.url), 40);
    let what = format!("the link to `{url}` is left out: only http, https and mailto are linked");
    remarks.push(Remark::new(link.line, what));
    link.text
}

/// A picture, or only its description if its address names no file that could be read.
pub fn picture(picture: Picture, remarks: &mut Vec<Remark>) -> Inline {
    if address::may_be_picture(&picture.src) {
        return Inline::Picture(picture);
    }
    let what = "a picture is left out: its address is neither a path nor an http(s) address";
    remarks.push(Remark::new(picture.line, what));
    Inline::Text(picture.alt)
}

/// The pixels of width in `250`, `250px` or `250x100`.
pub fn width(size: &str) -> Option<u32> {
    size.trim().split(['x', 'p']).next()?.parse().ok().filter(|&width| width > 0)
}
