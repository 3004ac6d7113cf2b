//! Text that is rewritten on its way to the parser, and still knows the author's line numbers.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, OffsetIter, Options, Parser, Tag};

/// Counts as a letter for the parser, and is dropped afterwards.
pub const FILLER: char = '\u{FDD0}';
/// As a picture's address, followed by an index: a formula.
pub const FORMULA: char = '\u{FDD1}';
/// As a picture's address: the picture's description is a footnote.
pub const NOTE: char = '\u{FDD2}';
/// Within a picture's address: its width follows.
pub const WIDTH: char = '\u{FDD3}';
/// A `|` that does not end a table's cell.
pub const BAR: char = '\u{FDD4}';

/// Whether a character is one of the marks above. Unicode sets them aside for such use.
pub fn is_mark(c: char) -> bool {
    (FILLER..=BAR).contains(&c)
}

/// A quick test that is never wrong when it says no: the marks share their first two bytes.
pub fn may_be_marked(text: &str) -> bool {
    let bytes = text.as_bytes();
    let pairs = bytes.iter().zip(bytes.get(1..).unwrap_or_default());
    // With no early exit, the loop is vectorised.
    pairs.fold(false, |found, (&first, &second)| found | ((first == 0xEF) & (second == 0xB7)))
}

/// The text without marks.
pub fn unmarked(text: &str) -> String {
    if may_be_marked(text) { text.replace(BAR, "|").replace(is_mark, "") } else { text.into() }
}

/// Markdown, and where each part of it came from.
pub struct Source<'a> {
    pub text: Cow<'a, str>,
    /// The offsets at which the author's lines start, each with its number.
    lines: Vec<(usize, usize)>,
}

/// What to put in place of a range.
pub type Edit = (Range<usize>, Cow<'static, str>);

impl<'a> Source<'a> {
    pub fn new(text: &'a str, first_line: usize) -> Self {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { text: text.into(), lines: starts.zip(first_line..).collect() }
    }

    /// The author's line for an offset.
    pub fn line(&self, offset: usize) -> usize {
        self.lines[self.lines.partition_point(|(start, _)| *start <= offset) - 1].1
    }

    /// The source after edits, which must be in order and must not overlap.
    pub fn edited(self, edits: &[Edit]) -> Self {
        if edits.is_empty() {
            return self;
        }
        let mut text = String::with_capacity(self.text.len());
        let mut old_lines = self.lines.into_iter().peekable();
        let mut lines = Vec::with_capacity(old_lines.len());
        let mut copied = 0;
        let end: Edit = (self.text.len()..self.text.len(), "".into());
        for (range, replacement) in edits.iter().chain([&end]) {
            while let Some((start, line)) = old_lines.next_if(|(start, _)| *start <= range.start) {
                lines.push((text.len() + start.saturating_sub(copied), line));
            }
            text.push_str(&self.text[copied..range.start]);
            text.push_str(replacement);
            copied = range.end;
        }
        Self { text: text.into(), lines }
    }

    pub fn events(&self) -> OffsetIter<'_> {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS;
        Parser::new_ext(&self.text, options).into_offset_iter()
    }

    /// Where the code and the plain words are, as CommonMark sees them.
    pub fn survey(&self) -> Survey {
        let mut survey = Survey::default();
        let events = self.events();
        let locate = |address: &str, within: &Range<usize>| {
            let start = within.start + self.text[within.clone()].rfind(address)?;
            Some(start..start + address.len())
        };
        let definitions = events.reference_definitions().iter();
        survey.addresses.extend(definitions.filter_map(|(_, it)| locate(&it.dest, &it.span)));
        for (event, range) in events {
            match event {
                Event::Code(_)
                | Event::Start(
                    Tag::CodeBlock(_) | Tag::Link { link_type: LinkType::Autolink, .. },
                ) => {
                    survey.code.push(range);
                }
                Event::Start(
                    Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                    | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
                ) => survey.addresses.extend(locate(&dest_url, &range)),
                Event::Text(_) => survey.words.push(range),
                _ => {}
            }
        }
        survey.addresses.sort_by_key(|range| range.start);
        survey
    }
}

/// Ranges of a source, each list in order.
#[derive(Default)]
pub struct Survey {
    code: Vec<Range<usize>>,
    words: Vec<Range<usize>>,
    addresses: Vec<Range<usize>>,
}

impl Survey {
    /// The code that an offset is in, if any. An address in angle brackets counts as code.
    pub fn code_at(&self, offset: usize) -> Option<&Range<usize>> {
        containing(&self.code, offset)
    }

    /// Whether an offset is in the address that a link or picture is given.
    pub fn is_in_address(&self, offset: usize) -> bool {
        containing(&self.addresses, offset).is_some()
    }

    /// Whether an offset is in text, and not in a tag or a link's address.
    pub fn is_in_words(&self, offset: usize) -> bool {
        containing(&self.words, offset).is_some()
    }
}

fn containing(ranges: &[Range<usize>], offset: usize) -> Option<&Range<usize>> {
    ranges.get(ranges.partition_point(|range| range.end <= offset)).filter(|r| r.contains(&offset))
}

/// The indentation and quote markers before an offset, if its line has nothing else before it.
pub fn margin(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t', '>']);
    (before.is_empty() || before.ends_with('\n')).then(|| &text[before.len()..offset])
}

/// Whether only blanks stand between an offset and the end of its line.
pub fn ends_line(text: &str, offset: usize) -> bool {
    text[offset..].chars().find(|c| *c == '\n' || !c.is_whitespace()).is_none_or(|c| c == '\n')
}

/// Whether the character at an offset is escaped by a backslash.
pub fn is_escaped(text: &str, offset: usize) -> bool {
    text[..offset].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}
