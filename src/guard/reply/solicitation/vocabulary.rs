//! Cutting a sentence into words, each with the class that `vocabulary.txt` lists it under.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::guard::reply::pattern::Pattern;

/// An English word or a number, or else one character, since Japanese has no spaces.
static UNIT: Pattern = Pattern::new(&[r"[a-z]+(?:'[a-z]+)?|\d+|[^\s\p{Cc}]"]);

/// The class of each listed word, and `None` for what only begins one.
static LISTED: LazyLock<HashMap<Vec<&str>, Option<Class>>> = LazyLock::new(|| {
    let mut listed = HashMap::new();
    for (word, class) in entries() {
        for length in 1..word.len() {
            listed.entry(word[..length].to_vec()).or_insert(None);
        }
        listed.insert(word, Some(class));
    }
    listed
});

/// The part that a word plays.
#[derive(Clone, Copy)]
pub struct Class {
    /// Such as `MAIL`.
    pub name: &'static str,
    /// The wider class, such as `CHANNEL`.
    pub family: &'static str,
    /// Whether the word could have to do with leaving the platform.
    pub is_sign: bool,
}

/// A listed word, or a unit that is part of none.
#[derive(Clone)]
pub struct Word<'a> {
    /// English stems, single characters, and `0` for any number. Never empty.
    pub units: Vec<&'a str>,
    /// Its class, if it is listed.
    pub class: Option<Class>,
}

/// The words of a marked sentence. Of two that begin at one place, the longer is taken.
pub fn words(sentence: &str) -> Vec<Word<'_>> {
    let units: Vec<_> = units(sentence).collect();
    let mut rest = units.as_slice();
    let mut words = Vec::new();
    while !rest.is_empty() {
        let (length, class) = (1..=rest.len())
            .map_while(|length| Some((length, *LISTED.get(&rest[..length])?)))
            .filter(|(_, class)| class.is_some())
            .last()
            .unwrap_or((1, None));
        words.push(Word { units: rest[..length].to_vec(), class });
        rest = &rest[length..];
    }
    words
}

fn entries() -> impl Iterator<Item = (Vec<&'static str>, Class)> {
    include_str!("vocabulary.txt").split("\n[").skip(1).flat_map(|section| {
        let (heading, body) = section.split_once(']').expect("a heading is closed");
        let (family, name) = heading.split_once(' ').unwrap_or((heading, heading));
        let class = Class { name, family, is_sign: body.starts_with('!') };
        let words = body.trim_start_matches('!').split_whitespace();
        words.map(move |word| (word.split('_').flat_map(units).collect(), class))
    })
}

fn units(text: &str) -> impl Iterator<Item = &str> {
    UNIT.find_iter(text).map(|unit| match unit.as_str() {
        number if number.starts_with(|c: char| c.is_ascii_digit()) => "0",
        word => stem(word),
    })
}

/// What "share", "shares", "shared" and "sharing" have in common. A few words are left whole,
/// since their stems are other words.
fn stem(word: &str) -> &str {
    if matches!(word, "here" | "note" | "notes" | "noted" | "teams") {
        return word;
    }
    let without = |ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2);
    let plural = || without("s").filter(|stem| !stem.ends_with(['s', 'i', '\'']));
    ["ing", "ed", "es", "e"].into_iter().find_map(without).or_else(plural).unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_word_is_in_two_classes() {
        let is_overruled = |(word, class): &(Vec<_>, Class)| {
            LISTED[word].is_none_or(|listed| listed.name != class.name)
        };
        let overruled: Vec<_> = entries().filter(is_overruled).map(|(word, _)| word).collect();
        assert!(overruled.is_empty(), "{overruled:?}");
    }
}
