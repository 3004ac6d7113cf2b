//! The public page, with Substack's structure, its inserts, its paywall and its pop-up.

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{LOCATION, SET_COOKIE};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use html_escape::{encode_double_quoted_attribute as attribute, encode_text};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use super::{Post, SID, Shared, Site};

const SUBSCRIBE: &str = r#"<div class="subscription-widget-wrap"><p>Thanks for reading! Subscribe for free.</p></div><p class="button-wrapper"><a href="/">Share</a></p>"#;
const PAYWALL: &str =
    r#"<div class="paywall"><h2 class="paywall-title">This post is for subscribers</h2></div>"#;

pub fn routes() -> Router<Shared> {
    let sign_in = [(SET_COOKIE, format!("substack.sid={SID}; HttpOnly; Path=/"))];
    Router::new()
        .route("/", get(Html("<title>編集部</title><div class=\"intro-popup\">Subscribe</div>")))
        .route("/sign-in", get((sign_in, "ok")))
        .route("/p/{slug}", get(page))
}

async fn page(State(site): State<Shared>, Path(slug): Path<String>) -> Response {
    let site = site.lock();
    let is_it = |post: &&Post| post.is_published && post.slug.as_ref() == Some(&slug);
    let Some(post) = site.posts.iter().find(is_it) else {
        return (StatusCode::FOUND, [(LOCATION, "/")]).into_response();
    };
    let (mut blocks, _) = body(&site, post);
    let is_open = post.audience == "everyone";
    if is_open {
        blocks.insert(blocks.len().min(2), SUBSCRIBE.into());
    } else {
        blocks.truncate(1);
    }
    let text =
        |text: &Option<String>| encode_text(text.as_deref().unwrap_or_default()).into_owned();
    let translated = site.switches.translates_pop_up;
    let slots = [
        ("{{modal}}", if translated { "購読" } else { "Subscribe modal" }.into()),
        ("{{close}}", if translated { "閉じる" } else { "close" }.into()),
        ("{{paywall}}", if is_open { "" } else { PAYWALL }.into()),
        ("{{cover}}", text(&post.cover_image)),
        ("{{title}}", text(&post.title)),
        ("{{subtitle}}", text(&post.subtitle)),
        ("{{body}}", blocks.concat()),
    ];
    let page = include_str!("page.html").to_owned();
    Html(slots.iter().fold(page, |page, (slot, with)| page.replace(slot, with))).into_response()
}

/// The live body's blocks as HTML, and what could not be shown.
pub fn body(site: &Site, post: &Post) -> (Vec<String>, Vec<String>) {
    let stored = post.body.as_deref().unwrap_or_default();
    let document: Value = serde_json::from_str(stored).unwrap_or_default();
    let Some(blocks) = document["content"].as_array() else {
        return (vec![encode_text(stored).into()], vec!["a body that is no document".into()]);
    };
    let mut faults = Vec::new();
    (blocks.iter().map(|block| node(site, block, &mut faults)).collect(), faults)
}

fn node(site: &Site, this: &Value, faults: &mut Vec<String>) -> String {
    let children = this["content"].as_array().into_iter().flatten();
    let inner: String = children.map(|child| node(site, child, faults)).collect();
    let (kind, attrs) = (this["type"].as_str().unwrap_or_default(), &this["attrs"]);
    let wrap = |tag: &str| format!("<{tag}>{inner}</{tag}>");
    let (number, src) = (&attrs["number"], attrs["src"].as_str().unwrap_or_default());
    let formula = attribute(attrs["persistentExpression"].as_str().unwrap_or_default());
    match kind {
        "text" if this["text"] != "" => text(this, faults),
        "paragraph" => wrap("p"),
        "heading" => wrap(&format!("h{}", attrs["level"])),
        "bullet_list" => wrap("ul"),
        "ordered_list" => format!("<ol start=\"{}\">{inner}</ol>", attrs["start"]),
        "list_item" => wrap("li"),
        "blockquote" => wrap("blockquote"),
        "caption" => wrap("figcaption"),
        "hard_break" => "<br>".into(),
        "horizontal_rule" => "<div><hr></div>".into(),
        "highlighted_code_block" | "code_block" => format!("<pre><code>{inner}</code></pre>"),
        "captionedImage" if attrs.get("src").is_none() => {
            format!(r#"<div class="captioned-image-container"><figure>{inner}</figure></div>"#)
        }
        "image2" if src.starts_with(&site.storage) => {
            let upload = utf8_percent_encode(src, NON_ALPHANUMERIC);
            let src = format!("{}/image/fetch/w_1456,c_limit,f_auto/{upload}", site.storage);
            let size = format!("width=\"{}\" height=\"{}\"", attrs["width"], attrs["height"]);
            format!(
                r#"<a class="image-link image2" href="{src}"><picture><img src="{src}" {size} loading="lazy"></picture></a>"#
            )
        }
        "footnoteAnchor" => {
            format!(r##"<a class="footnote-anchor" href="#footnote-{number}">{number}</a>"##)
        }
        "footnote" => format!(
            r#"<div class="footnote"><a id="footnote-{number}" class="footnote-number">{number}</a><div class="footnote-content">{inner}</div></div>"#
        ),
        "latex_block" => format!(r#"<div class="latex-rendered" data-tex="{formula}"></div>"#),
        "latex" => format!(r#"<span class="latex-rendered" data-tex="{formula}"></span>"#),
        "youtube2" => r#"<div class="youtube-wrap"><iframe></iframe></div>"#.into(),
        _ => {
            faults.push(format!("a `{kind}` node that cannot be shown"));
            String::new()
        }
    }
}

fn text(node: &Value, faults: &mut Vec<String>) -> String {
    let mut html = encode_text(node["text"].as_str().unwrap_or_default()).into_owned();
    for mark in node["marks"].as_array().into_iter().flatten() {
        let tag = match mark["type"].as_str().unwrap_or_default() {
            "link" => {
                let href = attribute(mark["attrs"]["href"].as_str().unwrap_or_default());
                html = format!(r#"<a href="{href}" rel="nofollow ugc noopener">{html}</a>"#);
                continue;
            }
            tag @ ("strong" | "em" | "code") => tag,
            "strikethrough" => "s",
            "superscript" => "sup",
            "subscript" => "sub",
            other => {
                faults.push(format!("a `{other}` mark that cannot be shown"));
                continue;
            }
        };
        html = format!("<{tag}>{html}</{tag}>");
    }
    html
}
