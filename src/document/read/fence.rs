//! Fenced code: what its first line says, and whether it was closed.

use crate::document::{BlockKind, Code};

/// The block for a fence, given the text after its backticks, its code and its whole source.
pub fn block(info: &str, text: &str, source: &str) -> BlockKind {
    let (language, file) = describe(info);
    let unclosed = source.lines().count() < text.lines().count() + 2;
    let text = text.trim_suffix('\n').to_owned();
    if language == Some("math") && !unclosed && !text.trim().is_empty() {
        return BlockKind::Math(text.trim().into());
    }
    BlockKind::Code(Code {
        language: language.map(Into::into),
        file: file.map(Into::into),
        text,
        unclosed,
        indented: false,
    })
}

/// The language and file name in `js:app.js`, `diff js:app.js`, `js title="app.js"` or `rust,ignore`.
fn describe(info: &str) -> (Option<&str>, Option<&str>) {
    let (words, file) = match info.split_once("title=\"") {
        Some((words, title)) => (words, title.split('"').next().unwrap_or_default()),
        None if info.contains('{') => (info, ""),
        None => info.split_once(':').unwrap_or((info, "")),
    };
    let mut words = words.split([' ', '\t', ',', '{', '}']).filter(|word| !word.is_empty());
    let is_diff = words.clone().any(|word| word == "diff" || word.starts_with("diff_"));
    let language = if is_diff { Some("diff") } else { words.next() };
    (language, Some(file.trim()).filter(|file| !file.is_empty()))
}
