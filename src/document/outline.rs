//! What can be asked of a document: its pictures, links, chapters and words.

use super::walk::descend;
use super::{Block, BlockKind, Document, Figure, Heading, Inline, Remark, chars, flatten, text_of};
use crate::text;

/// A reference to a picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PictureRef {
    /// The path or address, as written.
    pub src: String,
    /// The line that refers to it.
    pub line: usize,
}

/// A link or a card.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LinkRef {
    /// Where it leads.
    pub url: String,
    /// The line that holds it.
    pub line: usize,
}

/// A heading of the body's top level, and what follows it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chapter {
    /// Counted from 1.
    pub number: usize,
    /// The heading's words.
    pub title: String,
    /// The plain text under the heading.
    pub text: String,
}

impl Document {
    /// Every reference to a picture, in reading order, repeats included.
    pub fn pictures(&self) -> Vec<PictureRef> {
        let mut pictures = Vec::new();
        for block in self.all_blocks() {
            if let BlockKind::Figure(figure) = &block.kind {
                pictures.push(&figure.picture);
            }
            pictures.extend(inlines(block).filter_map(|inline| match inline {
                Inline::Picture(picture) => Some(picture),
                _ => None,
            }));
        }
        pictures
            .iter()
            .map(|found| PictureRef { src: found.src.clone(), line: found.line })
            .collect()
    }

    /// Every link and card, in reading order.
    pub fn links(&self) -> Vec<LinkRef> {
        let mut links = Vec::new();
        for block in self.all_blocks() {
            if let BlockKind::Card(url) | BlockKind::Figure(Figure { link: Some(url), .. }) =
                &block.kind
            {
                links.push(LinkRef { url: url.clone(), line: block.line });
            }
            links.extend(inlines(block).filter_map(|inline| match inline {
                Inline::Link(link) => Some(LinkRef { url: link.url.clone(), line: link.line }),
                _ => None,
            }));
        }
        links
    }

    /// The chapters. Drop the title first, or a leading H1 is the only one.
    pub fn chapters(&self) -> Vec<Chapter> {
        let starts = self.chapter_starts();
        let ends = starts.iter().skip(1).map(|(index, _)| *index).chain([self.blocks.len()]);
        (starts.iter().zip(ends).enumerate())
            .map(|(index, ((start, heading), end))| Chapter {
                number: index + 1,
                title: text_of(&heading.text),
                text: plain_text(descend(&self.blocks[start + 1..end])),
            })
            .collect()
    }

    /// Each chapter's heading, with its place among the blocks.
    pub(super) fn chapter_starts(&self) -> Vec<(usize, &Heading)> {
        let mut headings: Vec<_> = (self.blocks.iter().enumerate())
            .filter_map(|(index, block)| match &block.kind {
                BlockKind::Heading(heading) => Some((index, heading)),
                _ => None,
            })
            .collect();
        let top = headings.iter().map(|(_, heading)| heading.level).min();
        headings.retain(|(_, heading)| Some(heading.level) == top);
        headings
    }

    /// All the words, code included, with a line for each paragraph or cell.
    pub fn plain_text(&self) -> String {
        plain_text(self.all_blocks())
    }

    /// The number of characters in [`Self::plain_text`], white space apart.
    pub fn characters(&self) -> usize {
        self.plain_text().chars().filter(|c| !c.is_whitespace()).count()
    }

    /// The opening paragraphs on one line, in at most `max_chars` characters.
    pub fn summary(&self, max_chars: usize) -> String {
        let mut summary = String::new();
        for block in &self.blocks {
            let BlockKind::Paragraph(run) = &block.kind else { continue };
            if !summary.ends_with(chars::is_unspaced) {
                summary.push(' ');
            }
            summary.push_str(&text_of(run));
            if summary.chars().count() > max_chars {
                break;
            }
        }
        text::shorten(&text::one_line(&summary), max_chars)
    }

    /// `ja` or `en`, judged by the prose and not by the code.
    pub fn language(&self) -> &'static str {
        /// Enough bytes to judge by.
        const SAMPLE: usize = 4000;
        let (mut japanese, mut latin) = (0, 0);
        for inline in self.all_blocks().into_iter().flat_map(inlines) {
            let Inline::Text(words) = inline else { continue };
            japanese += words.chars().filter(|&c| chars::is_unspaced(c)).count();
            latin += words.bytes().filter(u8::is_ascii_alphabetic).count();
            if japanese * 3 + latin > SAMPLE {
                break;
            }
        }
        // A Japanese word takes far fewer characters, and technical prose is full of Latin names.
        if japanese * 6 > latin { "ja" } else { "en" }
    }

    /// Whether the body has neither words nor pictures.
    pub fn is_empty(&self) -> bool {
        self.plain_text().trim().is_empty() && self.pictures().is_empty()
    }

    /// The line of a code fence that was never closed.
    pub fn unclosed_fence(&self) -> Option<usize> {
        let is_unclosed = |block: &&Block| matches!(&block.kind, BlockKind::Code(c) if c.unclosed);
        self.all_blocks().into_iter().find(is_unclosed).map(|block| block.line)
    }

    /// The line of a `:::` block that was never closed.
    pub fn unclosed_block(&self) -> Option<usize> {
        let remark = self.remarks.iter().find(|remark| remark.what == Remark::UNCLOSED_BLOCK);
        remark.map(|remark| remark.line)
    }

    /// Runs of the body's text that every target shows unchanged, in reading order.
    ///
    /// They stop at whatever some target rewrites. Folded text, a table's head and the footnotes
    /// are left out, since targets hide, repeat or move them.
    pub fn passages(&self) -> Vec<String> {
        let mut passages = Vec::new();
        self.blocks.iter().for_each(|block| add_passages(block, &mut passages));
        passages
            .iter()
            .map(|passage| passage.trim())
            .filter(|p| !p.is_empty())
            .map(Into::into)
            .collect()
    }
}

fn inlines(block: &Block) -> impl Iterator<Item = &Inline> {
    block.runs().into_iter().flat_map(|run| flatten(run))
}

fn plain_text(blocks: Vec<&Block>) -> String {
    let mut lines = Vec::new();
    for block in blocks {
        match &block.kind {
            BlockKind::Code(code) => lines.push(code.text.clone()),
            BlockKind::Math(text) | BlockKind::Card(text) => lines.push(text.clone()),
            _ => lines.extend(block.runs().into_iter().map(|run| text_of(run))),
        }
    }
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

fn add_passages(block: &Block, passages: &mut Vec<String>) {
    let runs = match &block.kind {
        BlockKind::Code(code) => return passages.extend(code.text.lines().map(Into::into)),
        BlockKind::Table(table) => table.rows.iter().flatten().collect(),
        _ => block.runs(),
    };
    for run in runs {
        let mut passage = String::new();
        add_run(run, &mut passage, passages);
        passages.push(passage);
    }
    if !matches!(block.kind, BlockKind::Details(_)) {
        block.bodies().into_iter().flatten().for_each(|inner| add_passages(inner, passages));
    }
}

fn add_run(run: &[Inline], passage: &mut String, passages: &mut Vec<String>) {
    use super::Style::{Subscript, Superscript};
    for inline in run {
        match inline {
            Inline::Math(_)
            | Inline::Ruby { .. }
            | Inline::Footnote(_)
            | Inline::Picture(_)
            | Inline::Break
            | Inline::Styled(Superscript | Subscript, _) => passages.push(std::mem::take(passage)),
            _ => {
                passage.push_str(&inline.own_words());
                add_run(inline.children(), passage, passages);
            }
        }
    }
}

/// The fragment by which links refer to a heading with these words.
pub fn anchor(title: &str) -> String {
    let kept = |c: char| match c {
        c if c.is_whitespace() => Some('-'),
        c => (chars::is_wordlike(c) || matches!(c, '-' | '_')).then_some(c),
    };
    title.trim().to_lowercase().chars().filter_map(kept).collect()
}
