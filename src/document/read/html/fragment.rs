//! The text that the HTML parser is given: only known tags, and never nested past the limit.

use std::fmt::Write;

use crate::document::Remark;
use crate::document::read::{comments, too_deep};
use crate::problem::Problem;
use crate::{limits, text};

#[rustfmt::skip]
const BLOCKS: [&str; 38] = [
    "address", "article", "aside", "blockquote", "caption", "center", "colgroup", "dd", "details",
    "div", "dl", "dt", "figcaption", "figure", "footer", "h1", "h2", "h3", "h4", "h5", "h6",
    "header", "li", "main", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
];
const PHRASES: [&str; 35] = [
    "a", "abbr", "audio", "b", "big", "cite", "code", "del", "dfn", "em", "font", "i", "iframe",
    "ins", "kbd", "label", "mark", "picture", "q", "rb", "rp", "rt", "ruby", "s", "samp", "small",
    "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "video",
];
const VOID: [&str; 7] = ["br", "col", "embed", "hr", "img", "source", "wbr"];
/// Elements whose content is not prose.
const DROPPED: [&str; 7] = ["head", "noscript", "object", "script", "style", "svg", "template"];
/// Elements that HTML lets an author leave open.
const SELF_ENDING: [&str; 10] = ["li", "p", "rb", "rp", "rt", "tbody", "td", "th", "thead", "tr"];

/// The most bytes in a tag outside its quoted values. The parser compares each attribute with all.
const LONGEST_TAG: usize = 2000;

pub fn is_block(name: &str) -> bool {
    BLOCKS.contains(&name)
}

pub fn is_void(name: &str) -> bool {
    VOID.contains(&name)
}

pub fn is_known(name: &str) -> bool {
    is_block(name) || is_void(name) || PHRASES.contains(&name)
}

/// The lower-case name of the tag that starts a text, and whether it is a closing tag.
pub fn tag_at(html: &str) -> Option<(String, bool)> {
    let rest = html.strip_prefix('<')?;
    let (rest, closes) = rest.strip_prefix('/').map_or((rest, false), |rest| (rest, true));
    let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let is_tag = rest.starts_with(|c: char| c.is_ascii_alphabetic())
        && after.starts_with([' ', '\t', '\n', '/', '>']);
    is_tag.then(|| (rest[..rest.len() - after.len()].to_ascii_lowercase(), closes))
}

pub fn shown_as_text(tag: &str, line: usize) -> Remark {
    let tag = text::shorten(&text::one_line(tag), 30);
    Remark::new(line, format!("`{tag}` is not read as HTML, and is shown as text"))
}

/// What a comment in a fragment stands for.
pub enum Marker {
    /// The Markdown node with this index.
    Held(usize),
    /// The line of what follows.
    Line(usize),
}

impl Marker {
    pub fn read(comment: &str) -> Option<Self> {
        match comment.strip_prefix('@') {
            Some(line) => line.parse().ok().map(Self::Line),
            None => comment.parse().ok().map(Self::Held),
        }
    }
}

/// A fragment being put together.
#[derive(Default)]
pub struct Fragment {
    html: String,
    /// The elements that are open. The parser's time grows with the square of their number.
    open: Vec<String>,
}

impl Fragment {
    /// Keeps the place of a Markdown node.
    pub fn hold(&mut self, index: usize) {
        self.write(format_args!("<!--{index}-->"));
    }

    /// Appends an author's HTML that starts on `line`.
    pub fn add(
        &mut self,
        html: &str,
        mut line: usize,
        remarks: &mut Vec<Remark>,
    ) -> Result<(), Problem> {
        self.write(format_args!("<!--@{line}-->"));
        let lower = html.to_ascii_lowercase();
        let mut never_closed = Vec::new();
        let mut at = 0;
        while at < html.len() {
            let rest = &html[at..];
            let mut length = rest.find('<').unwrap_or(rest.len());
            if length > 0 {
                self.html.push_str(&rest[..length]);
            } else if rest.starts_with(comments::EMPTY) {
                length = comments::EMPTY.len();
            } else if let Some((name, false)) = tag_at(rest)
                && DROPPED.contains(&name.as_str())
                && !never_closed.contains(&name)
            {
                let closer = format!("</{name}>");
                match lower[at..].find(&closer) {
                    Some(end) => {
                        length = end + closer.len();
                        remarks.push(Remark::new(line, format!("`<{name}>` is left out")));
                    }
                    None => never_closed.push(name),
                }
            } else {
                length = self.add_tag(rest, line, remarks)?;
            }
            line += rest[..length].matches('\n').count();
            at += length;
        }
        Ok(())
    }

    /// Appends the tag that starts `rest`, or just its `<` as text. Returns the bytes used.
    fn add_tag(
        &mut self,
        rest: &str,
        line: usize,
        remarks: &mut Vec<Remark>,
    ) -> Result<usize, Problem> {
        let tag = tag_at(rest).zip(tag_length(rest));
        let Some(((name, closes), length)) = tag.clone().filter(|((name, _), _)| is_known(name))
        else {
            remarks.extend(tag.map(|(_, length)| shown_as_text(&rest[..length], line)));
            self.html.push_str("&lt;");
            return Ok(1);
        };
        let tag = &rest[..length];
        match (name.as_str(), closes) {
            // The parser would take what follows an `<iframe>` for its text.
            ("iframe", false) => {
                self.write(format_args!("<!--@{line}--><embed{}", &tag["<iframe".len()..]))
            }
            ("iframe", true) => {}
            (_, true) => {
                self.close(&name);
                self.write(format_args!("{tag}<!--@{line}-->"));
            }
            (_, false) => {
                self.open(name);
                self.write(format_args!("<!--@{line}-->{tag}"));
            }
        }
        if self.open.len() > limits::NESTING { Err(too_deep(line)) } else { Ok(length) }
    }

    fn open(&mut self, name: String) {
        if SELF_ENDING.contains(&name.as_str()) {
            let stops = |open: &String| *open == name || !SELF_ENDING.contains(&open.as_str());
            let sibling = self.open.iter().rposition(stops).filter(|&at| self.open[at] == name);
            self.open.truncate(sibling.unwrap_or(self.open.len()));
        }
        if !is_void(&name) {
            self.open.push(name);
        }
    }

    /// Closes what is still open inside an element, or the parser would open it again in each of
    /// the elements that follow.
    fn close(&mut self, name: &str) {
        let Some(index) = self.open.iter().rposition(|open| open == name) else { return };
        if is_block(name) || !self.open[index..].iter().any(|open| is_block(open)) {
            for inner in self.open.split_off(index)[1..].iter().rev().filter(|open| !is_block(open))
            {
                self.write(format_args!("</{inner}>"));
            }
        }
    }

    fn write(&mut self, html: std::fmt::Arguments) {
        self.html.write_fmt(html).expect("a String takes any text");
    }

    pub fn finish(self) -> String {
        self.html
    }
}

/// The length of the tag that starts a text, if it ends before the next one starts.
fn tag_length(html: &str) -> Option<usize> {
    let (mut quote, mut unquoted) = (None, 0);
    for (at, byte) in html.bytes().enumerate().skip(1) {
        unquoted += usize::from(quote.is_none());
        match byte {
            _ if unquoted > LONGEST_TAG => return None,
            b'<' => return None,
            b'>' if quote.is_none() => return Some(at + 1),
            b'"' | b'\'' if quote.is_none() && html[..at].trim_end().ends_with('=') => {
                quote = Some(byte)
            }
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    None
}
