//! The few changes that the desk makes to a document before it is rendered.

use super::{Block, BlockKind, Document, Figure, Heading, Inline, Picture, flatten, text_of};
use crate::text;

impl Document {
    /// The words of an H1 that opens the article, unless it is the first of several H1 chapters.
    pub fn leading_title(&self) -> Option<String> {
        let (_, heading) = self.opening_heading().filter(|(_, heading)| heading.level == 1)?;
        let title = text::one_line(&text_of(&heading.text));
        (self.chapter_starts().len() == 1 && !title.is_empty()).then_some(title)
    }

    /// Makes room for the title, which every target shows itself: an opening heading that repeats
    /// it is removed, and if an H1 is left then all headings move down a level.
    pub fn drop_title(&mut self, title: &str) {
        let key = |words: &str| text::fold(words).split_whitespace().collect::<String>();
        let is_more = |inline: &Inline| matches!(inline, Inline::Picture(_) | Inline::Footnote(_));
        if let Some((index, heading)) = self.opening_heading()
            && !flatten(&heading.text).any(is_more)
            && key(&text_of(&heading.text)) == key(title)
        {
            self.blocks.remove(index);
        }
        if self.has_h1() {
            demote(&mut self.blocks);
        }
    }

    /// Whether any heading is of the first level.
    pub fn has_h1(&self) -> bool {
        let is_h1 = |block: &&Block| matches!(&block.kind, BlockKind::Heading(it) if it.level == 1);
        self.all_blocks().iter().any(is_h1)
    }

    /// Removes a picture that opens the article if it is the cover. Its caption stays, as text.
    pub fn drop_leading_picture(&mut self, is_cover: impl Fn(&str) -> bool) {
        let index =
            usize::from(self.opening_heading().is_some_and(|(at, h)| at == 0 && h.level == 1));
        let Some(block) = self.blocks.get_mut(index) else { return };
        match &mut block.kind {
            BlockKind::Figure(figure) if is_cover(&figure.picture.src) => {
                if figure.caption.is_empty() {
                    self.blocks.remove(index);
                } else {
                    block.kind = BlockKind::Paragraph(std::mem::take(&mut figure.caption));
                }
            }
            _ => {}
        }
    }

    /// Puts a picture under the heading of a chapter, after any put there before. Returns
    /// whether there is such a chapter.
    pub fn illustrate(&mut self, chapter: usize, src: &str, caption: Option<&str>) -> bool {
        let starts = self.chapter_starts();
        let Some(&(index, heading)) = chapter.checked_sub(1).and_then(|at| starts.get(at)) else {
            return false;
        };
        let line = self.blocks[index].line;
        let alt = caption.map_or_else(|| text_of(&heading.text), text::one_line);
        let figure = Figure {
            caption: caption
                .iter()
                .filter(|_| !alt.is_empty())
                .map(|_| Inline::text(&alt))
                .collect(),
            picture: Picture { src: src.into(), alt, line, ..Picture::default() },
            link: None,
        };
        let added = self.blocks[index + 1..].iter().take_while(|block| block.line == line).count();
        self.blocks.insert(index + 1 + added, BlockKind::Figure(figure).at(line));
        true
    }

    /// The heading that comes first, or after nothing but a picture.
    fn opening_heading(&self) -> Option<(usize, &Heading)> {
        let index = usize::from(matches!(self.blocks.first()?.kind, BlockKind::Figure(_)));
        match &self.blocks.get(index)?.kind {
            BlockKind::Heading(heading) => Some((index, heading)),
            _ => None,
        }
    }
}

fn demote(blocks: &mut [Block]) {
    for block in blocks {
        if let BlockKind::Heading(heading) = &mut block.kind {
            heading.level = (heading.level + 1).min(6);
        }
        block.bodies_mut().into_iter().for_each(|body| demote(body));
    }
}
