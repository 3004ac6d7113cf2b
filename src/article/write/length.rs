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
            let amount = "([0-9]{1,6})([千万])?";
            let unit = r"(文?字|characters?\b|chars\b|words?\b)";
            Regex::new(&format!(r"(?:{amount} ?(?:[-–~〜]|to|から) ?)?{amount}[ -]?{unit}"))
                .expect("a valid pattern")
        });
        let brief = text::fold(brief).replace(',', "");
        let stated = STATED.captures_iter(&brief).filter_map(|found| {
            let amount = |at| {
                let scale =
                    found.get(at + 1).map_or(1, |m| if m.as_str() == "千" { 1000 } else { 10_000 });
                Some(found.get(at)?.as_str().parse::<usize>().ok()? * scale)
            };
            let amount = amount(3)?.midpoint(amount(1).or(amount(3))?);
            let unit = if found[5].starts_with("word") { Unit::Words } else { Unit::Characters };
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
            ("5千字", "5000 characters"),
            ("A 1,200-word guide to 2027", "1200 words"),
            ("800 to 1000 words", "900 words"),
            ("Ten words for snow, in 140 characters each", "1000 words"),
        ] {
            assert_eq!(Length::asked_in(brief, false).to_string(), length, "{brief}");
        }
    }
}
