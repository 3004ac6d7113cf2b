//! The words that a reader sees, line by line, without those that the author marked as literal.

use super::{Place, Subject};
use crate::document::{BlockKind, Inline, flatten};

/// Stands for code, a formula, a picture or an escaped marker, so that no pattern matches in or
/// across one.
const LITERAL: char = '\u{FFFC}';

/// A line of running text, or a title, description or tag.
pub(super) struct Line {
    pub place: Place,
    pub text: String,
}

/// All the running text of an article.
pub(super) struct Prose {
    /// The title, description and tags, which are shown as they are written.
    pub labels: Vec<Line>,
    pub body: Vec<Line>,
}

impl Prose {
    pub fn of(subject: &Subject) -> Self {
        let labels = subject.labels().map(|(place, text)| Line { place, text: text.into() });
        let mut body = Vec::new();
        for block in subject.document.all_blocks() {
            if let BlockKind::Table(table) = &block.kind {
                // The row of dashes stands between the head and the other rows.
                let rows = table.rows.iter().zip(block.line + 2..);
                for (cells, line) in [(&table.head, block.line)].into_iter().chain(rows) {
                    body.extend(cells.iter().flat_map(|cell| lines(cell, line, 0)));
                }
            } else {
                body.extend(block.runs().into_iter().flat_map(|run| lines(run, block.line, 1)));
            }
        }
        Self { labels: labels.collect(), body }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.labels.iter().chain(&self.body)
    }
}

/// The lines of a run that starts on line `first`, where each break moves on by `step` lines.
fn lines(run: &[Inline], first: usize, step: usize) -> Vec<Line> {
    let line = |line| Line { place: Place::in_article(line), text: String::new() };
    let (mut lines, mut current) = (Vec::new(), line(first));
    for inline in flatten(run) {
        match inline {
            Inline::Text(text) | Inline::Ruby { base: text, .. } => current.text.push_str(text),
            Inline::Styled(..) | Inline::Link(_) => {}
            Inline::Wrap { .. } | Inline::Break => {
                let next = line(current.place.line + step);
                lines.push(std::mem::replace(&mut current, next));
            }
            _ => current.text.push(LITERAL),
        }
    }
    lines.push(current);
    lines
}
