//! Hosts that answer with something other than a page.

use std::net::TcpListener;

use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, Redirect};
use axum::routing::get;
use henshubu::readable::{self, Expected, Report};
use henshubu::stop::Stop;

use super::{chrome, cx, pages};
use crate::standins::server::Server;

/// Asks `check` about each sort of answer.
fn assert_outcomes(check: impl Fn(&[Expected]) -> Vec<Result<Report, Stop>>) {
    let moment = Html(pages::page("Just a moment...", "Checking your browser"));
    let marked = (StatusCode::FORBIDDEN, [("cf-mitigated", "challenge")], Html("<p>Wait"));
    let home = Html(pages::page("Home", "<article><h1>Home</h1></article>"));
    let for_strangers = async |headers: HeaderMap| {
        let page = if headers.contains_key("cookie") { String::new() } else { pages::sound() };
        ([("set-cookie", "seen=1; Path=/elsewhere")], Html(page))
    };
    let host = Server::start(
        pages::pictures()
            .route("/", get(async || home))
            .route("/post/", get(for_strangers))
            .route("/post", get(async || Redirect::permanent("/post/")))
            .route("/unknown", get(async || Redirect::to("/")))
            .route("/loop", get(async || Redirect::to("/loop")))
            .route("/lost", get(async || (StatusCode::NOT_FOUND, Html(pages::sound()))))
            .route("/down", get(async || (StatusCode::BAD_GATEWAY, "Bad gateway")))
            .route("/silent", get(async || StatusCode::SERVICE_UNAVAILABLE))
            .route("/moment", get(async || (StatusCode::SERVICE_UNAVAILABLE, moment)))
            .route("/marked", get(async move || marked)),
    );
    // A host that hangs up on every caller.
    let rude = TcpListener::bind("127.0.0.1:0").unwrap();
    let rude_url = format!("http://{}/", rude.local_addr().unwrap());
    std::thread::spawn(move || rude.incoming().for_each(drop));

    let at = |path| format!("{}{path}", host.url());
    let cases = [
        (at("/post#top"), "readable"),
        (at("/unknown"), "wrong_page (desktop): the address leads to /, which is not that of"),
        (at("/lost"), "wrong_page (desktop): the address answers with status 404"),
        (at("/empty"), "wrong_page (desktop): the address answers with status 404"),
        (at("/loop"), "later"),
        (at("/down"), "later"),
        (at("/silent"), "later"),
        (rude_url, "later"),
        (at("/moment"), "login"),
        (at("/marked"), "login"),
    ];
    let expected = cases.each_ref().map(|(url, _)| pages::expected(url.parse().unwrap()));
    for ((url, wanted), outcome) in cases.iter().zip(check(&expected)) {
        let word = match &outcome {
            Ok(report) => report.defects.first().map_or("readable".into(), ToString::to_string),
            Err(Stop::Later(_)) => "later".into(),
            Err(Stop::Login(_)) => "login".into(),
            Err(other) => other.to_string(),
        };
        assert!(word.starts_with(wanted), "{url}: {outcome:?}");
    }
}

#[test]
fn errors_outages_and_challenges_are_told_apart_over_http() {
    assert_outcomes(|pages| pages.iter().map(|page| readable::over_http(page, &cx())).collect());
}

#[test]
#[ignore = "needs Chrome"]
fn errors_outages_and_challenges_are_told_apart() {
    assert_outcomes(|pages| readable::check(&chrome(), pages, &cx()));
}

#[test]
#[ignore = "needs Chrome"]
fn a_page_that_forwards_the_reader_is_followed() {
    let forward = "<script>setTimeout(() => location.replace('/posts/1/'), 400)</script>";
    let (_host, pages) = pages::serve([pages::page("Moved", forward), pages::sound()]);
    let report = readable::check(&chrome(), &pages[..1], &cx()).remove(0).unwrap();
    assert_eq!(report.defects, []);
}
