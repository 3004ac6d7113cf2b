//! Markdown for the owner's own site generator, written afresh from the tree.
//!
//! The author's file will not do: it holds private comments, dialects that the generator lacks, and
//! text that the generator would take for a shortcode.

mod code;
mod inlines;

use math_core::MathDisplay;

use self::inlines::{Line, Setting};
use super::anchors::Anchors;
use super::lower::Lowering;
use super::{Assets, Generator};
use crate::document::{
    Align, Block, BlockKind, Cell, Details, Document, Heading, Inline, List, Style, Table, chars,
    text_of,
};

impl Generator {
    /// Hugo, as it comes, drops raw HTML.
    fn keeps_html(self) -> bool {
        self != Self::Hugo
    }
}

/// The body of a document as Markdown that survives a generator with its default settings.
pub fn markdown(document: &Document, generator: Generator, assets: &Assets) -> String {
    let mut lowered = Lowering::of(document);
    lowered.callouts().file_names().cards(|_| false);
    if !generator.keeps_html() {
        lowered.details().ruby().scripts();
    }
    let mut writer =
        Writer { generator, assets, anchors: Anchors::default(), details: lowered.words.details };
    let mut text = writer.blocks(&lowered.blocks, false);
    for (number, note) in (1..).zip(&lowered.footnotes) {
        text.push_str("\n\n");
        text.push_str(&indent(&writer.blocks(note, false), &format!("[^{number}]: "), "    "));
    }
    text + "\n"
}

struct Writer<'a> {
    generator: Generator,
    assets: &'a Assets,

    anchors: Anchors,
    /// The summary of folded text that has none.
    details: &'static str,
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block], tight: bool) -> String {
        let mut text = String::new();
        let mut previous: Option<&BlockKind> = None;
        // Two lists in a row stay apart only if their markers differ.
        let mut other_marker = false;
        for Block { kind, .. } in blocks {
            text.push_str(match (previous, kind) {
                (None, _) => "",
                (Some(BlockKind::Paragraph(_)), BlockKind::List(list))
                    if tight && may_interrupt(list) =>
                {
                    "\n"
                }
                _ => "\n\n",
            });
            other_marker = matches!(previous, Some(BlockKind::List(_))) && !other_marker;
            text.push_str(&self.block(kind, other_marker));
            previous = Some(kind);
        }
        text
    }

    fn block(&mut self, kind: &BlockKind, other_marker: bool) -> String {
        match kind {
            BlockKind::Paragraph(run) => self.line(run, Setting::Paragraph),
            BlockKind::Heading(heading) => self.heading(heading),
            BlockKind::Quote(body) => indent(&self.blocks(body, false), "> ", "> "),
            BlockKind::Details(details) => self.details(details),
            BlockKind::List(list) => self.list(list, other_marker),
            BlockKind::Code(code) => {
                code::block(&code.text, code.language.as_deref(), self.generator)
            }
            BlockKind::Math(tex) => match code::mathml(tex, MathDisplay::Block, self.generator) {
                Some(mathml) => format!("<div style=\"overflow-x:auto\">{mathml}</div>"),
                None => code::block(tex, Some("tex"), self.generator),
            },
            BlockKind::Table(table) => self.table(table),
            BlockKind::Figure(figure) => {
                let mut run = vec![figure.as_inline()];
                if !figure.caption.is_empty() {
                    run.extend([
                        Inline::Break,
                        Inline::Styled(Style::Emphasis, figure.caption.clone()),
                    ]);
                }
                self.line(&run, Setting::Paragraph)
            }
            BlockKind::Rule => "___".into(),
            BlockKind::Callout(_) | BlockKind::Card(_) => unreachable!("lowered for a generator"),
        }
    }

    fn line(&self, run: &[Inline], setting: Setting) -> String {
        Line::write(run, setting, self.generator, self.assets)
    }

    fn heading(&mut self, heading: &Heading) -> String {
        let marks = "#".repeat(heading.level.into());
        let text = self.line(&heading.text, Setting::Heading);
        let id = self.anchors.claim(heading.id.as_deref(), &text_of(&heading.text));
        // Zola spells Japanese ids in ASCII, which breaks the author's links to them.
        let needs_id =
            heading.id.is_some() || (self.generator == Generator::Zola && !id.is_ascii());
        if !needs_id || !id.chars().all(|c| chars::is_wordlike(c) || matches!(c, '-' | '_')) {
            format!("{marks} {text}")
        } else if self.generator.keeps_html() {
            format!("{marks} <span id=\"{id}\"></span>{text}")
        } else {
            format!("{marks} {text} {{#{id}}}")
        }
    }

    fn details(&mut self, Details { summary, body }: &Details) -> String {
        // The summary starts a paragraph, and not a block of HTML, so that its Markdown is read.
        let summary = if summary.is_empty() {
            self.details.into()
        } else {
            self.line(summary, Setting::Paragraph)
        };
        format!(
            "<details><summary>\n\n{summary}\n\n</summary>\n\n{}\n\n</details>",
            self.blocks(body, false)
        )
    }

    fn list(&mut self, list: &List, other_marker: bool) -> String {
        let (bullet, stop) = if other_marker { ('+', ')') } else { ('-', '.') };
        let items = (0..).zip(&list.items).map(|(index, item)| {
            let marker = list
                .start
                .map_or(format!("{bullet} "), |start| format!("{}{stop} ", start + index));
            let task = match (item.done, item.blocks.first().map(|first| &first.kind)) {
                (None, _) => "",
                (Some(true), Some(BlockKind::Paragraph(_))) => "[x] ",
                (Some(false), Some(BlockKind::Paragraph(_))) => "[ ] ",
                // Only a paragraph can follow a box.
                (Some(true), _) => "☑\n\n",
                (Some(false), _) => "☐\n\n",
            };
            let text = format!("{task}{}", self.blocks(&item.blocks, list.tight));
            indent(&text, &marker, &" ".repeat(marker.len()))
        });
        items.collect::<Vec<_>>().join(if list.tight { "\n" } else { "\n\n" })
    }

    fn table(&self, table: &Table) -> String {
        let columns = table.rows.iter().chain([&table.head]).map(Vec::len).fold(1, usize::max);
        let row = |cells: &[Cell], width: usize| {
            let mut cells: Vec<_> =
                cells.iter().map(|cell| self.line(cell, Setting::Cell)).collect();
            cells.resize(width, String::new());
            format!("| {} |", cells.join(" | "))
        };
        let rule = (0..columns).map(|column| match table.align.get(column).copied().flatten() {
            None => " --- |",
            Some(Align::Left) => " :-- |",
            Some(Align::Center) => " :-: |",
            Some(Align::Right) => " --: |",
        });
        let mut lines = vec![row(&table.head, columns), ["|"].into_iter().chain(rule).collect()];
        lines.extend(table.rows.iter().map(|cells| row(cells, cells.len())));
        lines.join("\n")
    }
}

/// Whether a list may start on the line after a paragraph.
fn may_interrupt(list: &List) -> bool {
    matches!(list.start, None | Some(1))
        && list.items.first().is_some_and(|item| !item.blocks.is_empty())
}

/// The text with `first` before its first line and `rest` before the others.
fn indent(text: &str, first: &str, rest: &str) -> String {
    let margins = [first].into_iter().chain(std::iter::repeat(rest));
    let lines = margins.zip(text.split('\n')).map(|(margin, line)| match line {
        "" => margin.trim_end().into(),
        _ => format!("{margin}{line}"),
    });
    lines.collect::<Vec<_>>().join("\n")
}
