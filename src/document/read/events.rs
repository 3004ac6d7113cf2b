//! The parser's events, gathered into blocks.

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::document::*;
use crate::problem::Problem;

pub fn read(text: &str, first_line: usize) -> Result<Vec<Block>, Problem> {
    let starts: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let mut stack = vec![(Tag::Paragraph, 0, Vec::<Block>::new(), Vec::<Inline>::new())];
    for (event, range) in Parser::new_ext(text, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        let line = first_line + starts.partition_point(|&at| at < range.start);
        if stack.len() > crate::limits::NESTING {
            return Err(super::too_deep(line));
        }
        let closed = matches!(event, Event::End(_)).then(|| stack.pop()).flatten();
        let Some((_, _, blocks, run)) = stack.last_mut() else { break };
        match (event, closed) {
            (Event::Start(tag), _) => stack.push((tag, line, Vec::new(), Vec::new())),
            (Event::Text(text), _) => run.push(Inline::text(&*text)),
            (Event::Code(text), _) => run.push(Inline::Code(text.to_string())),
            (Event::SoftBreak, _) => run.push(Inline::Wrap { space: true }),
            (Event::HardBreak, _) => run.push(Inline::Break),
            (Event::Rule, _) => blocks.push(BlockKind::Rule.at(line)),
            (_, Some((tag, line, mut body, text))) => match tag {
                Tag::Strong => run.push(Inline::Styled(Style::Strong, text)),
                Tag::Emphasis => run.push(Inline::Styled(Style::Emphasis, text)),
                Tag::Strikethrough => run.push(Inline::Styled(Style::Strike, text)),
                Tag::Link { dest_url, .. } if super::address::is_safe(&dest_url) => {
                    run.push(Inline::Link(Link { text, ..Link::bare(&dest_url, line) }));
                }
                Tag::Link { .. } => run.extend(text),
                Tag::Image { dest_url, .. } => {
                    let (src, alt) = (dest_url.to_string(), text_of(&text));
                    run.push(Inline::Picture(Picture { src, alt, line, ..Picture::default() }));
                }
                Tag::Heading { level, .. } => {
                    let heading = Heading { level: level as u8, id: None, text };
                    blocks.push(BlockKind::Heading(heading).at(line));
                }
                Tag::CodeBlock(_) => {
                    let code = Code { text: text_of(&text), ..Code::default() };
                    blocks.push(BlockKind::Code(code).at(line));
                }
                _ => {
                    blocks.extend((!text.is_empty()).then(|| BlockKind::Paragraph(text).at(line)));
                    blocks.append(&mut body);
                }
            },
            _ => {}
        }
    }
    Ok(stack.pop().map(|(_, _, blocks, _)| blocks).unwrap_or_default())
}
