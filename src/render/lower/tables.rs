//! Tables, as rows that read well on a phone.

use super::{Lowering, bold};
use crate::document::{BlockKind, Cell, Inline, Table, flatten, text_of};
use crate::text;

/// The most characters of a heading that are repeated in each row.
const LONGEST_LABEL: usize = 60;

impl Lowering {
    /// A table becomes a line of its headings, and then a paragraph for each row: the first cell in
    /// bold, and every other on a line of its own after its column's heading.
    pub fn tables(&mut self) -> &mut Self {
        let colon = self.words.colon;
        self.each_block(|block, place| {
            let BlockKind::Table(Table { head, rows, .. }) = &mut block.kind else { return None };
            place.changed("a table becomes labelled rows");
            let labels: Vec<_> = head.iter().map(|heading| label(heading, colon)).collect();
            // A `#` over row numbers would start the line like the marker of a heading.
            head.retain(|heading| !heading.is_empty() && heading[..] != [Inline::text("#")]);
            let headings = (!head.is_empty()).then(|| vec![bold(head.join(&Inline::text(" / ")))]);
            let rows =
                rows.drain(..).map(|cells| row(cells, &labels)).filter(|run| !run.is_empty());
            Some(
                headings
                    .into_iter()
                    .chain(rows)
                    .map(|run| BlockKind::Paragraph(run).at(block.line))
                    .collect(),
            )
        })
    }
}

fn row(cells: Vec<Cell>, labels: &[Vec<Inline>]) -> Vec<Inline> {
    let mut run = Vec::new();
    for (column, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        if column == 0 {
            run.push(bold(cell));
            continue;
        }
        if !run.is_empty() {
            run.push(Inline::Break);
        }
        run.extend(labels.get(column).into_iter().flatten().cloned().chain(cell));
    }
    run
}

/// A heading as it is repeated: its words alone, unless it is short and holds a formula.
fn label(heading: &[Inline], colon: &str) -> Vec<Inline> {
    let words = text::one_line(&text_of(heading));
    let is_plain = |inline: &Inline| matches!(inline, Inline::Text(_) | Inline::Math(_));
    if words.is_empty() {
        Vec::new()
    } else if flatten(heading).all(is_plain) && words.chars().count() <= LONGEST_LABEL {
        [heading, &[Inline::text(colon)]].concat()
    } else {
        vec![Inline::Text(text::shorten(&words, LONGEST_LABEL) + colon)]
    }
}
