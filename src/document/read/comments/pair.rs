//! Whether two marks enclose a comment, or may be part of the text.

use super::sentence;
use crate::document::read::source;

/// An opening mark and the closing one that follows it, as offsets in a text.
pub struct Pair<'a> {
    pub text: &'a str,
    /// Where the comment before this one ended.
    pub previous: usize,
    pub start: usize,
    /// Where the closing mark starts.
    pub end: usize,
    pub after: usize,
}

impl Pair<'_> {
    /// Whether two `%%` could be percentages, Jupyter's commands, parts of addresses, or words of a
    /// sentence.
    pub fn may_be_percent_signs(&self) -> bool {
        let Self { text, previous, start, end, after } = *self;
        let (before, inside) = (&text[previous..start], &text[start + 2..end]);
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let last_word = before.rsplit(|c: char| !c.is_ascii_graphic()).next().unwrap_or_default();

        let follows_number = before.ends_with(char::is_numeric);
        let is_in_address = last_word.contains("://") && !last_word.ends_with([')', '>']);
        let are_commands = inside.starts_with(is_letter) && text[after..].starts_with(is_letter);
        let is_quoted = before.ends_with(['\'', '"', '“', '「', '『', '(', '（'])
            && inside.starts_with(['\'', '"', '”', '」', '』', ')', '）']);

        let starts_line = source::margin(text, start).is_some();
        let is_fenced = starts_line && source::ends_line(text, start + 2);
        let is_set_apart = source::ends_line(text, after) && (starts_line || !self.spans_blocks());
        let wanders = inside.contains('\n') && !is_fenced && !is_set_apart;
        let is_whole_line = starts_line && is_set_apart && !inside.contains('\n');
        let are_words = !is_fenced && !is_whole_line && self.may_be_words();
        follows_number || is_in_address || are_commands || is_quoted || wanders || are_words
    }

    /// Whether a sentence runs through two `%%`. A comment is a text of its own, whereas what stands
    /// between two marks that are being talked about starts or stops in the middle of a phrase.
    fn may_be_words(&self) -> bool {
        let Self { text, previous, start, end, after } = *self;
        let (before, inside, rest) =
            (&text[previous..start], &text[start + 2..end], &text[after..]);
        let starts_torn = sentence::carries_on(inside);
        let stops_torn = sentence::breaks_off(inside);
        if source::ends_line(text, after) {
            // This is where comments usually stand, and one may well begin "is this right".
            let is_percentage = inside.ends_with(char::is_numeric);
            let signs = [sentence::breaks_off(before), starts_torn, stops_torn || is_percentage];
            return signs.into_iter().filter(|&sign| sign).count() >= 2;
        }
        // Marks that hug their words belong to those, and the words outside say nothing of them.
        let is_padded = inside.starts_with(sentence::SPACES) && inside.ends_with(sentence::SPACES);
        let is_used = sentence::awaits_noun(before) || sentence::starts_with_particle(rest);
        // A mail-merge field fills a gap in its sentence, which a comment would leave open.
        let is_name = inside.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        let is_field =
            sentence::breaks_off(before) && (is_name || sentence::starts_with_particle(rest));
        let is_noun = is_field || (is_padded && is_used);
        starts_torn || stops_torn || sentence::start_alike(inside, rest) || is_noun
    }

    /// Whether `<!--` and `-->` are words of one sentence, or each in the middle of its own,
    /// paragraphs apart.
    pub fn may_be_named_tags(&self) -> bool {
        let is_mid_line = |start, end| {
            source::margin(self.text, start).is_none() && !source::ends_line(self.text, end)
        };
        let opened = self.start + "<!--".len();
        let inside = self.text.get(opened..self.end).unwrap_or_default();
        let are_words = !source::ends_line(self.text, self.after)
            && sentence::carries_on(inside)
            && (sentence::breaks_off(inside) || sentence::carries_on(&self.text[self.after..]));
        let are_apart = self.spans_blocks()
            && is_mid_line(self.start, opened)
            && is_mid_line(self.end, self.after);
        are_words || are_apart
    }

    fn spans_blocks(&self) -> bool {
        let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || c == '>');
        self.text[self.start..self.after].lines().any(is_blank)
    }
}
