//! Substack's copy: a ProseMirror document.

mod nodes;

use std::borrow::Cow;

use self::nodes::{Image, Kind, Mark, Node};
use super::lower::Lowering;
use super::{Assets, Rendered};
use crate::document::{Block, BlockKind, Document, Figure, Inline, List, Style, flatten};

pub fn render(document: &Document, assets: &Assets) -> Rendered {
    let mut lowered = Lowering::of(document);
    lowered.ruby().relative_links(assets.home.as_ref()).cards(|_| false);
    if !lowered.footnotes.iter().flatten().all(fits_a_footnote) {
        lowered.footnotes();
    }
    lowered.tables().callouts().details().tasks().file_names();
    lowered.pictures().refused_pictures(&assets.refused).nesting(true);

    if lowered.blocks.is_empty() {
        lowered.blocks.push(BlockKind::Paragraph(Vec::new()).at(1));
    }

    // Each block is written as soon as it is made, so that a long article is never held twice.
    let mut json = br#"{"type":"doc","content":["#.to_vec();
    let mut write = |node: Node| {
        serde_json::to_writer(&mut json, &node).expect("nodes are plain data");
        json.push(b',');
    };
    let mut writer = Writer { assets, cited: 0 };
    lowered.blocks.iter().for_each(|block| write(writer.block(block)));
    for (number, note) in (1..).zip(&lowered.footnotes) {
        let filler = note.is_empty().then(|| Kind::Paragraph.of([]));
        write(Kind::Footnote { number }.of(writer.blocks(note).into_iter().chain(filler)));
    }
    json.splice(json.len() - 1.., *b"]}");
    let body = String::from_utf8(json).expect("JSON is UTF-8");
    Rendered { body, changes: lowered.changes, ..Rendered::default() }
}

/// Substack's own footnotes hold paragraphs of words, and nothing else.
fn fits_a_footnote(block: &Block) -> bool {
    let is_words = |inline: &Inline| !matches!(inline, Inline::Picture(_) | Inline::Footnote(_));
    matches!(&block.kind, BlockKind::Paragraph(run) if flatten(run).all(is_words))
}

struct Writer<'a> {
    assets: &'a Assets,
    /// The number of the last footnote to get its mark.
    cited: usize,
}

impl<'a> Writer<'a> {
    fn blocks(&mut self, blocks: &'a [Block]) -> Vec<Node<'a>> {
        blocks.iter().map(|block| self.block(block)).collect()
    }

    fn block(&mut self, block: &'a Block) -> Node<'a> {
        match &block.kind {
            BlockKind::Paragraph(run) => Kind::Paragraph.of(self.run(run)),
            BlockKind::Heading(heading) => {
                Kind::Heading { level: heading.level }.of(self.run(&heading.text))
            }
            BlockKind::Quote(body) => Kind::Blockquote.of(self.blocks(body)),
            BlockKind::List(List { start, items, .. }) => {
                let kind = start
                    .map_or(Kind::BulletList, |start| Kind::OrderedList { start, order: start });
                kind.of(items.iter().map(|item| Kind::ListItem.of(self.blocks(&item.blocks))))
            }
            BlockKind::Code(code) => {
                let mut content = Vec::new();
                add_text(&mut content, code.text.as_str().into(), &[]);
                Kind::HighlightedCodeBlock { language: language(code.language.as_deref()) }
                    .of(content)
            }
            BlockKind::Math(tex) => {
                Kind::LatexBlock { persistent_expression: tex, dirty: true }.of([])
            }
            BlockKind::Figure(figure) => self.figure(figure),
            BlockKind::Rule => Kind::HorizontalRule.of([]),
            BlockKind::Callout(_)
            | BlockKind::Details(_)
            | BlockKind::Table(_)
            | BlockKind::Card(_) => {
                unreachable!("lowered for Substack")
            }
        }
    }

    fn figure(&mut self, Figure { picture, link, caption }: &'a Figure) -> Node<'a> {
        let placed = self.assets.pictures.get(&picture.src);
        let image = Image {
            src: self.assets.url(picture),
            width: placed.map(|placed| placed.width),
            height: placed.map(|placed| placed.height),
            resize_width: picture.width,
            bytes: placed.map(|placed| placed.bytes),
            mime: placed.map(|placed| placed.mime.as_str()),
            alt: Some(picture.alt.as_str()).filter(|alt| !alt.is_empty()),
            title: Some(picture.title.as_str()).filter(|title| !title.is_empty()),
            href: link.as_deref(),
            image_size: "normal",
            ..Image::default()
        };
        let caption = (!caption.is_empty()).then(|| Kind::Caption.of(self.run(caption)));
        Kind::CaptionedImage.of([Kind::Image2(image.into()).of([])].into_iter().chain(caption))
    }

    fn run(&mut self, run: &'a [Inline]) -> Vec<Node<'a>> {
        let mut nodes = Vec::new();
        self.add_run(run, &[], &mut nodes);
        nodes
    }

    fn add_run(&mut self, run: &'a [Inline], marks: &[Mark<'a>], nodes: &mut Vec<Node<'a>>) {
        for inline in run {
            match inline {
                Inline::Styled(style, text) => {
                    self.add_run(text, &with(marks, mark(*style)), nodes)
                }
                Inline::Link(link) => {
                    self.add_run(&link.text, &with(marks, Mark::Link { href: &link.url }), nodes);
                }
                Inline::Code(code) => add_text(nodes, code.into(), &with(marks, Mark::Code)),
                Inline::Math(tex) => {
                    nodes.push(Kind::Latex { expression: tex, persistent_expression: tex }.of([]))
                }
                Inline::Break => nodes.push(Kind::HardBreak.of([])),
                // The editor pairs marks with footnotes one to one, so a second mark is only text.
                Inline::Footnote(number) if *number <= self.cited => {
                    add_text(nodes, number.to_string().into(), &[Mark::Superscript]);
                }
                &Inline::Footnote(number) => {
                    self.cited = number;
                    nodes.push(Kind::FootnoteAnchor { number }.of([]));
                }
                words => add_text(nodes, words.own_words(), marks),
            }
        }
    }
}

/// Appends text as ProseMirror keeps it: never empty, and joined to text with the same marks.
fn add_text<'a>(nodes: &mut Vec<Node<'a>>, text: Cow<'a, str>, marks: &[Mark<'a>]) {
    match nodes.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if matches!(last.kind, Kind::Text) && last.marks == marks => {
            last.text.to_mut().push_str(&text)
        }
        _ => nodes.push(Node { text, marks: marks.into(), ..Kind::Text.of([]) }),
    }
}

/// The marks with one more, each once and in a fixed order.
fn with<'a>(marks: &[Mark<'a>], mark: Mark<'a>) -> Vec<Mark<'a>> {
    let mut marks = [marks, &[mark]].concat();
    marks.sort();
    marks.dedup();
    marks
}

fn mark(style: Style) -> Mark<'static> {
    match style {
        Style::Strong => Mark::Strong,
        Style::Emphasis => Mark::Em,
        Style::Strike => Mark::Strikethrough,
        Style::Superscript => Mark::Superscript,
        Style::Subscript => Mark::Subscript,
    }
}

/// Substack knows languages by their full names only, and shows any other as plain text.
fn language(written: Option<&str>) -> String {
    let written = written.unwrap_or_default().to_ascii_lowercase();
    match written.as_str() {
        "" | "text" | "txt" | "plain" | "mermaid" => "plaintext",
        "sh" | "shell" | "zsh" | "console" => "bash",
        "js" | "mjs" => "javascript",
        "ts" => "typescript",
        "py" => "python",
        "rb" => "ruby",
        "rs" => "rust",
        "yml" => "yaml",
        "md" => "markdown",
        "jsonc" => "json",
        "c++" => "cpp",
        "cs" | "c#" => "csharp",
        other => other,
    }
    .into()
}
