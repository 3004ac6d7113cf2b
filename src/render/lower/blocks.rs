//! Blocks that a target lacks.

use std::mem::take;

use super::{Lowering, bold};
use crate::document::{Block, BlockKind, Callout, Details, Inline, Link};

impl Lowering {
    /// A callout becomes a quote that starts with its title in bold.
    pub fn callouts(&mut self) -> &mut Self {
        let words = self.words;
        self.each_block(|block, place| {
            let BlockKind::Callout(Callout { tone, title, body }) = &mut block.kind else {
                return None;
            };
            place.changed("a callout becomes a quote");
            body.insert(0, title_line(take(title), words.tone(*tone), block.line));
            block.kind = BlockKind::Quote(take(body));
            None
        })
    }

    /// Folded text is shown, under its summary in bold.
    pub fn details(&mut self) -> &mut Self {
        let words = self.words;
        self.each_block(|block, place| {
            let BlockKind::Details(Details { summary, body }) = &mut block.kind else {
                return None;
            };
            place.changed("folded text is shown unfolded");
            body.insert(0, title_line(take(summary), words.details, block.line));
            Some(take(body))
        })
    }

    /// A task's box becomes a character.
    pub fn tasks(&mut self) -> &mut Self {
        self.each_block(|block, place| {
            let BlockKind::List(list) = &mut block.kind else { return None };
            for item in &mut list.items {
                let Some(done) = item.done.take() else { continue };
                place.changed("the boxes of a task list become ☐ and ☑");
                prefix(&mut item.blocks, if done { "☑ " } else { "☐ " }, block.line);
            }
            None
        })
    }

    /// The name of a code block's file becomes a line above it.
    pub fn file_names(&mut self) -> &mut Self {
        self.each_block(|block, place| {
            let BlockKind::Code(code) = &mut block.kind else { return None };
            let name = title_line(Vec::new(), &code.file.take()?, block.line);
            place.changed("a code block's file name becomes a line above it");
            Some(vec![name, block.clone()])
        })
    }

    /// A card becomes a link, unless `keep` says that the target can show it.
    pub fn cards(&mut self, keep: impl Fn(&str) -> bool) -> &mut Self {
        self.each_block(|block, _| {
            if let BlockKind::Card(url) = &block.kind
                && !keep(url)
            {
                block.kind = BlockKind::Paragraph(vec![Inline::Link(Link::bare(url, block.line))]);
            }
            None
        })
    }

    /// Footnotes become a numbered list at the end, and their marks plain numbers.
    pub fn footnotes(&mut self) -> &mut Self {
        if self.footnotes.is_empty() {
            return self;
        }
        self.each_inline(|inline, place| {
            let Inline::Footnote(number) = inline else { return None };
            place.changed("a footnote moves to a list at the end");
            *inline = Inline::Text(format!("[{number}]"));
            None
        });
        let line = self.blocks.last().map_or(1, |last| last.line);
        self.blocks.push(BlockKind::Rule.at(line));
        self.blocks.push(title_line(Vec::new(), self.words.footnotes, line));
        for (number, mut note) in (1..).zip(take(&mut self.footnotes)) {
            prefix(&mut note, &format!("[{number}] "), line);
            self.blocks.append(&mut note);
        }
        self
    }
}

fn title_line(own: Vec<Inline>, otherwise: &str, line: usize) -> Block {
    let title = if own.is_empty() { vec![Inline::text(otherwise)] } else { own };
    BlockKind::Paragraph(vec![bold(title)]).at(line)
}

/// Starts the blocks with some words: in their first paragraph, or in a new one.
pub(super) fn prefix(blocks: &mut Vec<Block>, words: &str, line: usize) {
    match blocks.first_mut() {
        Some(Block { kind: BlockKind::Paragraph(run), .. }) => run.insert(0, Inline::text(words)),
        _ => blocks.insert(0, BlockKind::Paragraph(vec![Inline::text(words.trim_end())]).at(line)),
    }
}
