//! The HTML elements whose children have parts to play: lists, tables, figures and the like.

use scraper::node::Element;

use super::elements::{Dom, Reader, is_hidden};
use crate::document::read::node::{self, Node};
use crate::document::{
    Block, BlockKind, Callout, Cell, Details, Figure, Inline, Item, List, Remark, Table, Tone,
    text_of,
};

/// The most empty cells that one `colspan` or `rowspan` may stand for.
const WIDEST_SPAN: usize = 32;
/// The cells that splitting may add for each that is written, so that no small table fills memory.
const ADDED_PER_CELL: usize = 4;

/// The merged cells of a table, as its rows are read.
struct Spans {
    /// For each column, how many more rows a cell above covers.
    below: Vec<usize>,
    /// How many cells splitting may still add. Beyond that, a merged cell counts as a plain one.
    spare: usize,
}

impl Spans {
    /// The columns and rows that a cell covers, unless the table has no more room for that.
    fn of(&mut self, cell: &Element) -> Option<(usize, usize)> {
        let [columns, rows] = ["colspan", "rowspan"].map(|name| {
            cell.attr(name).and_then(|n| n.parse().ok()).unwrap_or(1).clamp(1, WIDEST_SPAN)
        });
        self.spare = self.spare.checked_sub(columns * rows - 1)?;
        Some((columns, rows))
    }
}

/// Whether a node plays the part of this name. A hidden one plays none, and so is left out.
fn is(dom: &Dom, name: &str) -> bool {
    dom.value().as_element().is_some_and(|element| element.name() == name && !is_hidden(element))
}

impl Reader<'_> {
    pub(super) fn list(&mut self, dom: Dom, element: &Element) -> BlockKind {
        let first = element.attr("start").and_then(|start| start.parse::<u32>().ok()).unwrap_or(1);
        let mut items: Vec<Item> = Vec::new();
        for child in dom.children() {
            let blocks = node::into_blocks(self.all([child]));
            match items.last_mut() {
                _ if blocks.is_empty() => {}
                Some(last) if !is(&child, "li") => last.blocks.extend(blocks),
                _ => items.push(Item { done: None, blocks }),
            }
        }
        let start = (element.name() == "ol").then_some(first.into());
        BlockKind::List(List { start, tight: true, items })
    }

    pub(super) fn container(&mut self, dom: Dom, element: &Element) -> BlockKind {
        let (title, body) = self.titled(dom, "summary");
        if element.name() == "details" {
            return BlockKind::Details(Details { summary: title, body });
        }
        let tone = element.classes().find_map(Tone::named).unwrap_or(Tone::Note);
        BlockKind::Callout(Callout { tone, title, body })
    }

    pub(super) fn figure(&mut self, dom: Dom) -> Vec<Block> {
        let (caption, mut body) = self.titled(dom, "figcaption");
        if let [Block { kind, .. }] = body.as_mut_slice()
            && let BlockKind::Paragraph(run) = kind
            && let Some(figure) = Figure::of(run)
        {
            *kind = BlockKind::Figure(Figure { caption, ..figure });
        } else if !caption.is_empty() {
            body.push(BlockKind::Paragraph(caption).at(self.line));
        }
        body
    }

    /// The words of the child with this name, and the other children.
    fn titled(&mut self, dom: Dom, name: &str) -> (Vec<Inline>, Vec<Block>) {
        let (mut title, mut body) = (Vec::new(), Vec::new());
        for child in dom.children() {
            if is(&child, name) { &mut title } else { &mut body }.extend(self.all([child]));
        }
        (node::into_trimmed_run(title), node::into_blocks(body))
    }

    /// The table, after its caption and anything else that stands outside its cells.
    pub(super) fn table(&mut self, dom: Dom) -> Vec<Block> {
        let line = self.line;
        let mut table = Table { align: Vec::new(), head: Vec::new(), rows: Vec::new() };
        let mut outside = Vec::new();
        let groups = dom.children().flat_map(|child| {
            let is_group = ["thead", "tbody", "tfoot"].iter().any(|name| is(&child, name));
            if is_group { child.children().collect() } else { vec![child] }
        });
        let groups: Vec<_> = groups.collect();
        let written: usize = groups.iter().map(|row| row.children().count()).sum();
        let mut spans = Spans { below: Vec::new(), spare: WIDEST_SPAN + ADDED_PER_CELL * written };
        for row in groups {
            if !is(&row, "tr") {
                outside.extend(self.all([row]));
                continue;
            }
            let cells = self.row(row, &mut spans, &mut outside);
            let is_first = table.head.is_empty() && table.rows.is_empty();
            if is_first && !row.children().any(|cell| is(&cell, "td")) {
                table.head = cells;
            } else {
                table.rows.push(cells);
            }
        }
        outside.push(Node::Block(BlockKind::Table(table).at(line)));
        node::into_blocks(outside)
    }

    /// A row, with merged cells split, so that columns stay in line. One covered from above says "ditto".
    fn row(&mut self, row: Dom, spans: &mut Spans, outside: &mut Vec<Node>) -> Vec<Cell> {
        let has_data = row.children().any(|cell| is(&cell, "td"));
        let ditto = || Cell::from_iter(has_data.then(|| Inline::text("〃")));
        let mut cells = Vec::new();
        for child in row.children() {
            let Some(element) = child.value().as_element() else {
                outside.extend(self.all([child]));
                continue;
            };
            while let Some(rows @ 1..) = spans.below.get_mut(cells.len()) {
                *rows -= 1;
                cells.push(ditto());
            }
            let (width, height) = spans.of(element).unwrap_or_else(|| {
                let change = "too many cells are merged, so this one is not, and columns may shift";
                self.remarks.push(Remark::new(self.line, change));
                (1, 1)
            });
            let columns = cells.len()..cells.len() + width;
            if width * height > 1 {
                self.remarks.push(Remark::new(self.line, "a merged cell is split"));
            }
            cells.push(node::into_trimmed_run(self.all([child])));
            cells.resize(columns.end, Cell::new());
            spans.below.resize(spans.below.len().max(columns.end), 0);
            spans.below[columns].fill(height - 1);
        }
        for (column, rows) in spans.below.iter_mut().enumerate().skip(cells.len()).take(WIDEST_SPAN)
        {
            if *rows > 0 {
                *rows -= 1;
                cells.resize(column, Cell::new());
                cells.push(ditto());
            }
        }
        cells
    }

    pub(super) fn ruby(&mut self, dom: Dom) -> Vec<Node> {
        let (mut nodes, mut base) = (Vec::new(), Vec::new());
        for child in dom.children() {
            if is(&child, "rt") {
                let base = text_of(&node::into_trimmed_run(std::mem::take(&mut base)));
                nodes.push(Node::Inline(
                    Inline::Ruby { base, reading: self.words(child) },
                    self.line,
                ));
            } else if is(&child, "rp") {
                self.children(child);
            } else {
                base.extend(self.all([child]));
            }
        }
        nodes.extend(base);
        nodes
    }
}
