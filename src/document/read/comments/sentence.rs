//! The small words that tie a mark into a Japanese or English sentence.

use crate::document::chars::is_hiragana;

/// What may stand between a mark and the next word on its line.
pub const SPACES: [char; 3] = [' ', '\t', '\u{3000}'];

#[rustfmt::skip]
const PARTICLES: &[&str] = &[
    "は", "が", "を", "に", "で", "と", "の", "も", "や", "へ", "から", "まで", "より", "なら", "では", "には",
    "とは", "でも", "にも", "との", "での", "だと", "だけ", "または", "および", "そして",
];
/// Particles that no word of a comment is likely to begin with, whatever follows them.
const PHRASES: &[&str] = &["を", "という", "として", "について", "など", "のよう", "です"];

/// Words that need others on both sides.
#[rustfmt::skip]
const JOINING: &[&str] = &[
    "and", "or", "but", "nor", "vs", "versus", "while", "whereas", "than", "as", "in", "inside", "into",
    "within", "on", "at", "of", "for", "from", "to", "with", "without", "by", "between", "is", "are",
    "was", "means", "becomes", "gives", "prints", "matches", "escapes", "stands",
];
/// Words that need a noun after them.
#[rustfmt::skip]
const NAMING: &[&str] = &[
    "a", "an", "the", "each", "every", "another", "literal", "double", "use", "uses", "using", "write",
    "writes", "writing", "type", "put", "escape", "takes", "needs", "treats", "reads", "has", "lacks",
];

/// Whether the text after a mark goes on with a phrase that the mark is part of.
pub fn carries_on(after: &str) -> bool {
    let words = after.trim_start_matches(SPACES);
    let is_spaced = words.len() < after.len();
    words.starts_with([',', ';', ')', '|', '=', '、', '。', '）', '」'])
        || words.starts_with(". ")
        || starts_with_particle(words)
        || (is_spaced && JOINING.contains(&first_word(words)))
}

/// Whether the text before a mark stops where a word must follow.
pub fn breaks_off(before: &str) -> bool {
    let words = before.trim_end_matches(SPACES);
    let kana = &words[words.trim_end_matches(is_hiragana).len()..];
    words.ends_with([',', '(', '=', '、', '（', '「'])
        || PARTICLES.contains(&kana)
        || kana.ends_with('を')
        || ends_with_one_of(JOINING, before)
        || awaits_noun(before)
}

/// Whether the text before a mark ends with a word such as "the" or "write".
pub fn awaits_noun(before: &str) -> bool {
    ends_with_one_of(NAMING, before)
}

/// Whether the text after a mark starts with a Japanese particle.
pub fn starts_with_particle(after: &str) -> bool {
    let words = after.trim_start_matches(SPACES);
    let kana = &words[..words.len() - words.trim_start_matches(is_hiragana).len()];
    PARTICLES.contains(&kana) || PHRASES.iter().any(|phrase| kana.starts_with(phrase))
}

/// Whether two marks are followed by the same word, or each by an operand, as in `x %% 2`.
pub fn start_alike(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|after| first_word(after.trim_start_matches(SPACES)));
    let is_operand = |word: &str| matches!(word.as_bytes(), [b'0'..=b'9', ..] | [b'b'..=b'z']);
    (one == other && !one.is_empty()) || (is_operand(one) && is_operand(other))
}

/// The ASCII word that starts a text, or else its first character.
fn first_word(text: &str) -> &str {
    let length = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    &text[..text.ceil_char_boundary(length.max(1))]
}

/// Whether a text ends with one of the English words, and then a space.
fn ends_with_one_of(known: &[&str], text: &str) -> bool {
    let last = text.strip_suffix(' ').and_then(|words| words.rsplit([' ', '\n']).next());
    last.is_some_and(|last| known.iter().any(|word| word.eq_ignore_ascii_case(last)))
}
