//! What holds for any input at all.

use henshubu::document::{self, Document};
use henshubu::render::{self, Assets, Generator};
use henshubu::target::Target;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::note_dialect;
use super::oracle::{self, Content};

/// Pieces of every syntax, whole and broken.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", "\n\n", " ", "  \n", "    ", "\t", "\r", "\u{FDD1}", "a", "word", "漢字", "は", "「", "」", "。", "1",
    "*", "**", "_", "~", "~~", "`", "```", "```math\n", "```js:a\n", "\\", "# ", "#### ", "> ", "- ", "1. ", "- [x] ", "---", "===",
    "|", "|a|b|\n|-|-|\n", "[", "]", "(", ")", "!", "](", "](/a)", "](https://example.com/)", "![a](b.png)", " =9x)", "[^1]", "\n[^1]: ", "^[",
    "==", "\\(", "\\)", "\\[", "\\]", "$", "$$", "$x$", "{", "}", "{{< x >}}", "{% x %}", "{#id}", "[[", "]]", "![[a.png]]", "｜字《じ》", "&amp;", "&#42;", "&#10;", "\"", "'",
    "\n:::message\n", "\n:::details ", "\n:::\n", "> [!NOTE]", "@[card](https://example.com/)", "https://example.com/a",
    "<!-- secret -->", "%% secret %%", "<", ">", "<br>", "<b>", "</b>", "<sup>", "</sup>", "<div>", "</div>", "<details>", "<summary>", "</details>",
    "<table>", "<tr>", "<td>", "</table>", "<ul>", "<li>", "<pre>", "</pre>", "<h2>", "<ruby>", "<rt>", "</ruby>", "<figure>", "<figcaption>", "</a>", "<code>", "</code>",
    "<script>alert(1)</script>", "<script>", "<img src=x onerror=alert(1)>", "<a href=\"javascript:alert(1)\">", "<a href=/a>",
    "](javascript:alert(1))", "<iframe src=\"javascript:alert(1)\">", "<svg onload=alert(1)>", "$\\text{<script>}$", "\" onclick=\"alert(1)",
];

/// Checks a property of `cases` documents, always the same ones.
pub fn for_any_document(cases: u32, check: impl Fn(&str, &Document)) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Config::default()
    };
    let texts = prop::collection::vec(prop::sample::select(PIECES), 0..40)
        .prop_map(|pieces| pieces.concat());
    let outcome = TestRunner::new(config).run(&texts, |text| {
        if let Ok(document) = document::parse(&text) {
            check(&text, &document);
        }
        Ok(())
    });
    outcome.unwrap();
}

fn assert_inert(html: &str) {
    for element in scraper::Html::parse_fragment(html).root_element().descendent_elements() {
        let element = element.value();
        assert!(
            !["script", "iframe", "svg", "object", "embed", "style", "form"]
                .contains(&element.name()),
            "{html}"
        );
        for (name, value) in element.attrs() {
            let scheme = url::Url::parse(value).ok().filter(|_| matches!(name, "href" | "src"));
            assert!(!name.starts_with("on"), "{html}");
            assert!(
                scheme
                    .is_none_or(|url| !["javascript", "data", "vbscript"].contains(&url.scheme())),
                "{html}"
            );
        }
    }
}

fn every_copy_is_sound(_: &str, document: &Document) {
    let assets = Assets::default();
    let [blog, note, substack] = Target::ALL.map(|to| render::render(document, to, &assets).body);
    let generated = [Generator::Hugo, Generator::Zola, Generator::Astro].map(|generator| {
        comrak::markdown_to_html(&render::markdown(document, generator, &assets), &oracle::gfm())
    });
    note_dialect::check(&note).unwrap();
    assert!(!substack.contains("\"href\":\"javascript"));
    let pages = [&blog, &note].into_iter().chain(&generated);
    pages.clone().for_each(|html| assert_inert(html));

    let promised = Content::of_html(&html_escape::encode_text(&document.passages().join("\n")));
    for shown in
        pages.map(|html| Content::of_html(html)).chain([Content::of_prosemirror(&substack)])
    {
        assert_eq!(promised.first_lost_in(&shown), None, "{generated:?}");
        let pictures = shown.tokens.iter().filter(|token| token.starts_with("!["));
        assert_eq!(pictures.count(), document.pictures().len(), "{generated:?}");
        assert!(!shown.prose.contains(|c| ('\u{FDD0}'..='\u{FDD4}').contains(&c)));
    }
}

#[test]
fn no_input_panics_yields_script_or_loses_a_passage() {
    for_any_document(100, every_copy_is_sound);
}

#[test]
#[ignore = "a slow sweep"]
fn no_input_of_many_panics_yields_script_or_loses_a_passage() {
    for_any_document(3000, every_copy_is_sound);
}

#[test]
fn a_comment_outside_code_is_in_no_copy() {
    for_any_document(600, |text, document| {
        let may_be_literal =
            ["`", "~~~", "    ", "\t", "\\"].iter().any(|sign| text.contains(sign));
        assert!(
            may_be_literal
                || !format!("{:?}{:?}", document.blocks, document.footnotes).contains("secret")
        );
    });
}
