//! Code fences and `:::` blocks that have swallowed the article.

use super::{Subject, finding};
use crate::document::{Block, BlockKind};
use crate::problem::Problem;

pub(super) fn inspect(subject: &Subject) -> Vec<Problem> {
    let wrapped = wrapping_fence(subject).map(|line| {
        finding(line, "the whole article is inside a code fence", "Remove the outer fence")
    });
    let unclosed = subject.document.unclosed_fence().map(|line| {
        let remedy = "Close it, and check that the text was not cut short";
        finding(line, "this code fence is never closed", remedy)
    });
    let block = subject.document.unclosed_block().map(|line| {
        finding(line, "this `:::` block is never closed", "End it with a line of `:::`")
    });
    wrapped.or(unclosed).or(block).into_iter().collect()
}

/// The line of a fence that a model put round its answer.
fn wrapping_fence(subject: &Subject) -> Option<usize> {
    let is_heading = |block: &&Block| matches!(block.kind, BlockKind::Heading(_));
    let body: Vec<_> = subject.document.blocks.iter().filter(|block| !is_heading(block)).collect();
    // A sentence of introduction may come first.
    body.iter().take(2).enumerate().find_map(|(index, block)| {
        let BlockKind::Code(code) = &block.kind else { return None };
        let is_alone = body.len() == 1;
        let characters = code.text.chars().filter(|c| !c.is_whitespace()).count();
        let exceeds_tenths = |tenths| characters * 10 > subject.document.characters() * tenths;
        let has_chapters = code.text.starts_with("# ") && code.text.contains("\n## ");
        let is_handed_over =
            index + 1 == body.len() && code.text.contains("\n\n") && exceeds_tenths(5);
        let wraps = match code.language.as_deref().map(str::to_ascii_lowercase).as_deref() {
            Some("markdown" | "md" | "mdx") => {
                // The article's own fences close the outer one early, and its end is left over.
                let is_broken_up = index == 0 && subject.markdown.trim_end().ends_with("```");
                is_alone || is_broken_up || is_handed_over || exceeds_tenths(9)
            }
            None | Some("text" | "txt" | "plaintext") => {
                is_alone || (has_chapters && (index == 0 || is_handed_over))
            }
            Some(_) => false,
        };
        (wraps && code.file.is_none()).then_some(block.line)
    })
}
