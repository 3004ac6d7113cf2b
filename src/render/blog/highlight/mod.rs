//! Colours for code, as a handful of classes that the site's style sheet gives meaning to.
//!
//! Compiling one of syntect's grammars takes longer than rendering a whole article, so the
//! commonest languages go to hl-lite's lexers, and the grammars serve the rest.

mod grammars;

use hl_lite::{Kind, Lang};

use self::grammars::Grammars;
use crate::render::html::Html;

/// What a piece of code is shown as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Colour {
    Plain,
    Comment,
    String,
    Constant,
    Keyword,
    Function,
    Type,
    Inserted,
    Deleted,
}

impl Colour {
    fn opening_tag(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Comment => r#"<span class="c">"#,
            Self::String => r#"<span class="s">"#,
            Self::Constant => r#"<span class="n">"#,
            Self::Keyword => r#"<span class="k">"#,
            Self::Function => r#"<span class="f">"#,
            Self::Type => r#"<span class="t">"#,
            Self::Inserted => r#"<span class="ins">"#,
            Self::Deleted => r#"<span class="del">"#,
        }
    }
}

impl From<Kind> for Colour {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Plain | Kind::Operator | Kind::Punctuation | Kind::Variable => Self::Plain,
            Kind::Comment => Self::Comment,
            Kind::String => Self::String,
            Kind::Number | Kind::Constant => Self::Constant,
            Kind::Keyword | Kind::Tag | Kind::Property => Self::Keyword,
            Kind::Function => Self::Function,
            Kind::Type | Kind::Attribute => Self::Type,
        }
    }
}

/// Colours the code of one article.
#[derive(Default)]
pub struct Highlighter {
    grammars: Grammars,
}

impl Highlighter {
    /// Appends code, coloured if its language is known.
    pub fn write(&mut self, html: &mut Html, code: &str, language: Option<&str>) {
        let mut pen = Pen { html, colour: Colour::Plain };
        match language.unwrap_or("text").to_ascii_lowercase().as_str() {
            // A program's output is no shell script: an apostrophe in it would open a string.
            "text" | "txt" | "plain" | "plaintext" | "console" | "terminal" | "mermaid" => {
                pen.write(Colour::Plain, code);
            }
            language => match Lang::from_slug(language) {
                Some(lexer) => hl_lite::highlight(lexer, code)
                    .into_iter()
                    .for_each(|span| pen.write(span.kind.into(), span.text)),
                None => self.grammars.write(&mut pen, code, language),
            },
        }
        pen.switch(Colour::Plain);
    }
}

/// Writes coloured text with as few spans as will do.
struct Pen<'a> {
    html: &'a mut Html,
    colour: Colour,
}

impl Pen<'_> {
    fn write(&mut self, colour: Colour, text: &str) {
        if !text.trim_start().is_empty() {
            self.switch(colour);
        }
        self.html.text(text);
    }

    fn switch(&mut self, colour: Colour) {
        if self.colour != colour {
            self.html.tag(if self.colour == Colour::Plain { "" } else { "</span>" });
            self.html.tag(colour.opening_tag());
            self.colour = colour;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn coloured(code: &str, language: &str) -> String {
        let mut html = Html::default();
        Highlighter::default().write(&mut html, code, Some(language));
        html.finish()
    }

    #[test]
    fn a_lexer_and_a_grammar_use_the_same_classes() {
        for language in ["JS", "java"] {
            assert_eq!(
                coloured("return \"<a>\"; // b\n", language),
                "<span class=\"k\">return </span><span class=\"s\">\"&lt;a&gt;\"</span>; \
                 <span class=\"c\">// b\n</span>"
            );
        }
    }

    #[test]
    fn code_that_a_grammar_cannot_afford_is_kept_without_colours() {
        let code = format!("// a\n// {}\n// b\n", "x".repeat(2000));
        assert_eq!(coloured(&code, "go"), format!("<span class=\"c\">// a\n</span>{}", &code[5..]));
        let long = "// a\n".repeat(20_000);
        assert_eq!(coloured(&long, "go"), long);
        assert!(coloured(&long, "rust").starts_with("<span"));
    }
}
