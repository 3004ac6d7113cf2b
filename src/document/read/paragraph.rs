//! The lines of a paragraph that are blocks in their own right: pictures, captions and cards.

use super::{address, prose, wraps};
use crate::document::{Block, BlockKind, Figure, Inline, Remark, Style, flatten, text_of, trim};

/// One line of a paragraph's source.
struct Line {
    number: usize,
    run: Vec<Inline>,
    /// The wrap or break after it.
    end: Option<Inline>,
}

/// Whether a paragraph has anything in it that [`split`] looks for.
pub fn may_split(run: &[Inline]) -> bool {
    flatten(run).any(|inline| match inline {
        Inline::Picture(_) => true,
        Inline::Text(words) => {
            words == "@" || words.starts_with("![[") || address::is_web(words.trim_start())
        }
        _ => false,
    })
}

/// The blocks that a paragraph starting on `line` stands for.
pub fn split(run: Vec<Inline>, line: usize, cards: bool, remarks: &mut Vec<Remark>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = lines(run, line).into_iter().peekable();
    let mut in_paragraph = false;
    while let Some(Line { number, mut run, end }) = lines.next() {
        let open = blocks
            .last_mut()
            .filter(|_| in_paragraph)
            .and_then(|last: &mut Block| last.runs_mut().pop());
        let in_sentence = is_in_sentence(open.as_deref(), lines.peek());
        let card =
            embed(&run, remarks).or_else(|| lone_address(&run).filter(|_| cards && !in_sentence));
        in_paragraph = false;
        if let Some(url) = card {
            blocks.push(BlockKind::Card(url).at(number));
            continue;
        }
        prose::read(&mut run, number, remarks);
        if let Some(mut figure) = Figure::of(&run) {
            let is_caption =
                |next: &Line| matches!(next.run[..], [Inline::Styled(Style::Emphasis, _)]);
            if let Some(Line { number, mut run, .. }) = lines.next_if(is_caption)
                && let Some(Inline::Styled(_, caption)) = run.pop()
            {
                figure.caption = caption;
                prose::read(&mut figure.caption, number, remarks);
            }
            blocks.push(BlockKind::Figure(figure).at(number));
            continue;
        }
        run.extend(end);
        in_paragraph = true;
        match open {
            Some(open) => open.append(&mut run),
            None => blocks.push(BlockKind::Paragraph(run).at(number)),
        }
    }
    for run in blocks.iter_mut().flat_map(Block::runs_mut) {
        trim(run);
        wraps::settle(run);
    }
    blocks.retain(|block| !matches!(&block.kind, BlockKind::Paragraph(run) if run.is_empty()));
    blocks
}

fn lines(run: Vec<Inline>, mut number: usize) -> Vec<Line> {
    let (mut lines, mut current) = (Vec::new(), Vec::new());
    for inline in run {
        if inline.ends_line() {
            let run = std::mem::take(&mut current);
            let length = 1 + flatten(&run).filter(|inner| inner.ends_line()).count();
            lines.push(Line { number, run, end: Some(inline) });
            number += length;
        } else {
            current.push(inline);
        }
    }
    lines.push(Line { number, run: current, end: None });
    lines
}

/// Whether a line is the middle of an English sentence that happened to be wrapped around it.
fn is_in_sentence(before: Option<&Vec<Inline>>, after: Option<&Line>) -> bool {
    let leads_in = |c: char| c.is_ascii_lowercase() || c == ',';
    let is_led_into = before.is_some_and(|run| {
        matches!(&run[..], [.., Inline::Text(words), Inline::Wrap { .. }]
            if words.is_ascii() && words.ends_with(leads_in))
    });
    let is_carried_on = after.is_some_and(|line| {
        matches!(&line.run[..], [Inline::Text(words), ..]
            if words.is_ascii() && words.starts_with(leads_in) && !address::is_web(words))
    });
    is_led_into || is_carried_on
}

fn lone_address(run: &[Inline]) -> Option<String> {
    let [Inline::Text(words)] = run else { return None };
    address::is_alone(words.trim()).then(|| words.trim().into())
}

/// The address in a line such as `@[card](https://example.com)`.
fn embed(run: &[Inline], remarks: &mut Vec<Remark>) -> Option<String> {
    let [Inline::Text(at), Inline::Link(link)] = run else { return None };
    let service = text_of(&link.text);
    if at != "@" || !service.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    let url = address::of_embed(&service, &link.url);
    if url.is_none() {
        remarks.push(Remark::new(link.line, format!("the embed `@[{service}]` is not known")));
    }
    url
}
