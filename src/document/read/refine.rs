//! What shows only once a block's text is whole: callouts, heading ids, figures and cards.

use super::{paragraph, prose, wraps};
use crate::document::{
    Block, BlockKind, Callout, Details, Heading, Inline, Remark, Tone, flatten, replace_some, trim,
};

/// Refines blocks and all inside them. With `cards`, an address alone on a line becomes one.
pub fn blocks(blocks: &mut Vec<Block>, cards: bool, remarks: &mut Vec<Remark>) {
    replace_some(blocks, |block| {
        match &mut block.kind {
            BlockKind::Paragraph(run) if run.is_empty() || paragraph::may_split(run) => {
                return Some(paragraph::split(std::mem::take(run), block.line, cards, remarks));
            }
            BlockKind::Quote(body) => {
                if let Some(callout) = callout(body) {
                    block.kind = callout;
                }
            }
            BlockKind::Heading(heading) => take_id(heading),
            BlockKind::Code(code) if code.language.as_deref() == Some("mermaid") => {
                remarks.push(Remark::new(block.line, "a Mermaid diagram is shown as its code"));
            }
            _ => {}
        }
        let line = block.line;
        for run in block.runs_mut() {
            prose::read(run, line, remarks);
            wraps::settle(run);
        }
        let cards = cards && matches!(block.kind, BlockKind::Callout(_) | BlockKind::Details(_));
        block.bodies_mut().into_iter().for_each(|body| self::blocks(body, cards, remarks));
        None
    });
}

/// What a quote becomes if it starts with `[!NOTE]`, `[!tip] A title` or, folded, `[!faq]- A title`.
fn callout(body: &mut Vec<Block>) -> Option<BlockKind> {
    let Block { kind: BlockKind::Paragraph(run), line } = body.first_mut()? else { return None };
    let Inline::Text(first) = run.first_mut()? else { return None };
    let (name, rest) = first.strip_prefix("[!")?.split_once(']')?;
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-') {
        return None;
    }
    let tone = Tone::named(&name.to_ascii_lowercase());
    let is_folded = rest.starts_with('-');
    // A kind that has no tone of its own, such as `[!example]`, is its own title.
    let mut letters = name.chars();
    let name: String = letters.next()?.to_uppercase().chain(letters).collect();
    *first = rest.trim_prefix(['-', '+']).into();

    let end = run.iter().position(Inline::ends_line);
    let mut title: Vec<_> = run.drain(..end.unwrap_or(run.len())).collect();
    *line += 1 + flatten(&title).filter(|inline| matches!(inline, Inline::Wrap { .. })).count();
    trim(&mut title);
    trim(run);
    if title.is_empty() && (tone.is_none() || is_folded) {
        title.push(Inline::Text(name));
    }
    let body = std::mem::take(body);
    Some(if is_folded {
        BlockKind::Details(Details { summary: title, body })
    } else {
        BlockKind::Callout(Callout { tone: tone.unwrap_or(Tone::Note), title, body })
    })
}

/// Moves a closing `{#id}` from a heading's words to its id.
fn take_id(heading: &mut Heading) {
    if let Some(Inline::Text(last)) = heading.text.last_mut()
        && let Some((words, id)) = last.strip_suffix('}').and_then(|last| last.rsplit_once("{#"))
        && let Some(id) = id.split_whitespace().next()
    {
        heading.id = Some(id.into());
        *last = words.into();
        trim(&mut heading.text);
    }
}
