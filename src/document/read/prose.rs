//! What plain words may still hold: bare addresses, wikilinks, ruby and shortcodes.

use super::{address, node};
use crate::document::{Inline, Link, Picture, Remark, anchor, chars, replace_some};
use crate::text;

/// The most bytes between the brackets of a wikilink, ruby or shortcode.
const REACH: usize = 600;

/// Finds those things in a run that starts on `line`.
pub fn read(run: &mut Vec<Inline>, line: usize, remarks: &mut Vec<Remark>) {
    Reader { line, in_link: false, remarks }.run(run);
}

struct Reader<'a> {
    line: usize,
    in_link: bool,
    remarks: &'a mut Vec<Remark>,
}

impl Reader<'_> {
    fn run(&mut self, run: &mut Vec<Inline>) {
        replace_some(run, |inline| {
            match inline {
                Inline::Text(words) => return self.words(words),
                Inline::Wrap { .. } | Inline::Break => self.line += 1,
                Inline::Styled(_, text) => self.run(text),
                Inline::Link(link) => {
                    let is_nested = std::mem::replace(&mut self.in_link, true);
                    self.run(&mut link.text);
                    self.in_link = is_nested;
                    // HTML can put a link within a link, which no page can show.
                    return is_nested.then(|| std::mem::take(&mut link.text));
                }
                _ => {}
            }
            None
        });
    }

    fn words(&mut self, words: &str) -> Option<Vec<Inline>> {
        if !words.bytes().any(|byte| matches!(byte, b':' | b'[' | b'{')) && !words.contains("《") {
            return None;
        }
        let (mut out, mut done) = (Vec::new(), 0);
        for url in if self.in_link { Vec::new() } else { address::find(words) } {
            self.brackets(&words[done..url.start], &mut out);
            done = url.end;
            out.push(Inline::Link(Link::bare(&words[url], self.line)));
        }
        self.brackets(&words[done..], &mut out);
        Some(out)
    }

    fn brackets(&mut self, words: &str, out: &mut Vec<Inline>) {
        let mut done = 0;
        for (at, _) in words.match_indices(['!', '[', '{', '｜', '|']) {
            let rest = &words[at..words.floor_char_boundary(at + REACH)];
            if at >= done
                && let Some((length, inline)) =
                    self.wikilink(rest).or_else(|| self.shortcode(rest)).or_else(|| ruby(rest))
            {
                node::push(out, Inline::text(&words[done..at]));
                node::push(out, inline);
                done = at + length;
            }
        }
        node::push(out, Inline::text(&words[done..]));
    }

    /// `[[Page]]`, `[[Page|words]]`, `[[#Heading]]` or `![[photo.png|250]]`.
    fn wikilink(&mut self, rest: &str) -> Option<(usize, Inline)> {
        let embedded = rest.strip_prefix('!');
        let (inside, after) = embedded.unwrap_or(rest).strip_prefix("[[")?.split_once("]]")?;
        // A daily note is named by its date alone.
        let is_date = inside.matches(|c: char| c.is_ascii_digit()).count() >= "YYYYMM".len()
            && !inside.contains([',', ' ']);
        // `[[1, 2]]` is a matrix, and `[[ -f x ]]` a test in the shell.
        if inside.contains(['[', ']'])
            || after.starts_with(']')
            || inside.starts_with(' ')
            || !(is_date || inside.contains(char::is_alphabetic))
        {
            return None;
        }
        let (target, label) = inside
            .split_once('|')
            .map_or((inside, None), |(to, label)| (to.trim(), Some(label.trim())));
        let is_picture =
            mime_guess::from_path(target).first_raw().is_some_and(|it| it.starts_with("image/"));
        let inline = if embedded.is_some() && is_picture {
            let (mut alt, mut width) = (String::new(), None);
            for part in label.into_iter().flat_map(|label| label.split('|')) {
                match node::width(part) {
                    None => alt.push_str(part),
                    size => width = size,
                }
            }
            let picture =
                Picture { src: target.into(), alt, width, line: self.line, ..Picture::default() };
            node::picture(picture, self.remarks)
        } else if let Some(heading) = target.strip_prefix('#').filter(|_| !self.in_link) {
            let text = vec![Inline::text(label.unwrap_or(heading))];
            Inline::Link(Link { text, ..Link::bare(&format!("#{}", anchor(heading)), self.line) })
        } else {
            let what = format!("`[[{target}]]` names another page, and is shown as plain words");
            self.remarks.push(Remark::new(self.line, what));
            Inline::Text(label.map_or_else(|| target.replace('#', " > "), Into::into))
        };
        Some((rest.len() - after.len(), inline))
    }

    /// The start of `{{< name >}}`, `{{ name() }}` or `{% name %}`, which stays as it is.
    fn shortcode(&mut self, rest: &str) -> Option<(usize, Inline)> {
        let opening = ["{{", "{%"].into_iter().find(|opening| rest.starts_with(opening))?;
        let end =
            rest.find(if opening == "{{" { "}}" } else { "%}" }).map_or(rest.len(), |end| end + 2);
        let code = text::shorten(&rest[..end], 40);
        let what = format!("the shortcode `{code}` is not understood, and is shown as text");
        self.remarks.push(Remark::new(self.line, what));
        Some((opening.len(), Inline::text(opening)))
    }
}

/// `｜漢字《かんじ》` or `{漢字|かんじ}`.
fn ruby(rest: &str) -> Option<(usize, Inline)> {
    let is_braced = rest.starts_with('{');
    let (middle, close) = if is_braced { ('|', '}') } else { ('《', '》') };
    let (inside, after) = rest.strip_prefix(['{', '｜', '|'])?.split_once(close)?;
    let (base, reading) = inside.split_once(middle)?;
    let is_plain = |part: &str| !part.trim().is_empty() && !part.contains(['|', '｜', '{', '《']);
    let is_kana = |c: char| matches!(c, 'ぁ'..='ヿ' | ' ');
    let is_ruby = !is_braced
        || (base.contains(|c| chars::is_cjk(c) && !is_kana(c)) && reading.chars().all(is_kana));
    (is_ruby && is_plain(base) && is_plain(reading)).then(|| {
        (rest.len() - after.len(), Inline::Ruby { base: base.into(), reading: reading.into() })
    })
}
