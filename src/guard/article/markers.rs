//! Markdown that failed to parse, so that readers would see its markers.
//!
//! The same characters have honest uses, as in `2**10`, `src/**/*.rs` and `#hashtag`. Those pass.

use std::sync::LazyLock;

use regex::{Regex, RegexSet};

use super::prose::{Line, Prose};
use super::{finding, pattern};
use crate::document::chars::is_hiragana;
use crate::document::{Block, BlockKind, Document, Inline};
use crate::problem::Problem;

const ESCAPE: &str = "or put a backslash before it to show it";

/// The hashtags with which a sponsored article has to begin.
const DISCLOSURES: [&str; 4] = ["PR", "AD", "広告", "プロモーション"];

/// A pattern, what would show, and how to mend it.
#[rustfmt::skip]
const SLIPS: [(&str, &str, &str); 14] = [
    (r"^#{2,6}[^#]|^(#|＃+)[ \u{3000}]", "the `#` of a heading", "Start the line with it and follow it with an ASCII space"),
    (r"\]\((https?://|\.{0,2}/|[^()]*\.(png|jpe?g|gif|webp|svg|md)[ )])|!\[[^\[\]]*\]\(", "the brackets of a link or picture", "Close the brackets, and write a space in the address as %20"),
    (r"\[[^\[\]]*[^\[\]0-9][^\[\]]*\]( \(|（)https?://", "the brackets of a link", "Put ASCII parentheses straight after the `]`"),
    (r"(^|[ 。、ぁ-ん])\[[^\[\]]*([a-z]{2}|[ぁ-ヿ一-鿿])[^\[\]]*\]\[[a-z0-9 _-]*\]", "a link whose reference is not defined", "Add a line `[reference]: address`"),
    (r"(\[\^[0-9]+\]|[^ ]\[\^[a-z_]{2}[a-z0-9_-]*\])([^+*{]|$)|\[\^[a-z_]{2}[a-z0-9_-]*\]([.,:。、]|$)", "the mark of a footnote that is not defined", "Add a line `[^name]: text`"),
    (r"^\|? *:?-{3,}:? *(\| *:?-+:? *)+\|?$|^\| *:?-{3,}:? *\|$", "the bars of a table", "Give its head as many cells as its row of dashes"),
    (r"```|^~~~[a-z]+$", "a code fence", "Put each fence on a line of its own"),
    (r"!\[\[", "the brackets of an embedded picture", "Close them on the same line, and in a table write its `|` as `\\|`"),
    (r"^\$\$($|[^$ ])|(^|[^$])\$\$[^$]*(\\[a-z]{2}|[a-z] ?[=^])", "the `$$` of a formula", "Close the formula with `$$`"),
    (r"^:::", "the `:::` of a block", "Open and close the block, each on a line of its own"),
    (r"(^|[^~])~~[^~]+~~([^~]|$)", "the `~~` of struck-out text", "Leave no space inside the markers"),
    (r"(^|[^_])__ ?[ァ-ヺ一-鿿][^_]*__([^_]|$)", "the `__` of bold text", "Write `**` in its place, with no space inside"),
    (r"(^|[ 。、ぁ-ん])`[0-9A-Za-zァ-ヺ一-鿿]", "the backtick of code", "Close it with another"),
    (r"[.。!！?？]\\n\\n", "a line break written as `\\n`", "Break the line there"),
];

pub(super) fn inspect(document: &Document, prose: &Prose) -> Vec<Problem> {
    static PATTERNS: LazyLock<RegexSet> =
        LazyLock::new(|| RegexSet::new(SLIPS.map(|(slip, ..)| slip)).expect("valid patterns"));
    static IN_LABEL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^#{1,6} |\*\*[^*]+\*\*|\]\(https?://"));

    let mut findings: Vec<_> = tables_without_dashes(&prose.body).collect();
    findings.extend(unspaced_headings(&document.blocks).chain(unspaced_lists(&prose.body)));
    for line in &prose.body {
        let slip = PATTERNS.matches(line.text.trim()).into_iter().next();
        let bold = ("the `**` of bold text", "Pair the markers, with no space inside them");
        let shown = slip.map(|index| (SLIPS[index].1, SLIPS[index].2));
        if let Some((marker, mend)) = shown.or_else(|| has_stray_bold(&line.text).then_some(bold)) {
            let what = format!("{marker} would show");
            findings.push(line.place.finding(what, format!("{mend}, {ESCAPE}")));
        }
    }
    findings.extend(prose.labels.iter().filter(|label| IN_LABEL.is_match(&label.text)).map(
        |label| {
            let what = "Markdown in a title, description or tag would show";
            label.place.finding(what, "Write it as plain text")
        },
    ));
    findings
}

/// Rows of cells, one under another, that nothing made a table of.
fn tables_without_dashes(lines: &[Line]) -> impl Iterator<Item = Problem> {
    let is_row = |line: &Line| {
        let inside = line.text.trim().strip_circumfix('|', '|');
        inside.is_some_and(|cells| cells.contains('|'))
    };
    stacks(lines, is_row).filter(|rows| !rows.iter().any(|row| row.text.contains("---"))).map(
        |rows| {
            let remedy = format!("Put a row such as `|---|---|` under its head, {ESCAPE}");
            rows[0].place.finding("the bars of a table would show", remedy)
        },
    )
}

/// Whether words start as a heading or an item does, and not as `-5`, `-v` or `#include`.
fn starts_like_title(words: &str) -> bool {
    words.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
}

/// Beyond those, `#1. はじめに` and `#iPhoneの設定`, but not `#12 で直した`.
fn could_be_heading(words: &str) -> bool {
    let after_number = words.trim_start_matches(|c: char| c.is_ascii_digit());
    let first_word = words.split(' ').next().unwrap_or_default();
    starts_like_title(words)
        || (after_number.len() < words.len() && after_number.starts_with(". "))
        || (words.starts_with(char::is_alphabetic) && !first_word.is_ascii())
}

/// Lines such as `#見出し`. A hashtag comes with others, within a sentence, or after the text.
fn unspaced_headings(blocks: &[Block]) -> impl Iterator<Item = Problem> {
    blocks.iter().enumerate().filter_map(|(index, block)| {
        let BlockKind::Paragraph(run) = &block.kind else { return None };
        let [Inline::Text(first), rest @ ..] = &run[..] else { return None };
        let title = first.strip_prefix('#').filter(|title| could_be_heading(title))?;
        let heads_something = match rest {
            [] => blocks.get(index + 1).is_some_and(|next| !starts_with_hash(next)),
            [_, Inline::Text(next), ..] if next.starts_with('#') => false,
            [next, ..] => next.ends_line(),
        };
        let is_tag = title.contains(['#', '。', ','])
            || title.ends_with(['、', '.'])
            || DISCLOSURES.contains(&title);
        (heads_something && !is_tag).then(|| {
            let remedy = format!("Follow it with a space, {ESCAPE}");
            finding(block.line, "the `#` of a heading would show", remedy)
        })
    })
}

fn starts_with_hash(block: &Block) -> bool {
    matches!(&block.kind, BlockKind::Paragraph(run)
        if matches!(run.first(), Some(Inline::Text(words)) if words.starts_with('#')))
}

/// Lines such as `-項目`, one under another, which would run together.
fn unspaced_lists(lines: &[Line]) -> impl Iterator<Item = Problem> {
    let is_item = |line: &Line| line.text.strip_prefix(['-', '*']).is_some_and(starts_like_title);
    stacks(lines, is_item).map(|items| {
        let remedy = format!("Follow each with a space, {ESCAPE}");
        items[0].place.finding("the markers of a list would show", remedy)
    })
}

/// Each run of two or more lines, one under another, that pass a test.
fn stacks(lines: &[Line], test: fn(&Line) -> bool) -> impl Iterator<Item = &[Line]> {
    (lines.chunk_by(move |a, b| test(a) && test(b) && a.place.line + 1 == b.place.line))
        .filter(|stack| stack.len() > 1)
}

fn has_stray_bold(line: &str) -> bool {
    line.match_indices("**").any(|(start, marker)| {
        let (before, after) = (&line[..start], &line[start + marker.len()..]);
        let is_lower = |c: char| c.is_ascii_lowercase();
        let is_mask = before.ends_with('*')
            || after
                .strip_prefix('*')
                .is_some_and(|it| it.starts_with(|c| c == '*' || is_hiragana(c)))
            || (before.ends_with(is_lower) && after.starts_with(is_lower));
        let is_glob = before.ends_with('/') || after.starts_with('/');
        let is_named = before.ends_with(['「', '"', '“', '(', '（', '['])
            && after.starts_with(['」', '"', '”', ')', '）', ']']);
        let is_python = ["kw", "args", "="].iter().any(|name| after.starts_with(name));
        !(is_mask || is_glob || is_named || is_python || is_power(before, after))
    })
}

/// Whether `**` between these is an operator: evenly spaced, with a number or a letter to raise by.
fn is_power(before: &str, after: &str) -> bool {
    let is_even = before.ends_with(' ') == after.starts_with(' ');
    let has_base = before.trim_end().ends_with(|c: char| c.is_ascii_alphanumeric() || c == ')');
    let has_exponent = match after.trim_start().as_bytes() {
        [b'0'..=b'9' | b'(', ..] | [b'-', b'0'..=b'9', ..] => true,
        [letter, rest @ ..] => {
            letter.is_ascii_alphabetic() && !rest.first().is_some_and(u8::is_ascii_alphabetic)
        }
        [] => false,
    };
    is_even && has_base && has_exponent
}
