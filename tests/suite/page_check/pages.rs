//! One article, a sound page of it to take apart, and a host for such pages.

use std::io::Cursor;

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use henshubu::readable::{Expected, Site};
use image::{ImageFormat, Rgb, RgbImage};
use url::Url;

use crate::standins::server::Server;

pub const TITLE: &str = "一台の\"Mac\"を編集部にする";
pub const FIRST: &str =
    "机の上の小さな箱が、夜のあいだに原稿を受け取り、絵を添えて、朝までに届けてくれます。";
pub const MIDDLE: &str =
    "二度送らないことが何より大切なので、送る前と送った後に、必ず相手の側を見に行きます。";
pub const ENGLISH: &str = "It's a \"desk\" -- not a robot... and it never guesses what happened.";
pub const MEANT: &str =
    "掛け算は 2*3*4 と書き、伏せ字は **** や **秘密** のように書くことがあります。";
pub const LAST: &str =
    "読めることを確かめて、はじめて仕事は終わります。それでは、また次の記事でお会いしましょう。";
const CODE: &str = "let answer = desk.publish(&article, &[Target::Blog, Target::Note, Target::Substack]).expect(\"**never** twice\");";

pub const COVER: &str = r#"<img class="cover" src="/cover.png" alt="">"#;
pub const FIGURE: &str =
    r#"<img src="/figure.png" alt="図" loading="lazy" width="640" height="360">"#;

pub fn paragraph(text: &str) -> String {
    format!("<p>{text}</p>")
}

fn steps() -> impl Iterator<Item = String> {
    (1..=24).map(|n| format!("手順その{n}では、前の手順と同じように、原稿を一行ずつ声に出して読み返し、直すべきところに印を付けます。"))
}

fn cells() -> impl Iterator<Item = String> {
    (1..=14).map(|n| format!("column_heading_{n}"))
}

/// The body, with a picture far below the fold, a wide table and a long line of code.
pub fn body() -> String {
    let steps: String = steps().map(|step| paragraph(&step)).collect();
    let cells: String = cells().map(|cell| format!("<td>{cell}</td>")).collect();
    format!(
        "<p>{FIRST}</p><h2>仕組み</h2><p>{MIDDLE}</p><p>{ENGLISH}</p><p>{MEANT}</p>\
         <pre><code>{}</code></pre><div class=\"scroller\"><table><tr>{cells}</tr></table></div>\
         {steps}<figure>{FIGURE}</figure><p>{LAST}</p>",
        CODE.replace('&', "&amp;")
    )
}

/// A page around `main`.
pub fn page(title: &str, main: &str) -> String {
    format!(
        r#"<!doctype html><html lang="ja"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>{title}</title><link rel="icon" href="data:,">
<style>
body {{ margin: 0; font: 17px/1.8 sans-serif; color: #222; background: #fff }}
main {{ max-width: 680px; margin: auto; padding: 16px }}
h1 {{ line-height: 1.1 }} img {{ max-width: 100%; height: auto }}
pre, .scroller {{ overflow-x: auto; background: #f3f3f0 }}
</style></head><body><nav><a href="/">夜の編集部</a></nav><main>{main}</main></body></html>"#
    )
}

pub fn sound() -> String {
    let article = format!("<article>{COVER}<h1>{TITLE}</h1>{}</article>", body());
    page(&format!("{TITLE} | 夜の編集部"), &article)
}

/// The sound page with one thing changed.
pub fn replacing(old: &str, new: &str) -> String {
    replace(&sound(), old, new)
}

pub fn replace(html: &str, old: &str, new: &str) -> String {
    assert!(html.contains(old), "{old}");
    html.replacen(old, new, 1)
}

/// The sound page with more CSS, and more HTML at its end.
pub fn adding(css: &str, html: &str) -> String {
    replacing("</body>", &format!("<style>{css}</style>{html}</body>"))
}

pub fn expected(url: Url) -> Expected {
    let opening = [FIRST, "仕組み", MIDDLE, ENGLISH, MEANT, CODE].map(String::from);
    let passages: Vec<_> =
        opening.into_iter().chain(cells()).chain(steps()).chain([LAST.into()]).collect();
    Expected {
        literal: passages.join("\n"),
        passages,
        pictures: 1,
        ..Expected::new(url, Site::article(), TITLE)
    }
}

/// The pictures that the pages refer to. The JPEG is the cover, smaller and compressed again.
pub fn pictures() -> Router {
    let draw = |width: u32, height: u32, bands: u32, format| {
        let shade = |at: u32, of: u32| (at * 255 / of) as u8;
        let picture = RgbImage::from_fn(width, height, |x, y| {
            Rgb([shade(x, width), shade(y, height), (x * bands / width % 2 * 200) as u8])
        });
        let mut file = Cursor::new(Vec::new());
        picture.write_to(&mut file, format).unwrap();
        let file = file.into_inner();
        get(async move || file)
    };
    Router::new()
        .route("/cover.png", draw(640, 335, 3, ImageFormat::Png))
        .route("/copy.jpg", draw(480, 251, 3, ImageFormat::Jpeg))
        .route("/figure.png", draw(640, 360, 6, ImageFormat::Png))
        .route("/home.png", get(async || Html("<h1>Home</h1>")))
}

/// Serves each page at an address of its own.
pub fn serve(pages: impl IntoIterator<Item = String>) -> (Server, Vec<Expected>) {
    let mut router = pictures();
    let mut paths = Vec::new();
    for (index, html) in pages.into_iter().enumerate() {
        paths.push(format!("/posts/{index}/"));
        router = router.route(&paths[index], get(async move || Html(html)));
    }
    let host = Server::start(router);
    let at = |path| expected(format!("{}{path}", host.url()).parse().unwrap());
    let expected = paths.into_iter().map(at).collect();
    (host, expected)
}
