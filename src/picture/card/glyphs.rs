//! Measuring text with the renderer that will draw it.

use resvg::usvg::Node;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{EmojiStatus, UnicodeEmoji};

use crate::picture::svg;
use crate::problem::Problem;
use crate::text;

/// The size that text is measured at.
const EM: f32 = 100.0;

/// A character, or several that are drawn as one, on a line of endless length.
#[derive(Debug, Clone)]
pub(super) struct Glyph {
    pub text: String,
    /// Where it begins, in ems.
    pub start: f32,
    /// Where the next begins.
    pub end: f32,
}

impl Glyph {
    pub fn text_of(glyphs: &[Self]) -> String {
        glyphs.iter().map(|glyph| glyph.text.as_str()).collect()
    }
}

/// The glyphs of `text` in bold. Emoji are left out, since each machine has its own or none, and
/// so is any other character that would be drawn as an empty box.
pub(super) fn of(text: &str) -> Result<Vec<Glyph>, Problem> {
    let plain: String = text.nfc().filter(|&c| !is_emoji_part(c)).collect();
    let (glyphs, all_drawn) = shape(&plain)?;
    if all_drawn { Ok(glyphs) } else { Ok(shape(&Glyph::text_of(&glyphs))?.0) }
}

fn is_emoji_part(c: char) -> bool {
    use EmojiStatus::{EmojiOther, EmojiOtherAndEmojiComponent, NonEmoji};
    // The "other" emoji, such as © and ▶, are ordinary symbols unless a selector follows. XML
    // cannot hold U+FFFE or U+FFFF.
    !matches!(c.emoji_status(), NonEmoji | EmojiOther | EmojiOtherAndEmojiComponent)
        || matches!(c, '\u{FFFE}' | '\u{FFFF}' | '\u{1F000}'..='\u{1FAFF}')
}

/// The glyphs that some font has, and whether that is all of them.
fn shape(text: &str) -> Result<(Vec<Glyph>, bool), Problem> {
    let line = text::one_line(text);
    let tree = svg::parse(&format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><text font-size="{EM}" font-weight="700">{}</text></svg>"#,
        html_escape::encode_text(line.trim())
    ))?;
    let Some(Node::Text(line)) = tree.root().children().first() else {
        return Ok((Vec::new(), true));
    };
    let placed: Vec<_> = line.layouted().iter().flat_map(|span| &span.positioned_glyphs).collect();
    let edges: Vec<f32> = placed
        .iter()
        .map(|glyph| glyph.transform().tx)
        .chain([line.bounding_box().right()])
        .map(|x| x / EM)
        .collect();
    let glyphs: Vec<_> = placed
        .iter()
        .zip(edges.windows(2))
        .filter(|(glyph, _)| glyph.id.0 != 0)
        .map(|(glyph, edges)| Glyph { text: glyph.text.clone(), start: edges[0], end: edges[1] })
        .collect();
    let all_drawn = glyphs.len() == placed.len();
    Ok((glyphs, all_drawn))
}
