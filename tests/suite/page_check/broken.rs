//! Each kind of defect, made on purpose.

use std::convert::identity;

use henshubu::readable::Kind::*;
use henshubu::readable::{self, Expected};

use super::pages::*;
use super::{Case, assert_in_chrome, assert_over_http, chrome, cx};

/// What can be seen in the HTML itself.
fn broken_markup() -> Vec<Case> {
    let home = |list: String| page("夜の編集部", &format!("<h1>夜の編集部</h1>{list}"));
    let entry =
        format!("<article><h2><a href='/posts/0/'>{TITLE}</a></h2><p>{FIRST}</p></article>");
    let other = "<article><h1>別の記事</h1><p>まったく別のことが書いてあります。</p></article>";
    let step = "<p>手順その7では、前の手順と同じように、原稿を一行ずつ声に出して読み返し、直すべきところに印を付けます。</p>";
    vec![
        Case::new("home page with an excerpt", home(entry), &[WrongPage]),
        Case::new(
            "home page with a list",
            home(format!("<li><a href='/'>{TITLE}</a>")),
            &[WrongPage],
        ),
        Case::new(
            "home page of h1s",
            home(format!("<article><h1>{TITLE}</h1><p>{FIRST}</p></article>{other}")),
            &[WrongPage],
        ),
        Case::new("another article", page("別の記事", other), &[WrongPage]),
        Case::new("no middle", replacing(&paragraph(MIDDLE), ""), &[Truncated]),
        Case::new("one of many alike", replacing(step, ""), &[Truncated]),
        Case::new(
            "no last sentence",
            replacing("それでは、また次の記事でお会いしましょう。", ""),
            &[Truncated],
        ),
        Case::new("no body", replacing(&body(), ""), &[Truncated, MissingImage]),
        Case::new("no picture, but a cover", replacing(FIGURE, ""), &[MissingImage]),
        Case::new("cover twice", replacing("</h1>", &format!("</h1>{COVER}")), &[DoubleCover]),
        Case::new(
            "cover again below",
            replacing("</h2>", &format!("</h2>{COVER}")),
            &[DoubleCover],
        ),
        Case::new("bold", replacing("何より大切", "**何より大切**"), &[RawMarkdown]),
        Case::new(
            "bold round code",
            replacing("何より大切", "**<code>何より大切</code>**"),
            &[RawMarkdown],
        ),
        Case::new(
            "link",
            replacing("相手の側", "[相手の側](https://example.com/)"),
            &[RawMarkdown],
        ),
        Case::new("heading", replacing("<h2>仕組み</h2>", "<p>## 仕組み</p>"), &[RawMarkdown]),
    ]
}

#[test]
fn broken_markup_is_found_over_http() {
    assert_over_http(&broken_markup(), identity);
    let needs_cover = |expected| Expected { cover: true, ..expected };
    let cases = [
        Case::new("cover", sound(), &[]),
        Case::new("none", replacing(COVER, ""), &[MissingImage]),
    ];
    assert_over_http(&cases, needs_cover);
}

#[test]
#[ignore = "needs Chrome"]
fn broken_markup_is_found() {
    assert_in_chrome(&broken_markup(), identity);
}

#[test]
#[ignore = "needs Chrome"]
fn hidden_text_and_pictures_are_found() {
    let middle = |css: &str| adding(&format!("h2 + p {{ {css} }}"), "");
    let both = &[Truncated, MissingImage];
    assert_in_chrome(
        &[
            Case::new("not displayed", middle("display: none"), &[Truncated]),
            Case::new("transparent", middle("opacity: 0"), &[Truncated]),
            Case::new("white on white", middle("color: #fff"), &[Truncated]),
            Case::new("off the page", middle("position: absolute; left: -9999px"), &[Truncated]),
            Case::new(
                "clipped",
                adding("article { max-height: 900px; overflow: hidden }", ""),
                both,
            ),
            Case::new("cannot scroll", adding("body { overflow: hidden }", ""), both),
            Case::new("no title", adding("h1 { visibility: hidden }", ""), &[Truncated]),
            Case::on_phone(
                "clamped",
                adding("figure + p { max-height: 2lh; overflow: hidden }", ""),
                &[Truncated],
            ),
            Case::new("picture is a 404", replacing("/figure.png", "/gone.png"), &[MissingImage]),
            Case::new("picture is a page", replacing("/figure.png", "/home.png"), &[MissingImage]),
            Case::new("picture is hidden", adding("figure { display: none }", ""), &[MissingImage]),
            Case::new("cover is a 404", replacing("/cover.png", "/gone.png"), &[MissingImage]),
            Case::new(
                "cover by another name",
                replacing("</h1>", "</h1><img src='/copy.jpg'>"),
                &[DoubleCover],
            ),
        ],
        identity,
    );
}

#[test]
#[ignore = "needs Chrome"]
fn broken_layouts_are_found() {
    let box_on_text = "<div style='position:absolute; top:1400px; width:100%; height:200px; background:#eee; pointer-events:none'></div>";
    let veil = "h2 + p { position: relative } h2 + p::after { content: ''; position: absolute; inset: 0; background: #000 }";
    assert_in_chrome(
        &[
            Case::new("text on text", adding("h2 + p { margin-top: -60px }", ""), &[Overlap]),
            Case::new("lines on lines", adding("figure + p { line-height: 0.3 }", ""), &[Overlap]),
            Case::new("a box", adding("", box_on_text), &[Overlap]),
            Case::new(
                "a box, with no doctype",
                replace(&adding("", box_on_text), "<!doctype html>", ""),
                &[Overlap],
            ),
            Case::new("a generated box", adding(veil, ""), &[Overlap]),
            Case::new(
                "a picture",
                adding("figure { position: relative; margin-top: -200px }", ""),
                &[Overlap],
            ),
            Case::new(
                "a fixed veil",
                adding("nav { position: fixed; inset: 0; background: #fff }", ""),
                &[Overlap],
            ),
            Case::new(
                "a bar on the title",
                adding(
                    ".cover { display: none } nav { position: fixed; top: 0; width: 100%; height: 120px; background: #eee }",
                    "",
                ),
                &[Overlap],
            ),
            Case::new(
                "wide table",
                adding(".scroller { overflow: visible }", ""),
                &[HorizontalScroll],
            ),
            Case::on_phone(
                "wide picture",
                adding("figure img { max-width: none }", ""),
                &[HorizontalScroll],
            ),
            Case::on_phone("no viewport", replacing("name=\"viewport\"", ""), &[HorizontalScroll]),
        ],
        identity,
    );
}

#[test]
#[ignore = "needs Chrome"]
fn a_defect_is_worded_the_same_each_time() {
    let css = "figure img { max-width: none } h2 + p { margin-top: -60px }";
    let (_host, pages) = serve([replace(&adding(css, ""), "/cover.png", "/gone.png?at=1")]);
    let reports = readable::check(&chrome(), &[pages[0].clone(), pages[0].clone()], &cx());
    let [first, second] = [0, 1].map(|run| &reports[run].as_ref().unwrap().defects);
    assert_eq!(first, second);
    assert_eq!(
        serde_json::json!(first.last()),
        serde_json::json!({
            "kind": "horizontal_scroll",
            "viewport": "mobile",
            "detail": "<img> makes the page wider than the screen",
        })
    );
}
