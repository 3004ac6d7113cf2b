//! Footnotes, numbered in the order in which they are cited.

use std::collections::HashMap;

use crate::document::{Block, Inline, Remark, for_each_inline, for_each_run};
use crate::text;

/// The notes met so far. Until they are numbered, a mark holds its note's index here.
#[derive(Default)]
pub struct Notes {
    indices: HashMap<String, usize>,
    /// Each note's line and text.
    bodies: Vec<Option<(usize, Vec<Block>)>>,
}

impl Notes {
    /// The index of the note with this label.
    pub fn index(&mut self, label: &str) -> usize {
        *self.indices.entry(text::fold(label)).or_insert_with(|| {
            self.bodies.push(None);
            self.bodies.len() - 1
        })
    }

    /// Adds a note, and returns its index. A second one with the same label continues the first.
    pub fn define(&mut self, label: Option<&str>, line: usize, body: Vec<Block>) -> usize {
        // No label of an author's holds a bracket.
        let unique = format!("]{}", self.bodies.len());
        let index = self.index(label.unwrap_or(&unique));
        self.bodies[index].get_or_insert((line, Vec::new())).1.extend(body);
        index
    }

    /// Gives the marks in the body their numbers, and returns the notes that are cited.
    pub fn number(mut self, body: &mut [Block], remarks: &mut Vec<Remark>) -> Vec<Vec<Block>> {
        if self.bodies.is_empty() {
            return Vec::new();
        }
        let mut order = Order::default();
        order.number(body);
        let mut notes = Vec::new();
        while let Some(&index) = order.cited.get(notes.len()) {
            let (_, mut note) = self.bodies[index].take().unwrap_or_default();
            order.number(&mut note);
            notes.push(note);
        }
        let uncited = self.bodies.iter().flatten();
        remarks.extend(
            uncited
                .map(|(line, _)| Remark::new(*line, "a footnote that nothing cites is left out")),
        );
        notes
    }
}

#[derive(Default)]
struct Order {
    cited: Vec<usize>,
    numbers: HashMap<usize, usize>,
}

impl Order {
    fn number(&mut self, blocks: &mut [Block]) {
        for_each_run(blocks, &mut |run, _| {
            for_each_inline(run, &mut |inline| {
                let Inline::Footnote(mark) = inline else { return };
                *mark = *self.numbers.entry(*mark).or_insert_with(|| {
                    self.cited.push(*mark);
                    self.cited.len()
                });
            });
        });
    }
}
