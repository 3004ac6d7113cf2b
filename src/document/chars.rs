//! The classes of character on which emphasis and line wraps depend.

use unicode_properties::{EmojiStatus, GeneralCategoryGroup, UnicodeEmoji, UnicodeGeneralCategory};
use unicode_width::UnicodeWidthChar;

/// Whether a character is Chinese, Japanese or Korean, punctuation included and emoji not.
pub fn is_cjk(c: char) -> bool {
    match c {
        ..'\u{1100}' => false,
        '\u{3000}'..='\u{9FFF}' | '\u{FF61}'..='\u{FFDC}' | '\u{E0100}'..='\u{E01EF}' => true,
        _ => is_hangul(c) || (c.width() == Some(2) && !is_emoji(c)),
    }
}

/// Whether a character belongs to a script that puts no space between words.
pub fn is_unspaced(c: char) -> bool {
    is_cjk(c) && !is_hangul(c)
}

/// Whether a character is hiragana.
pub fn is_hiragana(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ')
}

/// Whether a character is punctuation or a symbol, which CommonMark treats alike.
pub fn is_punctuation(c: char) -> bool {
    use GeneralCategoryGroup::{Punctuation, Symbol};
    if c.is_ascii() {
        return c.is_ascii_punctuation();
    }
    matches!(c.general_category_group(), Punctuation | Symbol)
}

/// Whether a character is a letter, digit or mark: neither space nor punctuation.
pub fn is_wordlike(c: char) -> bool {
    !c.is_whitespace() && !is_punctuation(c)
}

fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{11FF}' | '\u{3131}'..='\u{318E}' | '\u{AC00}'..='\u{D7FB}')
}

fn is_emoji(c: char) -> bool {
    matches!(
        c.emoji_status(),
        EmojiStatus::EmojiPresentation
            | EmojiStatus::EmojiPresentationAndModifierBase
            | EmojiStatus::EmojiPresentationAndEmojiComponent
            | EmojiStatus::EmojiPresentationAndModifierAndEmojiComponent
    )
}
