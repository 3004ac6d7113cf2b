//! Telling a secret from what a manual prints in its place.

/// What writers put into a value to show that it is not real.
const MARKS: &[&str] = &[
    "example",
    "sample",
    "dummy",
    "placeholder",
    "redacted",
    "changeme",
    "your",
    "xxxx",
    "****",
    "hoge",
];

/// Whether a value says of itself that it is not real, or is one or two characters repeated.
pub(super) fn is_marked(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    // Random text spells a short word now and then, but seldom in one letter case.
    let is_spelt = |mark: &&str| {
        lower.match_indices(mark).any(|(start, _)| {
            let tail = &value.as_bytes()[start + 1..start + mark.len()];
            !tail.iter().any(u8::is_ascii_uppercase) || !tail.iter().any(u8::is_ascii_lowercase)
        })
    };
    variety(value) <= 2 || MARKS.iter().any(is_spelt)
}

/// Whether `text`, which follows a value, shows that the value was cut short.
pub(super) fn is_ellipsis(text: &str) -> bool {
    text.starts_with("...") || text.starts_with('…')
}

/// Whether a value looks drawn at random, and not like words, a name in code or a number.
pub(super) fn is_random(value: &str) -> bool {
    let counts_up = ["12345678", "abcdefg", "ABCDEFG"].iter().any(|run| value.contains(run));
    let numbers = value.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).count();
    let rare_letters = value.matches(['j', 'q', 'x', 'z', 'J', 'Q', 'X', 'Z']).count();
    let is_irregular = numbers >= 3 || (numbers + rare_letters) * 5 >= value.len();
    value.bytes().any(|byte| byte.is_ascii_alphabetic())
        && variety(value) >= 8
        && (is_irregular || letters_in_words(value) * 2 < value.len())
        && !counts_up
        && !is_marked(value)
}

/// How many letters stand in the words of `snake_case`, `camelCase` or `UPPER_CASE`.
fn letters_in_words(value: &str) -> usize {
    let is_vowel = |c: char| "aeiouyAEIOUY".contains(c);
    let is_word = |word: &&str| {
        word.len() >= 3
            && word.contains(is_vowel)
            && word.split(is_vowel).all(|consonants| consonants.len() <= 4)
    };
    let lower = value.split(|c: char| !c.is_ascii_lowercase());
    let upper = value
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| word.bytes().all(|byte| byte.is_ascii_uppercase()));
    lower.chain(upper).filter(is_word).map(str::len).sum()
}

/// How many different ASCII characters a value has.
fn variety(value: &str) -> u32 {
    value.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 0x7F)).count_ones()
}
