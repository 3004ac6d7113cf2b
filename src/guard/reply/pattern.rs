//! Regular expressions put together from named word lists, and compiled on first use.

use std::ops::Deref;
use std::sync::OnceLock;

use regex::Regex;

/// The part that separates two alternative sequences of parts.
pub const OR: &str = "|";

/// A sequence of parts, each a regular expression that is grouped by itself.
///
/// A part may run over several lines, whose indentation is dropped. `\b`, `\d` and `\w` are ASCII,
/// since a Unicode word boundary does not fall inside `公式lineで`.
pub struct Pattern {
    parts: &'static [&'static str],
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(parts: &'static [&'static str]) -> Self {
        Self { parts, compiled: OnceLock::new() }
    }

    /// The words of the first match.
    pub fn words<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.find(text).map(|found| found.as_str())
    }

    /// Where the last match ends.
    pub fn last_end(&self, text: &str) -> Option<usize> {
        self.find_iter(text).last().map(|found| found.end())
    }

    /// What follows the last match, or all of `text` if there is none.
    pub fn after_last<'a>(&self, text: &'a str) -> &'a str {
        &text[self.last_end(text).unwrap_or(0)..]
    }
}

impl Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let group = |&part: &&str| match part {
                OR => OR.to_owned(),
                _ => format!("(?:{})", unwrapped(part)),
            };
            let source: String = self.parts.iter().map(group).collect();
            let source = source
                .replace(r"\b", r"(?-u:\b)")
                .replace(r"\d", "[0-9]")
                .replace(r"\w", "[0-9a-z_]");
            Regex::new(&source).expect("the patterns are constants, and the tests use each")
        })
    }
}

fn unwrapped(part: &str) -> String {
    let mut lines = part.lines();
    lines.next().into_iter().chain(lines.map(str::trim_start)).collect()
}
