//! What a source says, according to comrak, and what a copy shows, according to an HTML or JSON
//! parser. Nothing here uses the desk's own reader.

use std::sync::LazyLock;

use comrak::nodes::NodeValue;
use regex::Regex;
use scraper::{Html, Node};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

/// What a text says, in order.
#[derive(Default)]
pub struct Content {
    /// Each letter or digit, and each picture as `![its reference]`. Letters are compared and not
    /// words, because Japanese marks no words and markup may stand within one.
    pub tokens: Vec<String>,
    /// The text outside code and formulas.
    pub prose: String,
}

impl Content {
    fn words(&mut self, text: &str) {
        self.tokens.extend(text.nfkc().filter(|c| c.is_alphanumeric()).map(String::from));
    }

    fn picture(&mut self, src: &str) {
        let src = percent_encoding::percent_decode_str(src).decode_utf8_lossy();
        self.tokens.push(format!("![{src}]"));
    }

    /// The first stretch of this content that `copy` does not have in its place.
    pub fn first_lost_in(&self, copy: &Content) -> Option<String> {
        let mut shown = copy.tokens.iter();
        self.tokens.iter().position(|token| !shown.any(|it| it == token))?;
        // A lost letter is often found further on, so look for where the two first part ways.
        let text = copy.tokens.concat();
        let windows = self.tokens.windows(6.min(self.tokens.len())).map(<[String]>::concat);
        Some(windows.filter(|window| !text.contains(window)).take(12).collect::<Vec<_>>().join(" "))
    }

    pub fn of_source(markdown: &str) -> Self {
        // Syntax that comrak does not know, reduced to the words that it holds.
        static DIALECTS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
            [
                (r"\A(?s:---\n.*?\n---|\+\+\+\n.*?\n\+\+\+)\n", ""),
                (r"(?m)^:{3,}(message( alert)?|note( warn| info| alert)?|details)?", "\n"),
                (r"(?m)^@\[[a-z]+\]\((.*)\)$", "$1"),
                (r" =[0-9]*x[0-9]*\)", ")"),
                (r"(\]\(http[^)]*)\$", "${1}%24"),
                (r"(?m) \{#[^}]*\}$", ""),
                (r"!\[\[([^|\]]*)(\|[0-9]*)?\]\]", "![](<$1>)"),
            ]
            .map(|(pattern, words)| (Regex::new(pattern).unwrap(), words))
            .into()
        });
        static TEX_LAYOUT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\\(begin|end)\{[a-z*]+\}|\\tag").unwrap());
        let markdown = DIALECTS.iter().fold(markdown.to_owned(), |text, (pattern, words)| {
            pattern.replace_all(&text, *words).into()
        });
        let mut options = gfm();
        let on = &mut options.extension;
        (on.alerts, on.inline_footnotes, on.math_dollars) = (true, true, true);
        (on.wikilinks_title_after_pipe, on.cjk_friendly_emphasis) = (true, true);

        let arena = comrak::Arena::new();
        let mut content = Self::default();
        for node in comrak::parse_document(&arena, &markdown, &options).descendants() {
            if node
                .ancestors()
                .skip(1)
                .any(|outer| matches!(outer.data().value, NodeValue::Image(_)))
            {
                continue;
            }
            match &node.data().value {
                NodeValue::Text(text) => content.words(text),
                NodeValue::Code(code) => {
                    content.words(&code.literal);
                    content.prose.push_str(&code.literal);
                }
                NodeValue::CodeBlock(code) => {
                    content.words(code.info.split_once(':').map_or("", |(_, file)| file));
                    content.words(&code.literal);
                }
                NodeValue::Math(math) => content.words(&TEX_LAYOUT.replace_all(&math.literal, "")),
                NodeValue::Image(image) => content.picture(&image.url),
                NodeValue::HtmlBlock(html) => {
                    content.tokens.extend(Self::of_html(&html.literal).tokens)
                }
                NodeValue::HtmlInline(html) => content.tokens.extend(Self::of_html(html).tokens),
                _ => {}
            }
        }
        content
    }

    pub fn of_html(html: &str) -> Self {
        let mut content = Self::default();
        for node in Html::parse_fragment(html).tree.root().descendants() {
            let within = |names: &[&str]| {
                node.ancestors()
                    .filter_map(|it| it.value().as_element())
                    .any(|it| names.contains(&it.name()))
            };
            match node.value() {
                Node::Text(_)
                    if within(&["script", "style"])
                        || (within(&["math"]) && !within(&["annotation"])) => {}
                Node::Text(text) => {
                    content.words(text);
                    content.prose.push_str(if within(&["pre", "code", "math"]) {
                        " "
                    } else {
                        text
                    });
                }
                Node::Element(element) if element.name() == "img" => {
                    content.picture(element.attr("src").unwrap_or_default())
                }
                Node::Element(element) if matches!(element.name(), "p" | "br" | "li" | "td") => {
                    content.prose.push('\n')
                }
                _ => {}
            }
        }
        content
    }

    pub fn of_prosemirror(json: &str) -> Self {
        fn add(node: &Value, in_code: bool, content: &mut Content) {
            let text = node["text"].as_str().unwrap_or_default();
            content.words(text);
            content.words(node["attrs"]["persistentExpression"].as_str().unwrap_or_default());
            let is_code = in_code || node["marks"].to_string().contains("\"code\"");
            content.prose.push_str(if is_code || text.is_empty() { "\n" } else { text });
            if let Some(src) = node["attrs"]["src"].as_str() {
                content.picture(src);
            }
            let children = node["content"].as_array().into_iter().flatten();
            children
                .for_each(|child| add(child, node["type"] == "highlighted_code_block", content));
        }
        let mut content = Self::default();
        add(&serde_json::from_str(json).unwrap(), false, &mut content);
        content
    }
}

/// GitHub's Markdown, with no help for Japanese: what the site generators read.
pub fn gfm() -> comrak::Options<'static> {
    let mut options = comrak::Options::default();
    let on = &mut options.extension;
    (on.table, on.strikethrough, on.tasklist, on.footnotes) = (true, true, true, true);
    options.render.r#unsafe = true;
    options
}
