//! The specifications' examples, and every real article in every copy.

use std::cell::RefCell;
use std::io::{Seek, Write};
use std::process::Command;

use henshubu::document;
use henshubu::render::{self, Assets, Generator};
use henshubu::target::Target;
use regex::Regex;
use scraper::{ElementRef, Html, Node};
use serde::Deserialize;

use crate::markdown::oracle::{self, Content};
use crate::markdown::{copy, note_dialect, properties, read};
use crate::support::{corpus, tools};

/// The CommonMark examples that are meant to come out otherwise, and why.
#[rustfmt::skip]
const DIFFERENCES: &[(&str, &[usize])] = &[
    ("raw HTML is read into the tree or shown as text, and never passed through", &[
        21, 31, 148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 160, 161, 162, 163, 164,
        165, 166, 167, 169, 170, 171, 172, 173, 174, 175, 176, 177, 178, 180, 181, 182, 184, 185,
        186, 187, 188, 189, 190, 191, 201, 344, 476, 477, 491, 494, 524, 536, 613, 614, 615, 616,
        617, 623, 627, 628, 629, 630, 631, 642, 643,
    ]),
    ("only http, https and mailto are linked", &[596, 598, 599, 601]),
    ("a bare address is a link", &[602, 608, 611]),
    ("two rules at the top are empty front matter", &[98]),
    ("a picture alone on its line is a figure", &[587]),
    ("double brackets are a wikilink", &[590]),
];

#[derive(Deserialize)]
struct Example {
    #[serde(default)]
    example: usize,
    markdown: String,
    html: String,
}

fn examples(file: &str) -> Vec<Example> {
    serde_json::from_slice(&std::fs::read(corpus::data(file)).unwrap()).unwrap()
}

impl Example {
    fn fault(&self) -> Option<String> {
        let found = document::parse(&self.markdown)
            .map(|document| render::render(&document, Target::Blog, &Assets::default()).body);
        let found = found.map_or_else(|problem| problem.to_string(), |html| structure(&html));
        let expected = structure(&self.html);
        (found != expected).then(|| {
            format!(
                "{}: {:?}\n  expected {expected:?}\n  found    {found:?}\n",
                self.example, self.markdown
            )
        })
    }
}

/// HTML without what the blog adds for its looks: ids, colours and figures.
fn structure(html: &str) -> String {
    fn write(element: ElementRef, out: &mut String) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                (Node::Text(text), _) => out.push_str(&html_escape::encode_text(&**text)),
                (_, Some(inner)) if inner.value().name() == "span" => write(inner, out),
                (_, Some(inner)) => {
                    let name = inner.value().name().replace("figure", "p");
                    let values = ["href", "src", "alt", "title", "start"]
                        .map(|key| inner.attr(key).unwrap_or_default());
                    let class = inner.attr("class").filter(|_| name == "code").unwrap_or_default();
                    let values = percent_encoding::percent_decode_str(&values.join("|"))
                        .decode_utf8_lossy()
                        .into_owned();
                    out.push_str(&format!("<{name}{}{class}>", values.trim_end_matches('|')));
                    if name == "pre" {
                        let mut code = String::new();
                        write(inner, &mut code);
                        let code = code.trim_end_matches("</code>").trim_end_matches('\n');
                        out.push_str(&code.replace('\n', "⏎"));
                    } else {
                        write(inner, out);
                    }
                    out.push_str(&format!("</{name}>"));
                }
                _ => {}
            }
        }
    }
    static BETWEEN_BLOCKS: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"\s*(</?(p|li|ul|ol|blockquote|pre|h[1-6r]|br)\b[^>]*>)\s*").unwrap()
    });
    let mut out = String::new();
    write(Html::parse_fragment(html).root_element(), &mut out);
    BETWEEN_BLOCKS.replace_all(out.trim(), "$1").into()
}

#[test]
#[ignore = "conformance"]
fn the_commonmark_examples_pass_but_for_the_stated_differences() {
    let examples = examples("specs/commonmark.json");
    assert_eq!(examples.len(), 652);
    let report: String = (examples.iter())
        .filter_map(|example| {
            let reason = DIFFERENCES.iter().find(|(_, numbers)| numbers.contains(&example.example));
            match (example.fault(), reason) {
                (None, Some((why, _))) => {
                    Some(format!("{} passes, though: {why}\n", example.example))
                }
                (fault, None) => fault,
                (Some(_), Some(_)) => None,
            }
        })
        .collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
#[ignore = "conformance"]
fn the_cjk_emphasis_cases_pass() {
    let examples = examples("specs/cjk-emphasis.json");
    assert_eq!(examples.len(), 123);
    let report: String = examples.iter().filter_map(Example::fault).collect();
    assert!(report.is_empty(), "{report}");
}

/// What each target and each generator shows of a source.
fn copies(source: &str) -> Vec<(String, Content)> {
    let targets = Target::ALL.map(|to| match to {
        Target::Substack => (to.to_string(), Content::of_prosemirror(&copy(source, to))),
        _ => (to.to_string(), Content::of_html(&copy(source, to))),
    });
    let generators = [Generator::Hugo, Generator::Zola, Generator::Astro].map(|generator| {
        let markdown = render::markdown(&read(source), generator, &Assets::default());
        // Hugo reads the ids of headings, which are no part of GFM.
        let markdown = Regex::new(r"(?m) \{#.*\}$").unwrap().replace_all(&markdown, "");
        (
            format!("{generator:?}"),
            Content::of_html(&comrak::markdown_to_html(&markdown, &oracle::gfm())),
        )
    });
    targets.into_iter().chain(generators).collect()
}

#[test]
#[ignore = "conformance"]
fn every_copy_of_every_article_has_every_word_and_picture_and_no_marker() {
    let marker = Regex::new(r"(?m)\*\*|~~|:::|```|\]\(|\[\^|\^\[|\[\[|\[!|@\[|\{#|<!--|%%|\$\$|\|\s*:?-{3}|^#{1,6} |^[>*-] |</?(br|img|details|div)\b").unwrap();
    let note_formula = Regex::new(r"\$\$\{.*?\}\$\$").unwrap();
    let mut report = String::new();
    for article in corpus::articles() {
        let source = article.text();
        let said = Content::of_source(&source);
        assert!(said.tokens.len() > 10, "{}", article.path);
        for (target, shown) in copies(&source) {
            if let Some(lost) = said.first_lost_in(&shown) {
                report += &format!("{} on {target} loses: {lost}\n", article.path);
            }
            // note has no inline code, so there the markers that are quoted as code are plain text.
            let prose = note_formula.replace_all(&shown.prose, "");
            let is_quoted = |sign: &str| target == "note" && said.prose.contains(sign);
            for found in marker.find_iter(&prose).filter(|found| !is_quoted(found.as_str())) {
                let context: String = prose[found.start()..].chars().take(40).collect();
                report += &format!("{} on {target} shows: {context:?}\n", article.path);
            }
        }
    }
    assert!(report.is_empty(), "{report}");
}

#[test]
#[ignore = "conformance"]
fn every_article_is_in_the_dialect_of_note() {
    for article in corpus::articles() {
        assert_eq!(
            note_dialect::check(&copy(&article.text(), Target::Note)),
            Ok(()),
            "{}",
            article.path
        );
    }
}

#[test]
#[ignore = "conformance"]
fn every_article_and_any_document_loads_in_prosemirror() {
    let sources =
        RefCell::new(corpus::articles().iter().map(corpus::Article::text).collect::<Vec<_>>());
    properties::for_any_document(3000, |text, _| sources.borrow_mut().push(text.into()));
    let sources = sources.into_inner();

    let mut input = tempfile::tempfile().unwrap();
    sources
        .iter()
        .for_each(|source| writeln!(input, "{}", copy(source, Target::Substack)).unwrap());
    writeln!(input, r#"{{"type":"doc","content":[{{"type":"table"}}]}}"#).unwrap();
    input.rewind().unwrap();
    let script =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/suite/conformance/substack_schema.cjs");
    let output = Command::new("node")
        .arg(script)
        .arg(tools::install("prosemirror"))
        .stdin(input)
        .output()
        .unwrap();

    let verdicts = String::from_utf8(output.stdout).unwrap();
    let verdicts: Vec<_> = verdicts.lines().collect();
    assert_eq!(
        verdicts.get(sources.len()),
        Some(&"Unknown node type: table"),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    for (source, verdict) in sources.iter().zip(verdicts) {
        assert_eq!(verdict, "ok", "{source:?}");
    }
}
