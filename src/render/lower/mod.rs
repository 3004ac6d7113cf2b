//! Passes that turn what a target lacks into what it has, keeping every word.
//!
//! Each takes the tree to a simpler tree and notes what it changed. A renderer names the passes
//! that it needs, and then meets only nodes that its target can show.

mod blocks;
mod inlines;
mod nesting;
mod pictures;
mod tables;

use super::words::Words;
use crate::document::{Block, Document, Inline, Remark, Style, for_each_run, replace_some};

/// A copy of a document on its way down.
pub struct Lowering {
    pub blocks: Vec<Block>,
    pub footnotes: Vec<Vec<Block>>,
    pub changes: Vec<Remark>,
    pub words: &'static Words,
}

/// What a step has at hand: the line that it is on, and the list of changes.
pub struct Place<'a> {
    pub line: usize,
    changes: &'a mut Vec<Remark>,
}

impl Place<'_> {
    /// Notes a change on this line.
    pub fn changed(&mut self, what: &str) {
        if self.changes.last().is_none_or(|last| last.line != self.line || last.what != what) {
            self.changes.push(Remark::new(self.line, what));
        }
    }
}

impl Lowering {
    pub fn of(document: &Document) -> Self {
        Self {
            blocks: document.blocks.clone(),
            footnotes: document.footnotes.clone(),
            changes: Vec::new(),
            words: Words::of(document),
        }
    }

    /// Shows every block, innermost first, to a step that may return what is to stand in its place.
    pub fn each_block(&mut self, mut step: impl Step<Block>) -> &mut Self {
        fn visit(blocks: &mut Vec<Block>, step: &mut impl Step<Block>, place: &mut Place) {
            replace_some(blocks, |block| {
                block.bodies_mut().into_iter().for_each(|body| visit(body, step, place));
                place.line = block.line;
                step(block, place)
            });
        }
        let mut place = Place { line: 0, changes: &mut self.changes };
        for blocks in std::iter::once(&mut self.blocks).chain(&mut self.footnotes) {
            visit(blocks, &mut step, &mut place);
        }
        self
    }

    /// The same for every piece of running text.
    pub fn each_inline(&mut self, mut step: impl Step<Inline>) -> &mut Self {
        let changes = &mut self.changes;
        for blocks in std::iter::once(&mut self.blocks).chain(&mut self.footnotes) {
            for_each_run(blocks, &mut |run, line| {
                rewrite(run, &mut step, &mut Place { line, changes })
            });
        }
        self
    }
}

/// Looks at a node, perhaps changes it, and returns its replacements if it is to be replaced.
pub trait Step<T>: FnMut(&mut T, &mut Place) -> Option<Vec<T>> {}

impl<T, F: FnMut(&mut T, &mut Place) -> Option<Vec<T>>> Step<T> for F {}

/// [`Lowering::each_inline`] for one run.
pub fn rewrite(run: &mut Vec<Inline>, step: &mut impl Step<Inline>, place: &mut Place) {
    replace_some(run, |inline| {
        if let Some(children) = inline.children_mut() {
            rewrite(children, step, place);
        }
        place.line += usize::from(matches!(inline, Inline::Wrap { .. } | Inline::Break));
        step(inline, place)
    });
}

/// The whole run in bold, once.
fn bold(mut run: Vec<Inline>) -> Inline {
    fn unbold(run: &mut Vec<Inline>) {
        replace_some(run, |inline| {
            unbold(inline.children_mut()?);
            let Inline::Styled(Style::Strong, text) = inline else { return None };
            Some(std::mem::take(text))
        });
    }
    unbold(&mut run);
    Inline::Styled(Style::Strong, run)
}
