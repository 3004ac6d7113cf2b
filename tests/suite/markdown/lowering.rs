//! The forms that things take on note and Substack.

use henshubu::render::{self, Assets, Embed, PlacedPicture};
use henshubu::target::Target;
use regex::Regex;
use serde_json::{Value, json};

use super::{assert_all, copy, note_dialect, read};

fn without_ids(html: &str) -> String {
    static ID: std::sync::LazyLock<Regex> =
        std::sync::LazyLock::new(|| Regex::new(r#" name="[^"]*" id="[^"]*""#).unwrap());
    note_dialect::check(html).unwrap();
    ID.replace_all(html, "").into()
}

fn note(markdown: &str) -> String {
    without_ids(&copy(markdown, Target::Note))
}

/// Substack's nodes as `type(children)`, with marks after their text.
fn substack(markdown: &str) -> String {
    fn sketch(node: &Value) -> String {
        let each = |key: &str| node[key].as_array().into_iter().flatten();
        match node["text"].as_str() {
            Some(text) => each("marks").fold(text.into(), |text, mark| {
                format!("{text}/{}", mark["type"].as_str().unwrap())
            }),
            None => format!(
                "{}({})",
                node["type"].as_str().unwrap(),
                each("content").map(sketch).collect::<Vec<_>>().join(",")
            ),
        }
    }
    sketch(&serde_json::from_str(&copy(markdown, Target::Substack)).unwrap())
}

fn assets() -> Assets {
    let placed = PlacedPicture {
        url: "https://cdn.example/1.png".into(),
        width: 1240,
        height: 600,
        bytes: 9,
        mime: "image/png".into(),
    };
    let embed = Embed { service: "youtube".into(), key: "emb1".into() };
    Assets {
        pictures: [("a.png".into(), placed)].into(),
        embeds: [("https://youtu.be/x".into(), embed)].into(),
        refused: ["b.png".into()].into(),
        home: "https://blog.example/posts/a/".parse().ok(),
    }
}

#[test]
fn note_gets_a_readable_form_of_all_that_it_lacks() {
    assert_all(
        note,
        &[
            (
                "|名前|値|備考|\n|-|-|-|\n|甲|1||\n|乙|2|新|",
                "<p><strong>名前 / 値 / 備考</strong></p><p><strong>甲</strong><br>値：1</p><p><strong>乙</strong><br>値：2<br>備考：新</p>",
            ),
            ("本文[^a]\n\n[^a]: 注", "<p>本文[1]</p><hr><p><strong>脚注</strong></p><p>[1] 注</p>"),
            (
                ":::message\n- 甲\n  1. 乙\n:::",
                "<figure><blockquote><p><strong>メモ</strong><br><br>・甲<br>　1. 乙</p></blockquote><figcaption></figcaption></figure>",
            ),
            ("# **a**\n## b\n#### c", "<h2>a</h2><h3>b</h3><h3>c</h3>"),
            (
                "*a* `<b>` $x$ ｜字《じ》 m<sup>2</sup> [c](#d)",
                "<p>a &lt;b&gt; $${x}$$ ｜字《じ》 m² c</p>",
            ),
            (
                "1. a\n\n   b\n   ```sh:f\n   c\n   ```\n2. [x] d",
                "<ol><li><p>a<br>b<br><strong>f</strong></p></li></ol><pre><code>c</code></pre><ol data-start=\"2\"><li><p>☑ d</p></li></ol>",
            ),
            (
                "**a ![b](c.png) d**",
                "<p><strong>a </strong></p><figure><img src=\"c.png\" alt=\"b\" width=\"620\" height=\"348\"><figcaption></figcaption></figure><p><strong> d</strong></p>",
            ),
        ],
    );
}

#[test]
fn note_uses_what_has_been_uploaded_and_registered() {
    let document = read(
        "![](a.png)\n\n![絵](b.png)\n\nhttps://youtu.be/x\n\nhttps://example.com/\n\n[前回](../b/)",
    );
    let rendered = render::render(&document, Target::Note, &assets());
    let expected = [
        "<figure><img src=\"https://cdn.example/1.png\" alt=\"\" width=\"620\" height=\"300\"><figcaption></figcaption></figure>",
        "<p>[画像：絵]</p>",
        "<figure data-src=\"https://youtu.be/x\" embedded-service=\"youtube\" embedded-content-key=\"emb1\"></figure>",
        "<p><a href=\"https://example.com/\">https://example.com/</a></p>",
        "<p><a href=\"https://blog.example/posts/b/\">前回</a></p>",
    ];
    assert_eq!(without_ids(&rendered.body), expected.concat());
    let services: Vec<_> = rendered.embeds.iter().map(|request| request.service).collect();
    assert_eq!(services, ["youtube", "external-article"]);
}

#[test]
fn note_gets_the_same_ids_each_time_and_contents_for_a_long_article() {
    let long = format!("序\n\n{}", format!("## 章\n\n{}\n\n", "文".repeat(1000)).repeat(3));
    assert_eq!(copy(&long, Target::Note), copy(&long, Target::Note));
    assert!(note(&long).starts_with("<p>序</p><table-of-contents><br></table-of-contents><h2>"));
    assert!(!note("## a\n## b\n## c").contains("table-of-contents"));
}

#[test]
fn substack_keeps_what_it_has_and_lowers_the_rest() {
    assert_all(
        substack,
        &[
            ("", "doc(paragraph())"),
            (
                "***a*** [`b`](https://example.com) $x$",
                "doc(paragraph(a/strong/em, ,b/code/link, ,latex()))",
            ),
            (
                "a[^1] b[^1]\n\n[^1]: c",
                "doc(paragraph(a,footnoteAnchor(), b,1/superscript),footnote(paragraph(c)))",
            ),
            (
                "a[^1]\n\n[^1]: ![](b.png)",
                "doc(paragraph(a[1]),horizontal_rule(),paragraph(Footnotes/strong),paragraph([1]),captionedImage(image2()))",
            ),
            (
                "> [!TIP]\n> - a\n>\n> ```\n> b\n> ```",
                "doc(blockquote(paragraph(Tip/strong),bullet_list(list_item(paragraph(a)))),highlighted_code_block(b))",
            ),
            (
                "- ![](a.png)\n  *b*\n- c",
                "doc(captionedImage(image2(),caption(b)),bullet_list(list_item(paragraph(c))))",
            ),
        ],
    );
}

#[test]
fn substack_gets_the_attributes_that_its_editor_reads() {
    let body = render::render(
        &read("![絵](a.png)\n\n```sh\nls\n```\n\n3. a"),
        Target::Substack,
        &assets(),
    )
    .body;
    let content = &serde_json::from_str::<Value>(&body).unwrap()["content"];
    let image = &content[0]["content"][0]["attrs"];
    let found =
        ["src", "width", "height", "bytes", "type", "alt", "imageSize"].map(|key| &image[key]);
    assert_eq!(
        json!(found),
        json!(["https://cdn.example/1.png", 1240, 600, 9, "image/png", "絵", "normal"])
    );
    assert_eq!(content[1]["attrs"], json!({"language": "bash"}));
    assert_eq!(content[2]["attrs"], json!({"start": 3, "order": 3}));
}

#[test]
fn each_change_is_listed_with_its_line() {
    let document = read("---\ntitle: a\n---\nplain\n`code`\n\n|a|\n|-|\n|b|\n");
    let lines = |to| {
        render::render(&document, to, &Assets::default())
            .changes
            .iter()
            .map(|change| change.line)
            .collect::<Vec<_>>()
    };
    assert_eq!(Target::ALL.map(lines), [vec![], vec![5, 7], vec![7]]);
}

#[test]
fn the_check_of_the_note_dialect_refuses_what_note_would_mangle() {
    let id = |n: u8| {
        format!("name=\"{0}\" id=\"{0}\"", format_args!("00000000-0000-4000-8000-00000000000{n}"))
    };
    let (one, two) = (id(1), id(2));
    note_dialect::check(&format!("<ul {one}><li><p {two}>a</p></li></ul>")).unwrap();
    for wrong in [
        "<p>a</p>".into(),
        format!("<p {one}>a</p>\n<p {two}>b</p>"),
        format!("<p {one}>a</p><p {one}>b</p>"),
        format!("<p {one}><em>a</em></p>"),
        format!("<p {one}><a href=\"/a\">a</a></p>"),
        format!("<h2 {one}><strong>a</strong></h2>"),
        format!("<ul {one}><li>a</li></ul>"),
        format!("<blockquote {one}><p {two}>a</p></blockquote>"),
    ] {
        assert!(note_dialect::check(&wrong).is_err(), "{wrong}");
    }
}

#[test]
fn bold_words_in_a_bold_title_are_bold_once() {
    let html = note("> [!quote] 題 **太字**\n> 本文");
    assert!(html.contains("<strong>題 太字</strong>"), "{html}");
}
