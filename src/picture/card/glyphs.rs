//! Measuring text with the renderer that will draw it.

use std::collections::BTreeMap;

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
    let plain = text::one_line(&plain);
    let widths = measure(&plain)?;
    let mut glyphs: Vec<Glyph> = Vec::new();
    let mut rest = plain.trim();
    // The renderer lists glyphs from left to right, which is not every script's order.
    while let Some(first) = rest.chars().next() {
        let longest = widths.iter().rfind(|(cluster, _)| rest.starts_with(cluster.as_str()));
        rest = &rest[longest.map_or(first.len_utf8(), |(cluster, _)| cluster.len())..];
        let after_space = glyphs.last().is_none_or(|last| last.text == " ");
        if let Some((text, width)) = longest.filter(|_| !(first == ' ' && after_space)) {
            let start = glyphs.last().map_or(0.0, |last| last.end);
            glyphs.push(Glyph { text: text.clone(), start, end: start + width });
        }
    }
    Ok(glyphs)
}

fn is_emoji_part(c: char) -> bool {
    use EmojiStatus::{EmojiOther, EmojiOtherAndEmojiComponent, NonEmoji};
    // The "other" emoji, such as © and ▶, are ordinary symbols unless a selector follows. XML
    // cannot hold U+FFFE or U+FFFF.
    !matches!(c.emoji_status(), NonEmoji | EmojiOther | EmojiOtherAndEmojiComponent)
        || matches!(c, '\u{FFFE}' | '\u{FFFF}' | '\u{1F000}'..='\u{1FAFF}')
}

/// The width in ems of each cluster of characters in `line` that some font can draw.
fn measure(line: &str) -> Result<BTreeMap<String, f32>, Problem> {
    let tree = svg::parse(&format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><text font-size="{EM}" font-weight="700">{}</text></svg>"#,
        html_escape::encode_text(line.trim())
    ))?;
    let mut widths = BTreeMap::new();
    let Some(Node::Text(line)) = tree.root().children().first() else { return Ok(widths) };
    let mut right = line.bounding_box().right();
    let placed = line.layouted().iter().flat_map(|span| &span.positioned_glyphs);
    for glyph in placed.rev().filter(|glyph| !glyph.text.is_empty()) {
        let left = glyph.transform().tx;
        if glyph.id.0 != 0 {
            // Kerning makes a letter's width vary. The widest cannot overflow a line.
            let widest = widths.entry(glyph.text.clone()).or_insert(0.0);
            *widest = f32::max(*widest, (right - left) / EM);
        }
        right = left;
    }
    Ok(widths)
}
