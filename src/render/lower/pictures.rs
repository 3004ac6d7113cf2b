//! Pictures, for targets that show them only between paragraphs.

use std::collections::BTreeSet;

use super::Lowering;
use crate::document::{BlockKind, Figure, Inline, Link, flatten, trim};

impl Lowering {
    /// A picture among words becomes a figure: it parts a paragraph, and follows any other block.
    pub fn pictures(&mut self) -> &mut Self {
        self.each_block(|block, place| {
            let is_picture = |inline: &Inline| matches!(inline, Inline::Picture(_));
            if !block.runs().iter().any(|run| flatten(run).any(is_picture)) {
                return None;
            }
            place.changed("a picture among words moves to a line of its own");
            let mut after = Vec::new();
            let (line, is_paragraph) = (block.line, matches!(block.kind, BlockKind::Paragraph(_)));
            for run in block.runs_mut() {
                for piece in split(std::mem::take(run)) {
                    match piece {
                        Piece::Figure(figure) => after.push(BlockKind::Figure(figure).at(line)),
                        Piece::Words(mut words) if is_paragraph => {
                            trim(&mut words);
                            after.extend(
                                (!words.is_empty()).then(|| BlockKind::Paragraph(words).at(line)),
                            );
                        }
                        Piece::Words(words) => run.extend(words),
                    }
                }
            }
            Some((!is_paragraph).then(|| block.clone()).into_iter().chain(after).collect())
        })
    }

    /// Words mark the place of each figure whose picture the target would not take.
    pub fn refused_pictures(&mut self, refused: &BTreeSet<String>) -> &mut Self {
        let words = self.words;
        self.each_block(|block, place| {
            if let BlockKind::Figure(Figure { picture, caption, .. }) = &mut block.kind
                && refused.contains(&picture.src)
            {
                place.changed("a picture was refused, and words mark its place");
                let colon = if picture.alt.is_empty() { "" } else { words.colon };
                let mut run =
                    vec![Inline::Text(format!("[{}{colon}{}]", words.picture, picture.alt))];
                run.extend((!caption.is_empty()).then_some(Inline::Break));
                run.append(caption);
                block.kind = BlockKind::Paragraph(run);
            }
            None
        })
    }

    /// The link on a picture becomes a line under it.
    pub fn picture_links(&mut self) -> &mut Self {
        self.each_block(|block, place| {
            let BlockKind::Figure(figure) = &mut block.kind else { return None };
            let link = Inline::Link(Link::bare(&figure.link.take()?, block.line));
            place.changed("the link on a picture becomes a line under it");
            Some(vec![block.clone(), BlockKind::Paragraph(vec![link]).at(block.line)])
        })
    }
}

enum Piece {
    Words(Vec<Inline>),
    Figure(Figure),
}

/// A run cut at its pictures. A style or link that spans a cut is on both sides of it.
fn split(run: Vec<Inline>) -> Vec<Piece> {
    fn add(pieces: &mut Vec<Piece>, inline: Inline) {
        match pieces.last_mut() {
            Some(Piece::Words(words)) => words.push(inline),
            _ => pieces.push(Piece::Words(vec![inline])),
        }
    }
    let mut pieces = Vec::new();
    for mut inline in run {
        if let Inline::Picture(picture) = inline {
            pieces.push(Piece::Figure(Figure { picture, link: None, caption: Vec::new() }));
            continue;
        }
        let Some(children) = inline.children_mut().map(std::mem::take) else {
            add(&mut pieces, inline);
            continue;
        };
        for piece in split(children) {
            match piece {
                Piece::Figure(mut figure) => {
                    if let Inline::Link(link) = &inline {
                        figure.link = Some(link.url.clone());
                    }
                    pieces.push(Piece::Figure(figure));
                }
                Piece::Words(mut words) => {
                    let mut wrapper = inline.clone();
                    wrapper
                        .children_mut()
                        .into_iter()
                        .for_each(|children| children.append(&mut words));
                    add(&mut pieces, wrapper);
                }
            }
        }
    }
    pieces
}
