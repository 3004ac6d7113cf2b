//! A document reduced to what note's editor has.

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
    lowering.each_block(|mut block, out, place| {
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
        out.push(block);
    });
    lowering
}

/// Italics and code lose their look. Formulas and ruby take the spelling that note's page draws.
fn plain_text(inline: Inline, out: &mut Vec<Inline>, place: &mut Place) {
    match inline {
        Inline::Styled(Style::Emphasis, text) => {
            place.changed("italics become plain text");
            out.extend(text);
        }
        Inline::Code(code) => {
            place.changed("inline code becomes plain text");
            out.push(Inline::Text(code));
        }
        Inline::Math(tex) => out.push(Inline::Text(formula(&tex))),
        Inline::Ruby { base, reading } => out.push(Inline::Text(format!("｜{base}《{reading}》"))),
        _ => out.push(inline),
    }
}

fn links_only(inline: Inline, out: &mut Vec<Inline>, place: &mut Place) {
    match inline {
        Inline::Styled(_, text) => {
            place.changed("a heading or caption loses its bold or struck-out text");
            out.extend(text);
        }
        Inline::Break => out.push(Inline::text(" ")),
        _ => out.push(inline),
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
