//! Lists and quotes, for editors that allow little inside them.
//!
//! What may not stand inside is lifted out where it is: the list or quote stops, and goes on after
//! it. So nothing changes places.

use super::blocks::prefix;
use super::{Lowering, Place, bold};
use crate::document::{Block, BlockKind, Inline, Item, List};

impl Lowering {
    /// Leaves each item as one paragraph and at most one list, and each quote as paragraphs, with
    /// lists if `lists_in_quotes`.
    pub fn nesting(&mut self, lists_in_quotes: bool) -> &mut Self {
        let is_simple = |item: &Item| match &item.blocks[..] {
            [text] | [text, Block { kind: BlockKind::List(_), .. }] => is_paragraph(text),
            _ => false,
        };
        self.each_block(|block, place| {
            let mut out = Vec::new();
            match &mut block.kind {
                BlockKind::List(it) if it.items.is_empty() || !it.items.iter().all(is_simple) => {
                    list(List { items: std::mem::take(&mut it.items), ..*it }, &mut out, place);
                }
                BlockKind::Quote(body) if body.is_empty() || !body.iter().all(is_paragraph) => {
                    quote(std::mem::take(body), lists_in_quotes, &mut out, place);
                }
                _ => return None,
            }
            Some(out)
        })
    }
}

fn is_paragraph(block: &Block) -> bool {
    matches!(block.kind, BlockKind::Paragraph(_))
}

fn list(List { start, tight, items }: List, out: &mut Vec<Block>, place: &mut Place) {
    let line = place.line;
    let mut open = List { start, tight, items: Vec::new() };
    let count = items.len();
    for (index, item) in items.into_iter().enumerate() {
        let mut blocks = item.blocks.into_iter().peekable();
        let mut text = Vec::new();

        let first_line = blocks.peek().map_or(line, |first| first.line);
        while let Some(Block { kind: BlockKind::Paragraph(run), .. }) = blocks.next_if(is_paragraph)
        {
            text.extend((!text.is_empty()).then_some(Inline::Break).into_iter().chain(run));
        }
        let inner = blocks.next_if(|block| matches!(block.kind, BlockKind::List(_)));
        // An item that is only a picture needs no bullet of its own, though it needs its number.
        if !text.is_empty() || inner.is_some() || start.is_some() || blocks.peek().is_none() {
            let paragraph = BlockKind::Paragraph(text).at(first_line);
            open.items
                .push(Item { done: None, blocks: [paragraph].into_iter().chain(inner).collect() });
        }
        if let Some(lifted) = blocks.peek() {
            place.line = lifted.line;
            place.changed("a list is interrupted for what its items cannot hold");
        } else if index + 1 < count {
            continue;
        }
        let next =
            List { start: start.map(|start| start + index as u64 + 1), tight, items: Vec::new() };
        let finished = std::mem::replace(&mut open, next);
        out.extend((!finished.items.is_empty()).then(|| BlockKind::List(finished).at(line)));
        out.extend(blocks);
    }
}

fn quote(body: Vec<Block>, holds_lists: bool, out: &mut Vec<Block>, place: &mut Place) {
    let mut open = Vec::new();
    let close = |open: &mut Vec<Block>, out: &mut Vec<Block>| {
        if let Some(line) = open.first().map(|first| first.line) {
            out.push(BlockKind::Quote(std::mem::take(open)).at(line));
        }
    };
    for block in body {
        place.line = block.line;
        match block.kind {
            BlockKind::Paragraph(_) => open.push(block),
            BlockKind::List(_) if holds_lists => open.push(block),
            BlockKind::List(list) => {
                place.changed("a list in a quote becomes lines of text");
                let mut lines = Vec::new();
                add_lines(list, 0, &mut lines);
                open.push(BlockKind::Paragraph(lines.join(&Inline::Break)).at(block.line));
            }
            BlockKind::Heading(heading) => {
                place.changed("a heading in a quote becomes bold text");
                open.push(BlockKind::Paragraph(vec![bold(heading.text)]).at(block.line));
            }
            BlockKind::Quote(inner) => {
                // It keeps a box of its own, so that nobody's words are put in another's mouth.
                place.changed("a quote within a quote stands beside it");
                close(&mut open, out);
                out.push(BlockKind::Quote(inner).at(block.line));
            }
            _ => {
                place.changed("a quote is interrupted for what it cannot hold");
                close(&mut open, out);
                out.push(block);
            }
        }
    }
    close(&mut open, out);
}

/// A line for each item of a list that is already lowered, with its bullet or number as text.
fn add_lines(list: List, depth: usize, lines: &mut Vec<Vec<Inline>>) {
    for (index, mut item) in (0..).zip(list.items) {
        let mark = list.start.map_or("・".into(), |start| format!("{}. ", start + index));
        prefix(&mut item.blocks, &("\u{3000}".repeat(depth) + &mark), 0);
        for block in item.blocks {
            match block.kind {
                BlockKind::List(inner) => add_lines(inner, depth + 1, lines),
                _ => lines.push(crate::document::run_together(vec![block])),
            }
        }
    }
}
