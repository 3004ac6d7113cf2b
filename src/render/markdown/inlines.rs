//! Running text as Markdown that plain CommonMark reads back the same.
//!
//! CommonMark does not see the bold in `は**「重要」**です`, because a letter stands outside each
//! marker and punctuation inside. Written as an entity, the letter counts as punctuation too.

use math_core::MathDisplay;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::code::{self, entity};
use crate::document::{Inline, Link, Style, is_web};
use crate::render::{Assets, Generator};

/// Where a run stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Paragraph,
    Heading,
    Cell,
}

/// A run being written.
pub struct Line<'a> {
    text: String,
    setting: Setting,
    generator: Generator,
    assets: &'a Assets,
    /// The styles that are open.
    styles: Vec<Style>,
    /// What the last thing written needs of the next character.
    after: After,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    Anything,
    /// An opening marker: no space may follow.
    Opening,
    /// The closing marker of a style, and whether a letter may not follow.
    Closing(Style, bool),
    /// The backticks that end code.
    Code,
}

const BREAK: &str = "\\\n";

impl<'a> Line<'a> {
    pub fn write(
        run: &[Inline],
        setting: Setting,
        generator: Generator,
        assets: &'a Assets,
    ) -> String {
        let mut line = Self {
            text: String::new(),
            setting,
            generator,
            assets,
            styles: Vec::new(),
            after: After::Anything,
        };
        line.run(run);
        line.text.trim_end_matches(BREAK).into()
    }

    fn run(&mut self, run: &[Inline]) {
        run.iter().for_each(|inline| self.inline(inline));
    }

    fn inline(&mut self, inline: &Inline) {
        match inline {
            Inline::Code(text) => self.code(text),
            Inline::Math(tex) => match code::mathml(tex, MathDisplay::Inline, self.generator) {
                Some(mathml) => self.markup(&mathml),
                None => self.code(tex),
            },
            Inline::Styled(Style::Strong, text) => self.styled(Style::Strong, "**", text),
            Inline::Styled(Style::Emphasis, text) => self.styled(Style::Emphasis, "_", text),
            Inline::Styled(Style::Strike, text) => self.styled(Style::Strike, "~~", text),
            Inline::Styled(Style::Superscript, text) => self.wrap("<sup>", text, "</sup>"),
            Inline::Styled(Style::Subscript, text) => self.wrap("<sub>", text, "</sub>"),
            Inline::Link(link) => self.link(link),
            Inline::Picture(picture) => {
                self.wrap("![", &[Inline::text(&picture.alt)], "]");
                self.destination(self.assets.url(picture), &picture.title);
            }
            Inline::Ruby { base, reading } => {
                self.wrap("<ruby>", &[Inline::text(base)], "<rt>");
                self.wrap("", &[Inline::text(reading)], "</rt></ruby>");
            }
            Inline::Footnote(number) => self.markup(&format!("[^{number}]")),
            Inline::Break if self.setting == Setting::Paragraph => self.markup(BREAK),
            Inline::Break => self.markup(if self.generator.keeps_html() { "<br>" } else { " " }),
            words => self.words(&words.own_words()),
        }
    }

    fn markup(&mut self, markup: &str) {
        self.text.push_str(markup);
        self.after = After::Anything;
    }

    fn wrap(&mut self, open: &str, run: &[Inline], close: &str) {
        self.markup(open);
        self.run(run);
        self.markup(close);
    }

    fn words(&mut self, words: &str) {
        let mut rest = words.chars();
        while let Some(c) = rest.next() {
            let starts_line = self.text.is_empty() || self.text.ends_with('\n');
            let as_entity = c == '\n'
                || match std::mem::replace(&mut self.after, After::Anything) {
                    After::Closing(_, true) => needs_hiding(c),
                    after => c.is_whitespace() && (starts_line || after == After::Opening),
                };
            let escaped = match c {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '{' | '}'
                | '#' | '$' | '"' | '\'' => true,
                '!' => rest.as_str().is_empty(),
                '+' | '=' => starts_line,
                ':' | '(' => starts_line || self.text.ends_with(']'),
                // Besides starting lists, `--` and `...` would be made into dashes and ellipses.
                '-' | '.' | ')' => {
                    let before = self.text.trim_end_matches(|c: char| c.is_ascii_digit());
                    before.is_empty()
                        || before.ends_with('\n')
                        || self.text.ends_with(c)
                        || rest.as_str().starts_with(c)
                }
                _ => false,
            };
            if as_entity {
                self.text.push_str(&entity(c));
            } else {
                self.text.extend(escaped.then_some('\\').into_iter().chain([c]));
            }
        }
    }

    fn code(&mut self, text: &str) {
        let span = code::span(text, self.generator);
        // Two spans in a row would run their backticks together.
        self.markup(if self.after == After::Code { " " } else { "" });
        self.markup(&if self.setting == Setting::Cell { span.replace('|', "\\|") } else { span });
        self.after = After::Code;
    }

    fn styled(&mut self, style: Style, marker: &str, run: &[Inline]) {
        if self.styles.contains(&style) || crate::document::flatten(run).all(shows_nothing) {
            return self.run(run);
        }
        // `_` never works within a word. The others do, next to a letter that stays a letter.
        let stays_a_letter = |inline: Option<&Inline>, end: fn(&str) -> Option<char>| {
            style != Style::Emphasis
                && matches!(inline, Some(Inline::Text(words))
                    if end(words).is_some_and(char::is_alphanumeric) && (run.len() == 1 || words.chars().nth(1).is_some()))
        };
        if matches!(self.after, After::Closing(last, _) if last == style) {
            // The same style again goes on from where it stopped.
            self.text.truncate(self.text.len() - marker.len());
        } else {
            if !stays_a_letter(run.first(), |words| words.chars().next()) {
                self.hide_last(needs_hiding);
            }
            self.markup(marker);
        }
        self.after = After::Opening;
        self.styles.push(style);
        self.run(run);
        self.styles.pop();

        let breaks = self.text.split_off(self.text.trim_end_matches(BREAK).len());
        self.hide_last(char::is_whitespace);
        self.markup(marker);
        self.after =
            After::Closing(style, !stays_a_letter(run.last(), |words| words.chars().next_back()));
        if !breaks.is_empty() {
            self.markup(&breaks);
        }
    }

    /// Rewrites the last character as an entity, if it is of a kind.
    fn hide_last(&mut self, is_of_kind: fn(char) -> bool) {
        if let Some(last) = self.text.chars().next_back().filter(|&last| is_of_kind(last)) {
            self.text.pop();
            self.text.push_str(&entity(last));
        }
    }

    fn link(&mut self, link: &Link) {
        // Zola fails the whole build over a link within the site that it cannot follow.
        if self.generator == Generator::Zola && !is_web(&link.url) {
            let open = format!("<a href=\"{}\">", address(&link.url).replace('&', "&amp;"));
            return self.wrap(&open, &link.text, "</a>");
        }
        self.wrap("[", &link.text, "]");
        self.destination(&link.url, &link.title);
    }

    fn destination(&mut self, url: &str, title: &str) {
        // In Markdown an `&` can start an entity only if a `;` follows.
        let ampersand = if url.contains(';') { "&amp;" } else { "&" };
        self.markup(&format!("({}", address(url).replace('&', ampersand)));
        if !title.is_empty() && !url.is_empty() {
            self.wrap(" \"", &[Inline::text(title)], "\"");
        }
        self.markup(")");
    }
}

/// Whether a character beside a marker could be taken for part of a word.
fn needs_hiding(c: char) -> bool {
    !c.is_ascii_punctuation() && !c.is_ascii_whitespace()
}

fn shows_nothing(inline: &Inline) -> bool {
    matches!(inline, Inline::Styled(..) | Inline::Break | Inline::Wrap { space: false })
}

/// An address with nothing but `&` in it that Markdown, HTML or a template would act on.
fn address(url: &str) -> String {
    const UNSAFE: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'<')
        .add(b'>')
        .add(b'(')
        .add(b')')
        .add(b'{')
        .add(b'}')
        .add(b'|')
        .add(b'\\')
        .add(b'`');
    utf8_percent_encode(url, UNSAFE).to_string()
}
