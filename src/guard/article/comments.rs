//! What was written as a private comment, in a place where Markdown shows it.

use std::sync::LazyLock;

use regex::Regex;

use super::prose::Prose;
use super::{Subject, finding, pattern};
use crate::document::BlockKind;
use crate::problem::Problem;

/// A link definition that leads nowhere, as in `[//]: # (a note)`.
const DEFINITION: &str = r"^\s*\[(//\]:|[^\[\]]+\]: *(#|<>)(\s|\(|$))";

pub(super) fn inspect(subject: &Subject, prose: &Prose) -> Vec<Problem> {
    static IN_PROSE: LazyLock<Regex> = LazyLock::new(|| pattern(DEFINITION));
    static IN_CODE: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!(r"<!--|^\s*%%|%%.*%%|{DEFINITION}")));
    static IN_LABEL: LazyLock<Regex> = LazyLock::new(|| pattern("<!--.*-->|%%.+%%"));

    let labelled =
        subject.labels().filter(|(_, text)| IN_LABEL.is_match(text)).map(|(place, _)| {
            place.finding(
                "a comment in a title, description or tag would be published",
                "Take it out",
            )
        });
    let shown = prose.body.iter().filter(|line| IN_PROSE.is_match(&line.text)).map(|line| {
        line.place.finding("this comment would be published", "Write it between `<!--` and `-->`")
    });
    let indented = subject.document.all_blocks().into_iter().filter_map(|block| {
        let BlockKind::Code(code) = &block.kind else { return None };
        let index = code.text.lines().position(|line| code.indented && IN_CODE.is_match(line))?;
        Some(finding(
            block.line + index,
            "this comment is indented, and so would be published as code",
            "Remove the indentation to hide it, or put the code in a fence to show it",
        ))
    });
    labelled.chain(shown).chain(indented).collect()
}
