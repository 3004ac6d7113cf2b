//! Running text on the blog.

use math_core::MathDisplay;

use super::Page;
use crate::document::{Inline, Picture, Remark, Style};
use crate::render::math;

impl Page<'_> {
    pub(super) fn wrap(&mut self, open: &'static str, run: &[Inline], close: &'static str) {
        self.html.tag(open);
        self.inlines(run);
        self.html.tag(close);
    }

    pub(super) fn inlines(&mut self, run: &[Inline]) {
        run.iter().for_each(|inline| self.inline(inline));
    }

    fn inline(&mut self, inline: &Inline) {
        match inline {
            Inline::Text(text) => _ = self.html.text(text),
            Inline::Escaped(marker) => _ = self.html.text(marker.encode_utf8(&mut [0; 4])),
            Inline::Code(code) => _ = self.html.tag("<code>").text(code).tag("</code>"),
            Inline::Math(tex) => self.math(tex, MathDisplay::Inline),
            Inline::Styled(Style::Strong, text) => self.wrap("<strong>", text, "</strong>"),
            Inline::Styled(Style::Emphasis, text) => self.wrap("<em>", text, "</em>"),
            Inline::Styled(Style::Strike, text) => self.wrap("<del>", text, "</del>"),
            Inline::Styled(Style::Superscript, text) => self.wrap("<sup>", text, "</sup>"),
            Inline::Styled(Style::Subscript, text) => self.wrap("<sub>", text, "</sub>"),
            Inline::Link(link) => {
                self.html.tag("<a").attribute("href", &link.url).optional("title", &link.title);
                self.wrap(">", &link.text, "</a>");
            }
            Inline::Picture(picture) => self.picture(picture),
            Inline::Ruby { base, reading } => {
                self.html.tag("<ruby>").text(base).tag("<rp>(</rp><rt>");
                self.html.text(reading).tag("</rt><rp>)</rp></ruby>");
            }
            Inline::Footnote(number) => self.footnote_mark(*number),
            Inline::Wrap { space } => _ = self.html.tag(if *space { "\n" } else { "" }),
            Inline::Break => _ = self.html.tag("<br>\n"),
        }
    }

    pub(super) fn picture(&mut self, picture: &Picture) {
        self.html.tag("<img").attribute("src", self.assets.url(picture));
        self.html.attribute("alt", &picture.alt).optional("title", &picture.title);
        if let Some((width, height)) = self.assets.size(picture, u32::MAX) {
            self.html.markup(format_args!(" width=\"{width}\" height=\"{height}\""));
        } else if let Some(width) = picture.width {
            self.html.markup(format_args!(" width=\"{width}\""));
        }
        self.html.tag(" loading=\"lazy\" decoding=\"async\">");
    }

    pub(super) fn math(&mut self, tex: &str, display: MathDisplay) {
        match math::mathml(tex, display) {
            Ok(mathml) => _ = self.html.markup(mathml),
            Err(why) => {
                self.html.tag("<code class=\"tex\">").text(tex).tag("</code>");
                self.changes
                    .push(Remark::new(self.line, format!("a formula is shown as TeX: {why}")));
            }
        }
    }

    fn footnote_mark(&mut self, number: usize) {
        self.html.markup(format_args!("<sup class=\"fn\"><a href=\"#fn:{number}\""));
        let cited = self.cited.get_mut(number.wrapping_sub(1));
        if cited.is_some_and(|cited| !std::mem::replace(cited, true)) {
            self.html.markup(format_args!(" id=\"fnref:{number}\""));
        }
        self.html.markup(format_args!(">[{number}]</a></sup>"));
    }
}
