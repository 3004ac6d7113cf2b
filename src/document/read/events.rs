//! The parser's events, gathered into blocks.

use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag};

use super::dialect::Formula;
use super::footnotes::Notes;
use super::html::{self, Part};
use super::node::{self, Node};
use super::source::{FORMULA, NOTE, Source, WIDTH, unmarked};
use super::{fence, too_deep};
use crate::document::{
    Align, Block, BlockKind, Cell, Code, Heading, Inline, Item, Link, List, Picture, Remark, Style,
    Table, flatten,
};
use crate::limits;
use crate::problem::Problem;

/// The blocks of a source, and the footnotes that it defines.
pub fn read(
    source: &Source,
    formulas: &[Formula],
    remarks: &mut Vec<Remark>,
) -> Result<(Vec<Block>, Notes), Problem> {
    let mut builder = Builder {
        source,
        formulas,
        remarks,
        notes: Notes::default(),
        outer: Vec::new(),
        open: Open::default(),
        text_end: 0,
    };
    for (event, range) in source.events() {
        builder.take(event, range)?;
    }
    let Open { parts, mut height, .. } = builder.open;
    let nodes = html::read(parts, &mut height, builder.remarks)?;
    Ok((node::into_blocks(nodes), builder.notes))
}

struct Builder<'a> {
    source: &'a Source<'a>,
    formulas: &'a [Formula],
    remarks: &'a mut Vec<Remark>,
    notes: Notes,
    /// The tags that are open, each with what its parent had gathered.
    outer: Vec<(Tag<'a>, Open)>,
    open: Open,
    /// Where the last text ended: a backslash that it did not cover is an escape.
    text_end: usize,
}

/// What has been gathered inside one tag.
#[derive(Default)]
struct Open {
    parts: Vec<Part>,
    /// Code or raw HTML.
    verbatim: String,
    items: Vec<Item>,
    cells: Vec<Cell>,
    rows: Vec<Vec<Cell>>,
    done: Option<bool>,
    /// Whether this item, or one of this list's, holds its text in paragraphs.
    loose: bool,
    /// The levels of nesting inside it.
    height: usize,
}

impl<'a> Builder<'a> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>) -> Result<(), Problem> {
        let line = self.source.line(range.start);
        let is_verbatim =
            matches!(self.outer.last(), Some((Tag::CodeBlock(_) | Tag::HtmlBlock, _)));
        match event {
            Event::Start(_) if self.outer.len() >= limits::NESTING => return Err(too_deep(line)),
            Event::Start(tag) => self.outer.push((tag, std::mem::take(&mut self.open))),
            Event::End(_) => self.close(range, line)?,
            Event::Text(text) | Event::Html(text) if is_verbatim => {
                self.open.verbatim.push_str(&text)
            }
            Event::Text(text) => self.text(&text, range, line),
            Event::Html(html) | Event::InlineHtml(html) => {
                self.open.parts.push(Part::Tag(unmarked(&html), line));
            }
            Event::Code(code) => self.inlines([Inline::Code(unmarked(&code))], line),
            Event::FootnoteReference(label) => {
                let mark = Inline::Footnote(self.notes.index(&label));
                self.inlines([mark], line);
            }
            Event::SoftBreak => self.inlines([Inline::Wrap { space: true }], line),
            Event::HardBreak => self.inlines([Inline::Break], line),
            Event::Rule => self.blocks([BlockKind::Rule.at(line)]),
            Event::TaskListMarker(done) => self.open.done = Some(done),
            Event::InlineMath(_) | Event::DisplayMath(_) => {
                unreachable!("the parser's math is off")
            }
        }
        Ok(())
    }

    fn text(&mut self, text: &str, range: Range<usize>, line: usize) {
        let (before, written) = self.source.text.split_at(range.start);
        let is_escaped = before.ends_with('\\') && self.text_end != range.start;
        let is_entity = written.starts_with('&') && !text.starts_with('&');
        self.text_end = range.end;
        match text.chars().next().filter(char::is_ascii_punctuation) {
            Some(marker) if is_escaped || is_entity => {
                self.inlines([Inline::Escaped(marker), Inline::Text(unmarked(&text[1..]))], line);
            }
            // The parser ends a text at every character that might have been a marker.
            _ => match self.open.parts.last_mut() {
                Some(Part::Node(Node::Inline(Inline::Text(last), _))) => {
                    last.push_str(&unmarked(text))
                }
                _ => self.inlines([Inline::Text(unmarked(text))], line),
            },
        }
    }

    fn close(&mut self, range: Range<usize>, line: usize) -> Result<(), Problem> {
        let (tag, parent) = self.outer.pop().expect("the parser balances its tags");
        let mut inner = std::mem::replace(&mut self.open, parent);
        let strays = html::take_stray_closers(&mut inner.parts);
        let nodes = html::read(inner.parts, &mut inner.height, self.remarks)?;
        self.open.height = self.open.height.max(inner.height + 1);
        let written = &self.source.text[range];
        let kind = match tag {
            Tag::Paragraph => {
                self.open.loose = true;
                self.open.done = self.open.done.or(inner.done);
                self.blocks(node::into_blocks(nodes));
                None
            }
            Tag::Heading { level, .. } => {
                let text = node::into_trimmed_run(nodes);
                Some(BlockKind::Heading(Heading { level: level as u8, id: None, text }))
            }
            Tag::BlockQuote(_) => Some(BlockKind::Quote(node::into_blocks(nodes))),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                Some(fence::block(&unmarked(&info), &unmarked(&inner.verbatim), written))
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                let text = unmarked(inner.verbatim.trim_end_matches('\n'));
                Some(BlockKind::Code(Code { text, indented: true, ..Code::default() }))
            }
            Tag::HtmlBlock => {
                self.open.parts.push(Part::Markup(unmarked(&inner.verbatim), line));
                None
            }
            Tag::List(start) => {
                Some(BlockKind::List(List { start, tight: !inner.loose, items: inner.items }))
            }
            Tag::Item => {
                self.open.loose |= inner.loose;
                self.open.items.push(Item { done: inner.done, blocks: node::into_blocks(nodes) });
                None
            }
            Tag::FootnoteDefinition(label) => {
                self.notes.define(Some(&label), line, node::into_blocks(nodes));
                None
            }
            Tag::Table(alignments) => {
                let align = alignments.into_iter().map(align).collect();
                Some(BlockKind::Table(Table { align, head: inner.cells, rows: inner.rows }))
            }
            Tag::TableHead => {
                self.open.cells = inner.cells;
                None
            }
            Tag::TableRow => {
                keep_extra_cells(written, &mut inner.cells, line, self.remarks);
                self.open.rows.push(inner.cells);
                None
            }
            Tag::TableCell => {
                self.open.cells.push(node::into_trimmed_run(nodes));
                None
            }
            inline => self.close_inline(inline, nodes, written, line),
        };
        self.blocks(kind.map(|kind| kind.at(line)));
        self.open.parts.extend(strays);
        Ok(())
    }

    /// Adds a style, link or picture, unless it turns out to be a displayed formula.
    fn close_inline(
        &mut self,
        tag: Tag,
        nodes: Vec<Node>,
        written: &str,
        line: usize,
    ) -> Option<BlockKind> {
        let inlines = match tag {
            Tag::Strong => node::styled(Style::Strong, nodes).into_iter().collect(),
            Tag::Emphasis => node::styled(Style::Emphasis, nodes).into_iter().collect(),
            Tag::Strikethrough if written.starts_with("~~") => {
                node::styled(Style::Strike, nodes).into_iter().collect()
            }
            // One tilde is how ranges and estimates are written.
            Tag::Strikethrough => {
                [vec![Inline::text("~")], node::into_run(nodes), vec![Inline::text("~")]].concat()
            }
            Tag::Link { link_type, dest_url, title, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let url = format!("{scheme}{}", unmarked(dest_url.split(WIDTH).next()?));
                let text = node::into_run(nodes);
                node::link(Link { url, title: unmarked(&title), text, line }, self.remarks)
            }
            Tag::Image { dest_url, .. } if dest_url.starts_with(NOTE) => {
                vec![Inline::Footnote(self.notes.define(None, line, node::into_blocks(nodes)))]
            }
            Tag::Image { dest_url, title, .. } => {
                let index =
                    dest_url.strip_prefix(FORMULA).and_then(|index| index.parse::<usize>().ok());
                match index.and_then(|index| self.formulas.get(index)) {
                    Some(Formula { tex, displayed: true }) => {
                        return Some(BlockKind::Math(tex.clone()));
                    }
                    Some(Formula { tex, .. }) => vec![Inline::Math(tex.clone())],
                    None => {
                        let picture = picture(&dest_url, &title, &node::into_run(nodes), line);
                        vec![node::picture(picture, self.remarks)]
                    }
                }
            }
            _ => node::into_run(nodes),
        };
        self.inlines(inlines, line);
        None
    }

    fn inlines(&mut self, inlines: impl IntoIterator<Item = Inline>, line: usize) {
        let nodes = inlines.into_iter().map(|inline| Node::Inline(inline, line));
        self.open.parts.extend(nodes.map(Part::Node));
    }

    fn blocks(&mut self, blocks: impl IntoIterator<Item = Block>) {
        self.open.parts.extend(blocks.into_iter().map(Node::Block).map(Part::Node));
    }
}

/// The parser drops the cells that a table has no heading for. Their text joins the last cell's.
fn keep_extra_cells(row: &str, cells: &mut [Cell], line: usize, remarks: &mut Vec<Remark>) {
    let row = row.trim().trim_prefix('|');
    let mut bars = row.match_indices('|').filter(|(at, _)| !row[..*at].ends_with('\\'));
    let extra = bars.nth(cells.len().saturating_sub(1)).map_or("", |(at, _)| &row[at..]);
    let extra = extra.trim_end_matches(['|', ' ']);
    if let Some(last) = cells.last_mut().filter(|_| !extra.is_empty()) {
        node::push(last, Inline::Text(format!(" {}", unmarked(extra))));
        let what =
            "a row has more cells than the table has columns; write `\\|` for a bar in a cell";
        remarks.push(Remark::new(line, what));
    }
}

/// A picture, whose width may be given as `![](a.png =250x)` or `![words|250](a.png)`.
fn picture(address: &str, title: &str, description: &[Inline], line: usize) -> Picture {
    let (src, width) = address.split_once(WIDTH).unwrap_or((address, ""));
    let words = |inline: &Inline| match inline {
        Inline::Picture(inner) => inner.alt.clone(),
        other => other.own_words().into_owned(),
    };
    let alt: String = flatten(description).map(words).collect();
    let (alt, width) = match alt.rsplit_once('|').map(|(alt, size)| (alt, node::width(size))) {
        Some((alt, Some(width))) => (alt.into(), Some(width)),
        _ => (alt, node::width(width)),
    };
    Picture { src: unmarked(src), alt, title: unmarked(title), width, line }
}

fn align(alignment: Alignment) -> Option<Align> {
    match alignment {
        Alignment::None => None,
        Alignment::Left => Some(Align::Left),
        Alignment::Center => Some(Align::Center),
        Alignment::Right => Some(Align::Right),
    }
}
