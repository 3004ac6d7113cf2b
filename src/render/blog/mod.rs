//! The blog's copy: HTML that shows everything in the tree, with no script and no frames.

mod highlight;
mod inlines;

use math_core::MathDisplay;

use self::highlight::Highlighter;
use super::anchors::Anchors;
use super::html::Html;
use super::words::Words;
use super::{Assets, Rendered, TocEntry};
use crate::document::{
    Align, Block, BlockKind, Callout, Cell, Code, Document, Figure, Heading, Inline, List, Remark,
    Table, Tone, text_of,
};

pub fn render(document: &Document, assets: &Assets) -> Rendered {
    let mut page = Page {
        html: Html::default(),
        assets,
        words: Words::of(document),
        anchors: Anchors::default(),
        cited: vec![false; document.footnotes.len()],
        line: 0,
        highlighter: Highlighter::default(),
        toc: Vec::new(),
        changes: Vec::new(),
    };
    page.blocks(&document.blocks);
    page.footnotes(&document.footnotes);
    Rendered {
        body: page.html.finish(),
        changes: page.changes,
        toc: page.toc,
        ..Rendered::default()
    }
}

struct Page<'a> {
    html: Html,
    assets: &'a Assets,
    words: &'static Words,
    anchors: Anchors,
    /// Whether each footnote's first mark has been written.
    cited: Vec<bool>,
    /// The line of the block being written.
    line: usize,
    highlighter: Highlighter,
    toc: Vec<TocEntry>,
    changes: Vec<Remark>,
}

impl Page<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        blocks.iter().for_each(|block| self.block(block));
    }

    fn block(&mut self, block: &Block) {
        self.line = block.line;
        match &block.kind {
            BlockKind::Paragraph(text) => self.wrap("<p>", text, "</p>"),
            BlockKind::Heading(heading) => self.heading(heading),
            BlockKind::Quote(body) => {
                self.html.tag("<blockquote>\n");
                self.blocks(body);
                self.html.tag("</blockquote>");
            }
            BlockKind::Callout(callout) => self.callout(callout),
            BlockKind::Details(details) => {
                self.html.tag("<details><summary>");
                self.title(&details.summary, self.words.details);
                self.html.tag("</summary>\n");
                self.blocks(&details.body);
                self.html.tag("</details>");
            }
            BlockKind::List(list) => self.list(list),
            BlockKind::Code(code) => self.code(code),
            BlockKind::Math(tex) => {
                self.html.tag("<div class=\"scroll math\" tabindex=\"0\">");
                self.math(tex, MathDisplay::Block);
                self.html.tag("</div>");
            }
            BlockKind::Table(table) => self.table(table),
            BlockKind::Figure(figure) => self.figure(figure),
            BlockKind::Card(url) => self.card(url),
            BlockKind::Rule => _ = self.html.tag("<hr>"),
        }
        self.html.tag("\n");
    }

    fn heading(&mut self, heading: &Heading) {
        let level = heading.level;
        let title = text_of(&heading.text);
        let id = self.anchors.claim(heading.id.as_deref(), &title);
        self.html.markup(format_args!("<h{level}")).attribute("id", &id).tag(">");
        self.inlines(&heading.text);
        self.html.markup(format_args!("</h{level}>"));
        self.toc.push(TocEntry { level, id, title });
    }

    fn callout(&mut self, callout: &Callout) {
        let class = match callout.tone {
            Tone::Note => "callout note",
            Tone::Tip => "callout tip",
            Tone::Important => "callout important",
            Tone::Warning => "callout warning",
            Tone::Caution => "callout caution",
        };
        self.html.tag("<div").attribute("class", class);
        self.html.tag(" role=\"note\"><p class=\"callout-title\">");
        self.title(&callout.title, self.words.tone(callout.tone));
        self.html.tag("</p>\n");
        self.blocks(&callout.body);
        self.html.tag("</div>");
    }

    fn title(&mut self, own: &[Inline], otherwise: &str) {
        if own.is_empty() {
            self.html.text(otherwise);
        }
        self.inlines(own);
    }

    fn list(&mut self, list: &List) {
        match list.start {
            None => self.html.tag("<ul>\n"),
            Some(1) => self.html.tag("<ol>\n"),
            Some(start) => self.html.markup(format_args!("<ol start=\"{start}\">\n")),
        };
        for item in &list.items {
            self.html.tag(match item.done {
                None => "<li>",
                Some(false) => "<li class=\"task\"><input type=\"checkbox\" disabled> ",
                Some(true) => "<li class=\"task\"><input type=\"checkbox\" disabled checked> ",
            });
            // Two bare paragraphs in a row would run together.
            let mut may_be_bare = list.tight || item.done.is_some();
            for block in &item.blocks {
                self.line = block.line;
                match &block.kind {
                    BlockKind::Paragraph(text) if may_be_bare => self.inlines(text),
                    _ => self.block(block),
                }
                may_be_bare = list.tight && !matches!(block.kind, BlockKind::Paragraph(_));
            }
            self.html.tag("</li>\n");
        }
        self.html.tag(if list.start.is_some() { "</ol>" } else { "</ul>" });
    }

    fn code(&mut self, code: &Code) {
        if let Some(file) = &code.file {
            self.html.tag("<figure class=\"code\"><figcaption>").text(file).tag("</figcaption>");
        }
        let class = code.language.as_ref().map(|language| format!("language-{language}"));
        self.html
            .tag("<pre tabindex=\"0\"><code")
            .optional("class", &class.unwrap_or_default())
            .tag(">");
        self.highlighter.write(&mut self.html, &code.text, code.language.as_deref());
        self.html.tag(if code.file.is_some() { "</code></pre></figure>" } else { "</code></pre>" });
    }

    fn table(&mut self, table: &Table) {
        self.html.tag("<div class=\"scroll\" tabindex=\"0\"><table>\n");
        if table.head.iter().any(|cell| !cell.is_empty()) {
            self.html.tag("<thead>");
            self.row(&table.head, &table.align, "th");
            self.html.tag("</thead>");
        }
        self.html.tag("<tbody>\n");
        table.rows.iter().for_each(|row| self.row(row, &table.align, "td"));
        self.html.tag("</tbody></table></div>");
    }

    fn row(&mut self, cells: &[Cell], align: &[Option<Align>], element: &'static str) {
        self.html.tag("<tr>");
        for (column, cell) in cells.iter().enumerate() {
            self.html.tag("<").tag(element).tag(match align.get(column).copied().flatten() {
                None | Some(Align::Left) => ">",
                Some(Align::Center) => " class=\"center\">",
                Some(Align::Right) => " class=\"right\">",
            });
            self.inlines(cell);
            self.html.tag("</").tag(element).tag(">");
        }
        self.html.tag("</tr>\n");
    }

    fn figure(&mut self, figure: &Figure) {
        self.html.tag("<figure>");
        if let Some(url) = &figure.link {
            self.html.tag("<a").attribute("href", url).tag(">");
        }
        self.picture(&figure.picture);
        if figure.link.is_some() {
            self.html.tag("</a>");
        }
        if !figure.caption.is_empty() {
            self.wrap("<figcaption>", &figure.caption, "</figcaption>");
        }
        self.html.tag("</figure>");
    }

    fn card(&mut self, url: &str) {
        let parsed = url::Url::parse(url).ok();
        let host = parsed.as_ref().and_then(url::Url::host_str).unwrap_or_default();
        self.html.tag("<p class=\"card\"><a").attribute("href", url).tag(">");
        self.html.tag("<span class=\"card-host\">").text(host.trim_start_matches("www."));
        self.html.tag("</span> <span class=\"card-url\">").text(url).tag("</span></a></p>");
    }

    fn footnotes(&mut self, footnotes: &[Vec<Block>]) {
        if footnotes.is_empty() {
            return;
        }
        self.html.tag("<section class=\"footnotes\"").attribute("aria-label", self.words.footnotes);
        self.html.tag("><ol>\n");
        for (number, note) in (1..).zip(footnotes) {
            self.html.markup(format_args!("<li id=\"fn:{number}\">"));
            match note.split_last() {
                Some((Block { kind: BlockKind::Paragraph(text), line }, before)) => {
                    self.blocks(before);
                    self.line = *line;
                    self.wrap("<p>", text, " ");
                }
                _ => {
                    self.blocks(note);
                    self.html.tag("<p>");
                }
            }
            self.html.markup(format_args!("<a class=\"back\" href=\"#fnref:{number}\""));
            self.html.attribute("aria-label", self.words.back).tag(">↩\u{FE0E}</a></p></li>\n");
        }
        self.html.tag("</ol></section>\n");
    }
}
