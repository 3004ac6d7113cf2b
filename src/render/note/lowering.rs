//! A document reduced to what note's editor has.

use std::mem::take;

use crate::document::{BlockKind, Document, Inline, Style};
use crate::render::Assets;
use crate::render::lower::{Lowering, Place, rewrite};
use crate::text;

pub fn lower(document: &Document, assets: &Assets) -> Lowering {
    let mut lowering = Lowering::of(document);
    lowering
        .scripts()
        .each_inline(plain_text)
        .relative_links(assets.home.as_ref())
        .footnotes()
        .tables()
        .callouts()
        .details()
        .tasks()
        .file_names()
        .cards(|url| assets.embeds.contains_key(url))
        .pictures()
        .picture_links()
        .refused_pictures(&assets.refused)
        .nesting(false);
    let demote = u8::from(document.has_h1());
    lowering.each_block(|block, place| {
        match &mut block.kind {
            BlockKind::Heading(heading) => {
                heading.level += demote;
                if heading.level > 3 {
                    place.changed(
                        "a deep heading becomes a small one, since there are only two sizes",
                    );
                }
                rewrite(&mut heading.text, &mut links_only, place);
            }
            BlockKind::Figure(figure) => rewrite(&mut figure.caption, &mut links_only, place),
            _ => {}
        }
        None
    });
    lowering
}

/// Italics and code lose their look. Formulas and ruby take the spelling that note's page draws.
fn plain_text(inline: &mut Inline, place: &mut Place) -> Option<Vec<Inline>> {
    *inline = Inline::Text(match inline {
        Inline::Styled(Style::Emphasis, text) => {
            place.changed("italics become plain text");
            return Some(take(text));
        }
        Inline::Code(code) => {
            place.changed("inline code becomes plain text");
            take(code)
        }
        Inline::Math(tex) => formula(tex),
        Inline::Ruby { base, reading } => format!("｜{base}《{reading}》"),
        _ => return None,
    });
    None
}

fn links_only(inline: &mut Inline, place: &mut Place) -> Option<Vec<Inline>> {
    match inline {
        Inline::Styled(_, text) => {
            place.changed("a heading or caption loses its bold or struck-out text");
            Some(take(text))
        }
        Inline::Break => Some(vec![Inline::text(" ")]),
        _ => None,
    }
}

fn formula(tex: &str) -> String {
    // On one line, a TeX comment would swallow all that follows it.
    let code = |line: &'_ str| {
        let comment = line.match_indices('%').find(|(at, _)| !line[..*at].ends_with('\\'));
        line[..comment.map_or(line.len(), |(at, _)| at)].to_owned()
    };
    format!("$${{{}}}$$", text::one_line(&tex.lines().map(code).collect::<Vec<_>>().join(" ")))
}

/// A displayed formula in the inline spelling, which is the one known to be drawn. What KaTeX allows
/// only on display is swapped for its inline twin.
pub fn displayed_formula(tex: &str) -> String {
    let twins = [
        ("{align}", "{aligned}"),
        ("{align*}", "{aligned}"),
        ("{split}", "{aligned}"),
        ("{gather}", "{gathered}"),
        ("{gather*}", "{gathered}"),
        ("{equation}", "{gathered}"),
        ("{equation*}", "{gathered}"),
        ("\\tag{", "\\qquad\\text{"),
    ];
    let tex =
        twins.iter().fold(tex.to_owned(), |tex, (display, inline)| tex.replace(display, inline));
    formula(&format!("\\displaystyle {tex}"))
}
