//! A body in note's dialect, read for comparing.

use std::sync::LazyLock;

use regex::Regex;
use scraper::{Html, Node};

use crate::targets::account::{Reading, Version};

/// The elements whose coming or going is an edit. note's editor adds and drops the others at will.
const TELLING: [&str; 10] =
    ["h2", "h3", "strong", "s", "li", "ol", "blockquote", "pre", "hr", "table-of-contents"];

pub fn version(title: &str, html: &str) -> Version {
    /// Formulas and the readings of ruby, which the page typesets.
    static REWRITTEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)\$\$.*?\$\$|《.*?》|[｜|]").expect("a valid pattern"));
    let mut reading = Reading::default();
    let fragment = Html::parse_fragment(html);
    let mut nodes = vec![fragment.tree.root()];
    while let Some(node) = nodes.pop() {
        match node.value() {
            Node::Text(text) => {
                reading.words(text);
                REWRITTEN.split(text).for_each(|passage| reading.passage(passage));
            }
            // A card counts as a link to its address, which is what shows where note could not make one.
            Node::Element(element) if element.attr("embedded-service").is_some() => {
                let address = element.attr("data-src").unwrap_or_default();
                reading.markup(address);
                reading.words(address);
                continue;
            }
            Node::Element(element) => match element.name() {
                "img" => reading.picture(element.attr("src").unwrap_or_default()),
                "a" => reading.markup(element.attr("href").unwrap_or_default()),
                name if TELLING.contains(&name) => reading.markup(name),
                _ => {}
            },
            _ => {}
        }
        nodes.extend(node.children().rev());
    }
    reading.titled(title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn notes_own_rewriting_is_no_edit_but_a_moved_style_or_another_link_is() {
        let whole = |html| version("題", html).whole;
        let sent =
            whole(r#"<p id="1">A & <strong>B</strong><a href="https://a.example/">C</a></p>"#);
        let stored = r#"<p id="2">A &amp; <strong>B</strong><a rel="nofollow" href="https://a.example/">C</a></p><p><br></p>"#;
        assert_eq!(whole(stored), sent);
        assert_ne!(
            whole(r#"<p><strong>A & B</strong><a href="https://a.example/">C</a></p>"#),
            sent
        );
        assert_ne!(
            whole(r#"<p>A & <strong>B</strong><a href="https://b.example/">C</a></p>"#),
            sent
        );
    }
}
