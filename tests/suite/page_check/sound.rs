//! Pages that a reader has no trouble with must raise no alarm.

use std::convert::identity;

use henshubu::readable::{self, Expected, Site};

use super::pages::*;
use super::{Case, assert_in_chrome, assert_over_http, chrome, cx};

fn sound_case(name: &'static str, html: String) -> Case {
    Case::new(name, html, &[])
}

fn other_markup() -> Vec<Case> {
    let heading = format!("<h1>{TITLE}</h1>");
    let card = "<article><h2><a href='/b/'>別の記事</a></h2><p>**要約**</p><img src='/gone.png'></article>";
    let bare = |main: String| page("夜の編集部", &main);
    vec![
        sound_case("lazy picture, wide table, long code, meant asterisks", sound()),
        sound_case("title outside", bare(format!("{heading}{COVER}<article>{}</article>", body()))),
        sound_case(
            "title as h2",
            bare(format!("<h1>夜の編集部</h1><article><h2>{TITLE}</h2>{}</article>", body())),
        ),
        sound_case(
            "smart quotes",
            replacing(ENGLISH, "It’s a “desk” – not a robot… and it never guesses what happened."),
        ),
        sound_case("heading anchors", replacing("<h2>", "<h2><a href='#a'>#</a> ")),
        sound_case("related articles", replacing("<article>", &format!("{card}<article>"))),
        sound_case(
            "ruby and a footnote",
            replacing(
                "何より大切",
                "何より<ruby>大切<rt>たいせつ</rt></ruby><sup><a href='#n'>1</a></sup>",
            ),
        ),
        sound_case(
            "contents",
            replacing(&heading, &format!("{heading}<nav><a href='#a'>仕組み</a></nav>")),
        ),
        sound_case(
            "folded",
            replacing(
                &paragraph(MIDDLE),
                &format!("<details><summary>補足</summary>{MIDDLE}</details>"),
            ),
        ),
    ]
}

#[test]
fn sound_markup_passes_over_http() {
    assert_over_http(&other_markup(), identity);
}

#[test]
#[ignore = "needs Chrome"]
fn sound_markup_passes() {
    assert_in_chrome(&other_markup(), identity);
}

#[test]
#[ignore = "needs Chrome"]
fn sound_themes_pass() {
    let on_sight = |selector: &str, action: &str| {
        format!(
            "<script>const o = new IntersectionObserver((all) => all.forEach(({{isIntersecting, target: it}}) => \
             isIntersecting && ({action}))); document.querySelectorAll('{selector}').forEach((it) => o.observe(it))</script>"
        )
    };
    let script_lazy = replace(
        &adding("", &on_sight("[data-src]", "it.src = it.dataset.src")),
        "src=\"/figure.png\"",
        "data-src=\"/figure.png\"",
    );
    let hero = "article { position: relative } h1 { position: absolute; top: 20px; left: 20px; color: #fff }";
    let label = "pre { position: relative } pre::after { content: 'rust'; position: absolute; top: 0; right: 0; width: 80px; background: #ccc }";
    let late = format!(
        "<article></article><script>setTimeout(() => document.querySelector('article').innerHTML = {}, 300)</script>",
        serde_json::json!(format!("<h1>{TITLE}</h1>{}", body()))
    );
    assert_in_chrome(
        &[
            sound_case(
                "sticky header",
                adding("nav { position: sticky; top: 0; height: 90px; background: #eee }", ""),
            ),
            sound_case(
                "fixed bars",
                adding(
                    "body { padding: 70px 0 } nav, .bar { position: fixed; top: 0; width: 100%; height: 60px; background: #eee } .bar { top: auto; bottom: 0 }",
                    "<div class=bar>購読する</div>",
                ),
            ),
            sound_case(
                "cookie notice",
                adding(
                    "#cookies { position: fixed; bottom: 0; width: 100%; height: 200px; background: #eee }",
                    "<div id=cookies><button>OK</button></div>",
                ),
            ),
            sound_case("lazy by script", script_lazy),
            sound_case(
                "fading in",
                adding(
                    "figure + p { opacity: 0; transition: opacity 5s }",
                    &on_sight("figure + p", "it.style.opacity = 1"),
                ),
            ),
            sound_case("title on the cover", adding(hero, "")),
            sound_case("label on code", adding(label, "")),
            sound_case(
                "closely set",
                adding("body { line-height: 1 } p::first-letter { font-size: 2em }", ""),
            ),
            sound_case(
                "dark, with a backdrop",
                adding(
                    "body { color: #fff; background: none } .sky { position: fixed; inset: 0; z-index: -1; background: #123 }",
                    "<div class=sky></div>",
                ),
            ),
            sound_case(
                "drawer off screen",
                adding(
                    "body { overflow-x: hidden } aside { position: fixed; left: 100%; top: 0; width: 300px; height: 100%; background: #eee }",
                    "<aside>メニュー</aside>",
                ),
            ),
            sound_case(
                "scrolling pane",
                adding(
                    "html, body { height: 100%; overflow: hidden } main { height: 85%; overflow-y: auto }",
                    "",
                ),
            ),
            sound_case("written by script", page(TITLE, &late)),
        ],
        identity,
    );
}

fn on_note() -> Vec<Case> {
    let card =
        "<figure embedded-service='external-article'><img src='/gone.png'>**よその題名**</figure>";
    let math = "必ず<span class='katex'><span style='position:absolute'>xxxx</span>yyyy</span>相手";
    let body = replace(&replace(&body(), "<h2>", &format!("{card}<h2>")), "必ず相手", math);
    let main = format!(
        "<article class='p-article__body'><figure class='o-noteEyecatch'>{COVER}</figure>\
         <h1 class='o-noteContentHeader__title'>\n{TITLE}\n</h1>\
         <div class='note-common-styles__textnote-body'>{body}</div><p># タグ</p></article>"
    );
    vec![sound_case("note", page("note", &main))]
}

fn as_note(expected: Expected) -> Expected {
    Expected { site: Site::note(), cover: true, ..expected }
}

fn on_substack(body: &str) -> String {
    let main = format!(
        "<style>body {{ overflow: hidden }}</style><article class='newsletter-post'>\
         <h1 class='post-title'>{TITLE}</h1><div class='available-content'>{body}\
         <div class='subscription-widget-wrap'>**Subscribe**</div></div>\
         <div class='_background_1x' style='position:fixed;inset:0;background:#000a'></div>\
         <div role='dialog' aria-label='Subscribe modal' style='position:fixed;inset:20%;background:#fff'>\
         Discover more <button aria-label='close'>x</button></div></article>"
    );
    page("Substack", &main)
}

fn as_substack(expected: Expected) -> Expected {
    Expected { site: Site::substack(), ..expected }
}

#[test]
fn a_paywall_may_cut_the_tail_of_a_paid_post_alone() {
    use henshubu::readable::Kind::{MissingImage, Truncated};
    let wall = "<h2 class='paywall-title'>Keep reading</h2>";
    let cut = |shown: &str| on_substack(&format!("<p>{FIRST}</p>{shown}{wall}"));
    let paid = |expected| Expected { paywalled: true, ..as_substack(expected) };
    let no_wall = on_substack(&paragraph(FIRST));
    assert_over_http(
        &[
            sound_case("cut", cut("")),
            Case::new("a hole above the wall", cut(&paragraph(ENGLISH)), &[Truncated]),
            Case::new("no wall", no_wall, &[Truncated, MissingImage]),
        ],
        paid,
    );
    assert_over_http(&[Case::new("free", cut(""), &[Truncated, MissingImage])], as_substack);
}

#[test]
fn what_note_inserts_passes_over_http() {
    assert_over_http(&on_note(), as_note);
}

#[test]
#[ignore = "needs Chrome"]
fn what_note_and_substack_insert_passes() {
    assert_in_chrome(&on_note(), as_note);
    assert_in_chrome(&[sound_case("Substack", on_substack(&body()))], as_substack);
}

#[test]
#[ignore = "needs Chrome"]
fn screenshots_have_the_screens_width_and_a_bounded_height() {
    let (_host, expected) = serve([adding("main { padding-bottom: 50000px }", "")]);
    let report = readable::check(&chrome(), &expected, &cx()).remove(0).unwrap();
    assert_eq!(serde_json::to_string(&report).unwrap(), r#"{"readable":true,"defects":[]}"#);

    let shots = report.screenshots.unwrap();
    for (jpeg, width) in [(shots.desktop, 1280), (shots.mobile, 390)] {
        let shot = image::load_from_memory(&jpeg).unwrap().into_luma8();
        assert_eq!(shot.dimensions(), (width, 10_000));
        let mut below_the_fold = shot.rows().skip(1500).take(500).flatten();
        assert!(below_the_fold.any(|pixel| pixel[0] < 100));
    }
}

#[test]
fn a_document_says_what_its_page_must_show() {
    let source = "![](a.png)\n\n一行目は **太字** と \\*星\\* です。\n\n![](b.png)\n\n\
                  ```mermaid\ngraph TD\n```\n\n<https://example.com/card>\n";
    let document = henshubu::document::parse(source).unwrap();
    let expected =
        Expected::of("http://localhost/".parse().unwrap(), Site::article(), "題", &document);
    assert_eq!(expected.passages, ["一行目は 太字 と *星* です。"]);
    assert_eq!((expected.pictures, expected.opening_pictures), (2, 1));
}
