//! Running text that a target lacks.

use std::mem::take;

use url::Url;

use super::Lowering;
use crate::document::{BlockKind, Inline, Style, text_of};

impl Lowering {
    /// A reading follows its words in brackets.
    pub fn ruby(&mut self) -> &mut Self {
        let (open, close) = self.words.brackets;
        self.each_inline(|inline, place| {
            let Inline::Ruby { base, reading } = inline else { return None };
            place.changed("a reading moves from above its word to brackets after it");
            Some(vec![Inline::Text(format!("{base}{open}{reading}{close}"))])
        })
    }

    /// Raised and lowered text becomes Unicode's small digits, or else `^(text)` and `_(text)`.
    pub fn scripts(&mut self) -> &mut Self {
        self.each_inline(|inline, place| {
            let (run, small, open) = match inline {
                Inline::Styled(Style::Superscript, run) => (take(run), "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "^("),
                Inline::Styled(Style::Subscript, run) => (take(run), "₀₁₂₃₄₅₆₇₈₉₊₋", "_("),
                _ => return None,
            };
            place.changed("raised or lowered text is written on the line");
            let shrink = |c| small.chars().nth("0123456789+-".find(c)?);
            Some(match text_of(&run).chars().map(shrink).collect::<Option<String>>() {
                Some(digits) if matches!(run[..], [Inline::Text(_)]) => vec![Inline::Text(digits)],
                _ => [vec![Inline::text(open)], run, vec![Inline::text(")")]].concat(),
            })
        })
    }

    /// A relative link is resolved against `home`. Without one, only its words stay.
    pub fn relative_links(&mut self, home: Option<&Url>) -> &mut Self {
        const CHANGE: &str =
            "a relative link leads to the blog, or is plain words if there is none";
        let resolve = |url: &str| home?.join(url).ok().map(String::from);
        let is_relative = |url: &str| Url::parse(url).is_err();
        self.each_block(|block, place| {
            let BlockKind::Figure(figure) = &mut block.kind else { return None };
            figure.link = resolve(&figure.link.take_if(|url| is_relative(url))?);
            place.changed(CHANGE);
            None
        })
        .each_inline(|inline, place| match inline {
            Inline::Link(link) if is_relative(&link.url) => {
                place.changed(CHANGE);
                let Some(url) = resolve(&link.url) else { return Some(take(&mut link.text)) };
                link.url = url;
                None
            }
            _ => None,
        })
    }
}
