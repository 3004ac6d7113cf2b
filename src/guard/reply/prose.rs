//! Text as the guards read it: one spelling for each letter, and one sentence at a time.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

use super::pattern::{OR, Pattern};
use crate::text;

/// Cyrillic, Greek and small-capital letters that pass for Latin ones, each before its double.
const LOOK_ALIKES: &str =
    "аaеeіiкkмmоoрpсcтtхxуyӏlɩiıiαaεeιiκkνnοoτtʟlɪiɴnᴇeᴅdᴀaᴍmᴛtɢgʀrиnηnéeèeêeëeíiìiîiïiñn";

/// The first code points of the boxed, circled and flag alphabets, which NFKC leaves alone.
const PICTURE_ALPHABETS: [u32; 3] = [0x1F150, 0x1F170, 0x1F1E6];

/// A line break in the middle of a sentence.
static WRAP: Pattern =
    Pattern::new(&[r"(?<ja>[、のでにをはがへて]) ?\n+ ?|(?<en>[a-z,]) ?\n(?<next>[a-z])"]);
/// "5 p.m.", whose full stops end no sentence.
static CLOCK_HALF: Pattern = Pattern::new(&[r"(?<hour>\d ?[ap])\.m\.?"]);
static SPACES: Pattern = Pattern::new(&[r"[ \t\r]+"]);
/// Words that have been spaced out letter by letter.
static SPACED_OUT: Pattern = Pattern::new(&[
    r"(?:[\p{Hiragana}\p{Katakana}\p{Han}ー] ){2,}(?:\w )*(?:\P{ASCII} )*",
    OR,
    r"(?:\p{Hiragana}・){2,}|\b(?:[a-z@.] ){4,}[a-z]\b",
]);
static SENTENCE_END: Pattern = Pattern::new(&[r"[。?\n]+|!+(?-u:\B)|\.(?: |$)"]);

/// The text in lower case and one width, without invisible characters or look-alike letters.
pub fn normalise(text: &str) -> String {
    // Folded to a digit, a list's ③ would join the word after it.
    let text = text.replace(|c| matches!(c, '①'..='⑳'), " ");
    let letters: String =
        text::fold(&text).chars().filter(|&c| is_visible(c)).map(plain_letter).collect();
    let spaced = SPACES.replace_all(&letters, " ");
    let spaced = CLOCK_HALF.replace_all(&spaced, "${hour}m");
    let joined =
        SPACED_OUT.replace_all(&spaced, |run: &regex::Captures| run[0].replace([' ', '・'], ""));
    let unwrapped = WRAP.replace_all(&joined, |found: &regex::Captures| match found.name("ja") {
        Some(particle) => particle.as_str().to_owned(),
        None => format!("{} {}", &found["en"], &found["next"]),
    });
    unwrapped.into_owned()
}

/// The sentences of a normalised text, each with its closing mark.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    pieces(text, &SENTENCE_END).map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// The text cut after each match of `end`.
pub fn pieces<'a>(text: &'a str, end: &'static Pattern) -> impl Iterator<Item = &'a str> {
    let ends = end.find_iter(text).map(|end| end.end()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

fn is_visible(c: char) -> bool {
    use GeneralCategory::{EnclosingMark, Format, NonspacingMark};
    const HANGUL_FILLER: char = '\u{1160}';
    c != HANGUL_FILLER && !matches!(c.general_category(), Format | NonspacingMark | EnclosingMark)
}

fn plain_letter(c: char) -> char {
    if c.is_ascii() {
        return c;
    }
    let pictured = PICTURE_ALPHABETS
        .into_iter()
        .find_map(|a| ('a'..='z').nth(u32::from(c).checked_sub(a)? as usize));
    let double = || LOOK_ALIKES.split_once(c)?.1.chars().next();
    match c {
        '’' | '‘' => '\'',
        '‐'..='―' | '−' => '-',
        _ => pictured.or_else(double).unwrap_or(c),
    }
}
