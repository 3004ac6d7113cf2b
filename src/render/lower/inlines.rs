//! Running text that a target lacks.

use url::Url;

use super::Lowering;
use crate::document::{BlockKind, Inline, Style, text_of};

impl Lowering {
    /// A reading follows its words in brackets.
    pub fn ruby(&mut self) -> &mut Self {
        let (open, close) = self.words.brackets;
        self.each_inline(|inline, out, place| {
            let Inline::Ruby { base, reading } = inline else { return out.push(inline) };
            place.changed("a reading moves from above its word to brackets after it");
            out.push(Inline::Text(format!("{base}{open}{reading}{close}")));
        })
    }

    /// Raised and lowered text becomes Unicode's small digits, or else `^(text)` and `_(text)`.
    pub fn scripts(&mut self) -> &mut Self {
        self.each_inline(|inline, out, place| {
            let (run, small, open) = match inline {
                Inline::Styled(Style::Superscript, run) => (run, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "^("),
                Inline::Styled(Style::Subscript, run) => (run, "₀₁₂₃₄₅₆₇₈₉₊₋", "_("),
                _ => return out.push(inline),
            };
            place.changed("raised or lowered text is written on the line");
            let shrink = |c| small.chars().nth("0123456789+-".find(c)?);
            match text_of(&run).chars().map(shrink).collect::<Option<String>>() {
                Some(digits) if matches!(run[..], [Inline::Text(_)]) => {
                    out.push(Inline::Text(digits))
                }
                _ => out.extend([vec![Inline::text(open)], run, vec![Inline::text(")")]].concat()),
            }
        })
    }

    /// A relative link is resolved against `home`. Without one, only its words stay.
    pub fn relative_links(&mut self, home: Option<&Url>) -> &mut Self {
        const CHANGE: &str =
            "a relative link leads to the blog, or is plain words if there is none";
        let resolve = |url: &str| home?.join(url).ok().map(String::from);
        let is_relative = |url: &str| Url::parse(url).is_err();
        self.each_block(|mut block, out, place| {
            if let BlockKind::Figure(figure) = &mut block.kind
                && let Some(url) = figure.link.take_if(|url| is_relative(url))
            {
                place.changed(CHANGE);
                figure.link = resolve(&url);
            }
            out.push(block);
        })
        .each_inline(|inline, out, place| match inline {
            Inline::Link(mut link) if is_relative(&link.url) => {
                place.changed(CHANGE);
                let Some(url) = resolve(&link.url) else { return out.append(&mut link.text) };
                link.url = url;
                out.push(Inline::Link(link));
            }
            _ => out.push(inline),
        })
    }
}
