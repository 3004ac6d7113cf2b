//! The stretches of a message that are judged, and what is noted about each.
//!
//! A passage is a sentence with a sign in it: whole, without its preamble, or with the next one. Each
//! is judged by itself, so a long message neither adds up weak evidence nor dilutes strong.

use super::negation;
use super::sentence::Sentence;
use super::vocabulary::{self, Class, Word};
use crate::guard::reply::scorer::runs;

/// Words after which a sentence that runs on is cut.
const LONGEST: usize = 60;
/// How many listed words ahead a listed word is paired with.
const REACH: usize = 4;
/// The classes by which a sentence may say what to do with a channel that the one before has named.
const FOLLOW_UPS: [&str; 5] = ["THERE", "JOIN", "MOVE", "SCAN", "HANDLE"];
/// What stands for any unlisted noun.
const NOUN: &str = "N";
/// The feature of every passage that takes in the next sentence.
const TWO_SENTENCES: &str = "TWO-SENTENCES";

/// A stretch of a message, as the scorer sees it.
pub struct Passage<'a> {
    /// Its first sentence.
    pub sentence: &'a str,
    /// What is true of it, sorted and without repeats. `メールで連絡` has, among others, the runs
    /// `ル で 連`, `MAIL で TALK` and `CHANNEL で TOUCH`, and the pair `MAIL..TALK`.
    pub features: Vec<String>,
}

/// The passages of a message, in order.
pub fn passages<'a>(sentences: &[Sentence<'a>]) -> impl Iterator<Item = Passage<'a>> {
    let mut pieces = Vec::new();
    for sentence in sentences {
        let mut words = vocabulary::words(&sentence.marked);
        negation::apply(&mut words);
        pieces.extend(words.chunks(LONGEST).map(|piece| (sentence.text, piece.to_vec())));
    }
    (0..pieces.len()).flat_map(move |index| {
        let (sentence, words) = &pieces[index];
        let passage = |words: &[Word], note| {
            let has_sign = classes(words).any(|class| class.is_sign);
            has_sign.then(|| Passage { sentence, features: features(words, note) })
        };
        let Some(whole) = passage(words, None) else { return Vec::new() };
        let after_preamble = words
            .iter()
            .rposition(|word| word.class.is_some_and(|class| class.name == "BUT"))
            .and_then(|but| passage(&words[but + 1..], None));
        let with_next = pieces
            .get(index + 1)
            .filter(|(_, next)| classes(next).any(|class| FOLLOW_UPS.contains(&class.name)))
            .and_then(|(_, next)| passage(&[words.as_slice(), next].concat(), Some(TWO_SENTENCES)));
        [Some(whole), after_preamble, with_next].into_iter().flatten().collect()
    })
}

/// Reads the words three times: as they are spelt, by class, and by family.
fn features(words: &[Word], note: Option<&str>) -> Vec<String> {
    let spelt: Vec<_> = words.iter().flat_map(|word| &word.units).copied().collect();
    let mut features = Vec::from_iter(note.map(str::to_owned));
    features.extend(runs(&spelt));
    for label in [|class: Class| class.name, |class: Class| class.family] {
        let mut outline: Vec<_> =
            words.iter().map(|word| word.class.map_or_else(|| unlisted(word), label)).collect();
        outline.dedup_by(|a, b| *a == NOUN && *b == NOUN);
        features.extend(runs(&outline));
        let listed: Vec<_> = classes(words).map(label).collect();
        features.extend(pairs(&listed));
    }
    features.sort_unstable();
    features.dedup();
    features
}

fn classes(words: &[Word]) -> impl Iterator<Item = Class> {
    words.iter().filter_map(|word| word.class)
}

/// Particles, endings and short English words show the grammar. Other words are only nouns here.
fn unlisted<'a>(word: &Word<'a>) -> &'a str {
    let unit = word.units[0];
    let is_noun = unit.starts_with(|c| matches!(c, 'ァ'..='ー' | '一'..='鿿')) || unit.len() > 4;
    if is_noun { NOUN } else { unit }
}

/// Each label with each of the few that follow it.
fn pairs(labels: &[&str]) -> impl Iterator<Item = String> {
    labels.iter().enumerate().flat_map(move |(index, first)| {
        labels[index + 1..].iter().take(REACH).map(move |second| format!("{first}..{second}"))
    })
}
