//! How long a text is to be. Models cannot count, so code does.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::document::Document;
use crate::text;

/// Below this many characters a chapter is a stub, whatever was asked for.
const STUB: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Length {
    amount: usize,
    unit: Unit,
    /// Whether the brief asks for it. A length that the desk chose is only a suggestion.
    is_binding: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Unit {
    Characters,
    Words,
}

impl Length {
    /// The length of the article that a brief asks for. Smaller figures, as in "a title of 30
    /// characters", are about something else, and of a range the middle is taken.
    pub fn asked_in(brief: &str, is_japanese: bool) -> Self {
        static STATED: LazyLock<Regex> = LazyLock::new(|| {
            let figure = "[0-9一二三四五六七八九百千万][0-9.一二三四五六七八九百千万]{0,11}";
            let unit = r"文?字|characters?\b|chars\b|words?\b";
            Regex::new(&format!(
                r"(漢字)?(?:({figure}) ?(?:[-–~〜]|to|から) ?)?({figure})[ -]?({unit})"
            ))
            .expect("a valid pattern")
        });
        let brief = text::fold(brief).replace(',', "");
        // 常用漢字2136字 is a subject, not a length.
        let stated = STATED
            .captures_iter(&brief)
            .filter(|found| found.get(1).is_none())
            .filter_map(|found| {
                let most = figure(&found[3])?;
                // In 2〜3千字 the first figure shares the scale of the second.
                let scale = found[3].chars().last().and_then(scale_of);
                let least =
                    found.get(2).and_then(|first| figure(first.as_str())).map_or(most, |least| {
                        match scale {
                            Some(scale) if least < 10.0 => least * scale,
                            _ => least,
                        }
                    });
                let amount = most.midpoint(least) as usize;
                let unit =
                    if found[4].starts_with("word") { Unit::Words } else { Unit::Characters };
                Some(Self { amount, unit, is_binding: true })
                    .filter(|length| length.characters() >= 400)
            });
        let (amount, unit) =
            if is_japanese { (3000, Unit::Characters) } else { (1000, Unit::Words) };
        stated.max_by_key(|length| length.characters()).unwrap_or(Self {
            amount,
            unit,
            is_binding: false,
        })
    }

    /// Roughly, where it is in words.
    pub fn characters(self) -> usize {
        self.amount * if self.unit == Unit::Words { 5 } else { 1 }
    }

    /// The share of one of so many chapters.
    pub fn share(self, chapters: usize) -> Self {
        Self { amount: self.amount / chapters, ..self }
    }

    /// Says so if a chapter is far from this length.
    pub fn check(self, chapter: &Document) -> Result<(), String> {
        let amount = match self.unit {
            Unit::Characters => chapter.characters(),
            Unit::Words => chapter.plain_text().split_whitespace().count(),
        };
        let is_near = (self.amount * 2 / 3..=self.amount * 3 / 2).contains(&amount);
        if chapter.characters() >= STUB && (is_near || !self.is_binding) {
            return Ok(());
        }
        Err(format!("it has {}, and about {self} are wanted", Self { amount, ..self }))
    }
}

/// A number in digits, kanji or both, such as `1.5万` or `1万2千`.
fn figure(written: &str) -> Option<f64> {
    let digit = |c| {
        "一二三四五六七八九"
            .chars()
            .zip('1'..='9')
            .find(|(kanji, _)| *kanji == c)
            .map_or(c, |(_, digit)| digit)
    };
    let term = |term: &str| {
        let digits: String = term.chars().filter(|&c| scale_of(c).is_none()).map(digit).collect();
        let count = if digits.is_empty() { 1.0 } else { digits.parse().ok()? };
        Some(count * term.chars().last().and_then(scale_of).unwrap_or(1.0))
    };
    written.split_inclusive(|c| scale_of(c).is_some()).map(term).sum()
}

fn scale_of(kanji: char) -> Option<f64> {
    match kanji {
        '百' => Some(100.0),
        '千' => Some(1000.0),
        '万' => Some(10_000.0),
        _ => None,
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.unit == Unit::Words { "words" } else { "characters" };
        write!(f, "{} {unit}", self.amount)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_read_as_briefs_state_it() {
        for (brief, length) in [
            ("４，０００字程度で。題は30文字以内。", "4000 characters"),
            ("2000〜3000文字", "2500 characters"),
            ("1万5000字", "15000 characters"),
            ("1.5万字", "15000 characters"),
            ("一万二千字", "12000 characters"),
            ("2〜3千字", "2500 characters"),
            ("常用漢字2136字の歴史を千五百字で", "1500 characters"),
            ("5千字", "5000 characters"),
            ("A 1,200-word guide to 2027", "1200 words"),
            ("800 to 1000 words", "900 words"),
            ("Ten words for snow, in 140 characters each", "1000 words"),
        ] {
            assert_eq!(Length::asked_in(brief, false).to_string(), length, "{brief}");
        }
    }
}
