//! What any piece of text from the model must be before it is kept.

use super::scribe::Verdict;
use crate::document::{self, BlockKind, Document};
use crate::guard::experience;
use crate::text;

/// A document's language as a prompt names it.
pub fn language_name(code: &str) -> &'static str {
    if code == "ja" { "Japanese" } else { "English" }
}

/// Reads a piece that is to stand inside an article, or says what is wrong with its structure.
/// `known` is the text that it was written from.
pub fn read(piece: &str, known: &str) -> Result<Document, String> {
    // In the article something will come before it, so it cannot be front matter.
    let document = document::parse(&format!("\n{piece}")).map_err(|problem| problem.what)?;
    let is_chapter = |kind: &BlockKind| matches!(kind, BlockKind::Heading(h) if h.level < 3);
    let is_invented =
        |url: &str| !url.starts_with('#') && !known.contains(url.trim_end_matches('/'));
    if document.unclosed_fence().is_some() {
        Err("a code fence is never closed".into())
    } else if piece.matches("<!--").count() > piece.matches("-->").count() {
        Err("an HTML comment is never closed".into())
    } else if document.blocks.iter().any(|block| is_chapter(&block.kind)) {
        Err("it has a # or ## heading".into())
    } else if !document.pictures().is_empty() {
        Err("it refers to a picture".into())
    } else if let Some(link) = document.links().iter().find(|link| is_invented(&link.url)) {
        Err(format!("it links to {}, which it was not given", text::shorten(&link.url, 80)))
    } else {
        Ok(document)
    }
}

/// A piece that claims a deed is worth asking for again. If the claim stays, the guards will show
/// it to a person, who alone can know whether it is true.
pub fn weigh<T>(piece: T, read: &Document, known: &str) -> Verdict<T> {
    match experience::unsupported(read, known).first() {
        Some(claim) => Verdict::Doubtful(piece, claim.finding().what),
        None => Verdict::Good(piece),
    }
}
