//! The public page, with note's nesting and its rewriting of math, ruby, pictures and cards.

use std::sync::LazyLock;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use regex::Regex;

use super::{ACCOUNT, Note, SESSION, Shared, Status};

pub fn routes() -> Router<Shared> {
    Router::new().route("/{account}/n/{key}", get(page)).route("/login", get(login).post(logged_in))
}

async fn page(
    State(site): State<Shared>,
    Path((account, key)): Path<(String, String)>,
) -> Response {
    let mut site = site.lock();
    let lagging = site.switches.page_lag > 0;
    site.switches.page_lag = site.switches.page_lag.saturating_sub(1);
    match site.notes.iter().find(|note| note.key == key && note.status == Status::Published) {
        Some(note) if account == ACCOUNT && !lagging => Html(render(note)).into_response(),
        _ => (StatusCode::NOT_FOUND, Html("<h1>お探しのページが見つかりません。</h1>"))
            .into_response(),
    }
}

/// A guest gets the cookie too. The form stands for the owner, and sends itself after a moment.
async fn login() -> Response {
    let form = "<form method=post></form><script>setTimeout(() => document.forms[0].submit(), 1500)</script>";
    ([(SET_COOKIE, "_note_session_v5=guest; HttpOnly; Path=/")], Html(form)).into_response()
}

async fn logged_in() -> Response {
    ([(SET_COOKIE, format!("_note_session_v5={SESSION}; HttpOnly; Path=/"))], "ok").into_response()
}

fn render(note: &Note) -> String {
    let cover = note.cover.as_ref().map(|url| {
        format!(r#"<figure class="o-noteEyecatch"><a href="{url}"><img class="o-noteEyecatch__image" src="{url}?width=1280" alt="見出し画像"></a></figure>"#)
    });
    let tags =
        note.tags.iter().map(|tag| format!(r#"<a href="/hashtag/{}">{tag}</a> "#, &tag[1..]));
    let slots = [
        ("{{key}}", note.key.clone()),
        ("{{id}}", note.id.to_string()),
        ("{{date}}", note.published_at.unwrap_or_default().strftime("%F").to_string()),
        ("{{cover}}", cover.unwrap_or_default()),
        ("{{tags}}", tags.collect()),
        ("{{title}}", html_escape::encode_text(&note.live.title).into()),
        ("{{body}}", rewrite(&note.live.body)),
    ];
    slots
        .iter()
        .fold(include_str!("page.html").into(), |page, (slot, with)| page.replace(slot, with))
}

fn rewrite(body: &str) -> String {
    static CODE_OR_PROSE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?s)(.*?)(<pre.*?</pre>|$)").unwrap());
    static RULES: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
        [
            (r"\$\$\{([^<]*?)\}\$\$", r#"<nwc-formula><template>$1</template></nwc-formula>"#),
            (r"[｜|]([^｜|《<]+)《([^》<]+)》", "<ruby>$1<rp>(</rp><rt>$2</rt><rp>)</rp></ruby>"),
            (
                r#"<img src="([^"]+)"[^>]*? (width="\d+" height="\d+")[^>]*>"#,
                r#"<a href="$1"><img src="$1?width=1200" alt="画像" loading="lazy" $2></a>"#,
            ),
            (
                r#"(<figure[^>]* data-src="([^"]+)"[^>]*>)"#,
                r#"$1<div class="external-article-widget"><a href="$2"><strong>リンク先の題名</strong><em>リンク先の**説明**</em></a></div>"#,
            ),
        ]
        .map(|(pattern, with)| (Regex::new(pattern).unwrap(), with))
    });
    let rewritten = CODE_OR_PROSE.replace_all(body, |parts: &regex::Captures<'_>| {
        let apply =
            |prose: String, (rule, with): &(Regex, &str)| rule.replace_all(&prose, *with).into();
        RULES.iter().fold(parts[1].to_owned(), apply) + &parts[2]
    });
    rewritten.into()
}
