//! Formulas, told apart from prices, shell variables and escaped brackets.

use crate::document::chars::is_cjk;
use crate::document::read::source;

/// TeX that was lifted out of the source, so that its `_`, `*` and `|` are not read as Markdown.
pub struct Formula {
    pub tex: String,
    /// Whether it stands on lines of its own.
    pub displayed: bool,
}

/// Whether a text starts with a sign that can open a formula.
pub fn may_open(text: &str) -> bool {
    ["$", "\\(", "\\["].iter().any(|sign| text.starts_with(sign))
}

/// Reads from such a sign: how many bytes are dealt with, and the formula if they are one.
pub fn read(text: &str, at: usize) -> (usize, Option<Formula>) {
    let rest = &text[at..];
    let inline = |tex: &str| Formula { tex: tex.into(), displayed: false };
    if rest.starts_with("$$") || rest.starts_with('\\') {
        return double(text, at).map_or((2, None), |(length, formula)| (length, Some(formula)));
    }
    if let Some((tex, after)) = rest.strip_prefix("$`").and_then(|rest| rest.split_once('`'))
        && after.starts_with('$')
        && !tex.contains('\n')
    {
        return (tex.len() + 4, Some(inline(tex)));
    }
    single(text, at).map_or((1, None), |tex| (tex.len() + 2, Some(inline(tex))))
}

/// `$$..$$`, or `\(..\)` and `\[..\]` as language models write them.
fn double(text: &str, at: usize) -> Option<(usize, Formula)> {
    let (open, rest) = text[at..].split_at(2);
    let close = open.replace('(', ")").replace('[', "]");
    let mut signs = rest.match_indices(&open[..1]).map(|(at, _)| rest.split_at(at));
    let (inside, after) = signs.find(|(_, it)| it.starts_with(open) || it.starts_with(&close))?;
    let length = inside.len() + 4;
    let margin = source::margin(text, at);
    let is_fenced = source::ends_line(text, at + 2);
    // `file\(s\)` is a word with an ending.
    let is_bare_term = open == "\\("
        && !text[..at].ends_with(|c: char| c.is_ascii_alphabetic())
        && is_algebra(inside);
    let is_formula = is_fenced
        || (looks_like_tex(inside)
            && !inside.contains("\n\n")
            && (open == "$$" || is_surely_tex(inside) || is_bare_term));
    if !after.starts_with(&close) || inside.contains('`') || !is_formula {
        return None;
    }
    let quotes = margin.unwrap_or_default().trim_end();
    let lines = inside.lines().map(|line| line.trim_prefix(quotes).trim());
    let tex = lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let displayed = is_fenced || (margin.is_some() && source::ends_line(text, at + length));
    (!tex.is_empty()).then_some((length, Formula { tex, displayed }))
}

fn single(text: &str, at: usize) -> Option<&str> {
    let rest = &text[at + 1..];
    let mut stops = rest.match_indices(['$', '\n', '`']);
    let (end, stop) = stops.find(|(end, stop)| *stop != "$" || !source::is_escaped(rest, *end))?;
    let (tex, after) = (&rest[..end], &rest[end + 1..]);
    let is_digit = |c: char| c.is_ascii_digit();
    let is_name = |c: char| c.is_ascii_alphanumeric();

    let is_price = text[..at].ends_with(is_name)
        || after.starts_with(is_digit)
        || (tex.starts_with(is_digit)
            && tex.ends_with(is_digit)
            && tex.contains(char::is_alphabetic)
            && !tex.contains(['\\', '^', '_', '=', '+', '-', '<', '>', '/']));
    let is_variable = after.starts_with(['{', '_'])
        || (after.starts_with(is_name) && tex.ends_with(['/', ':', '.', ',', '-', '=', '&', '"']));
    let ends_pattern = text[..at].ends_with("]+") || text[..at].ends_with("]*");
    let is_tight = !tex.is_empty() && tex.trim().len() == tex.len();
    (stop == "$"
        && is_tight
        && !is_price
        && !is_variable
        && !ends_pattern
        && !tex.contains("](")
        && looks_like_tex(tex))
    .then_some(tex)
}

/// Japanese between two dollar signs is a sentence, unless something that only TeX uses is there too.
fn looks_like_tex(text: &str) -> bool {
    !text.contains(is_cjk) || text.contains(['\\', '{', '^'])
}

/// Whether escaped brackets hold a formula, and not words such as `\[1\]` or `\(see below\)`.
fn is_surely_tex(text: &str) -> bool {
    let has_command =
        text.split('\\').skip(1).any(|it| it.starts_with(|c: char| c.is_ascii_alphabetic()));
    let is_padded = text.starts_with(' ') && text.ends_with(' ');
    has_command
        || is_padded
        || text.contains(['^', '='])
        || (text.contains('_') && !text.contains("\\_"))
}

/// Whether the only names in a text are single letters and functions: `x`, `n + 1`, `log(n)`.
fn is_algebra(text: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_term = |piece: &str| piece.ends_with('(') || piece.matches(is_letter).count() <= 1;
    text.is_ascii()
        && text.contains(is_letter)
        && !text.ends_with('.')
        && text.split_inclusive(|c| !is_letter(c)).all(is_term)
}
