//! What any piece of text from the model must be before it is kept.

use super::scribe::Verdict;
use crate::desk::settings::guards::Guards;
use crate::document::{self, BlockKind, Document};
use crate::guard::article::{self, Subject};
use crate::guard::experience;
use crate::package::names::ARTICLE;
use crate::problem::Problem;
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

/// What the guards find in a piece by itself, with the claims that `known` does not support.
pub fn findings(piece: &str, known: &str) -> Vec<Problem> {
    let document = document::parse(piece).unwrap_or_default();
    [guards(piece, &document), experience::inspect(&document, known)].concat()
}

/// A piece with a finding is worth asking for again. If the finding stays, a person will see it,
/// who alone can know whether it is a fault.
pub fn weigh<T>(answer: T, piece: &str, known: &str) -> Verdict<T> {
    match findings(piece, known).into_iter().next() {
        Some(finding) => Verdict::Doubtful(answer, finding.what),
        None => Verdict::Good(answer),
    }
}

/// The findings in the model's `pieces` whose words are still in `article`, at their lines there,
/// apart from those that the guards make on the whole article.
pub fn still_standing<'a>(
    pieces: impl Iterator<Item = &'a str>,
    article: &str,
    brief: &str,
) -> Vec<Problem> {
    let whole = document::parse(article).unwrap_or_default();
    let (reported, claims) = (guards(article, &whole), experience::inspect(&whole, brief));
    let mut standing = Vec::new();
    for piece in pieces {
        for finding in findings(piece, brief) {
            // A claim quotes its sentence, so it is recognised even in an edited paragraph.
            let claim = claims.iter().find(|claim| claim.what == finding.what);
            let unedited = || {
                let words = piece.lines().nth(finding.line?.checked_sub(1)?)?;
                Some(text::line_at(article, article.find(words)?))
            };
            let Some(line) = claim.and_then(|claim| claim.line).or_else(unedited) else { continue };
            standing.push(finding.in_file(ARTICLE).at_line(line));
        }
    }
    standing.retain(|finding| !reported.contains(finding));
    standing
}

fn guards(markdown: &str, document: &Document) -> Vec<Problem> {
    let subject = Subject {
        markdown,
        document,
        title: "",
        description: None,
        tags: &[],
        genre: None,
        manifest: "",
    };
    article::inspect(&subject, &Guards::default())
}
