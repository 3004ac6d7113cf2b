//! The board, over HTTP.

use std::time::Duration;

use reqwest::Method;
use reqwest::blocking::RequestBuilder;
use scraper::{Html, Selector};

use super::{drop_numbered, get, request, status_of, text_of};
use crate::standins::comfyui::Comfyui;
use crate::support::{Daemon, TestDesk, eventually};

const TOKEN: &str = "a-long-token-for-the-board";

/// A running desk on which the package `a` awaits approval, and its address.
fn awaiting_approval(desk: &TestDesk) -> (Daemon, String) {
    desk.configure("review: [newcomer]");
    drop_numbered(desk, "a", 1, "author: newcomer");
    let daemon = desk.watch();
    desk.await_state("a", "needs_review");
    let url = daemon.url();
    (daemon, url)
}

fn attributes(page: &str, selector: &str, name: &str) -> Vec<String> {
    let (page, selector) = (Html::parse_document(page), Selector::parse(selector).unwrap());
    page.select(&selector).filter_map(|it| it.attr(name).map(str::to_owned)).collect()
}

fn press(url: &str, command: &str, rev: &str) -> RequestBuilder {
    request(Method::POST, &format!("{url}/board/packages/a/steer"))
        .form(&[("command", command), ("rev", rev)])
}

fn rev_on(url: &str) -> String {
    attributes(&text_of(get(url)), "[name=rev]", "value").remove(0)
}

#[test]
fn a_package_is_approved_seen_and_withdrawn() {
    let desk = TestDesk::new();
    let (_daemon, url) = awaiting_approval(&desk);
    let page = format!("{url}/board/packages/a/");
    let first = text_of(get(&format!("{url}/board/")));
    assert_eq!(attributes(&first, "#attention h3 a", "href"), ["/board/packages/a/"]);
    assert!(first.contains("Needs you") && text_of(get(&page)).contains("not released yet"));
    let japanese = get(&page).header("accept-language", "fr,ja;q=0.9,en;q=0.8");
    assert!(text_of(japanese).contains("承認する"));

    let (rev, pulse) = (rev_on(&page), text_of(get(&format!("{url}/board/pulse"))));
    assert_eq!(status_of(press(&url, "approved", &rev).header("origin", &url)), 303);
    desk.await_state("a", "done");
    assert_ne!(text_of(get(&format!("{url}/board/pulse"))), pulse);
    let done = text_of(get(&page));
    let embedded = attributes(&done, "iframe[sandbox], img, script", "src");
    assert_eq!(embedded.iter().filter(|source| source.contains("copies")).count(), 3);
    embedded.iter().for_each(|source| drop(text_of(get(&format!("{url}{source}")))));

    assert_eq!(status_of(press(&url, "withdrawn", &rev).header("origin", &url)), 409);
    let rev = rev_on(&format!("{page}withdraw"));
    assert_eq!(desk.state("a"), "done");
    assert_eq!(status_of(press(&url, "withdrawn", &rev).header("origin", &url)), 303);
    assert!(eventually(|| desk.posts().is_empty()));
}

#[test]
fn other_sites_can_neither_read_nor_steer() {
    let desk = TestDesk::new();
    let (_daemon, url) = awaiting_approval(&desk);
    let page = format!("{url}/board/packages/a/");
    let approve = || press(&url, "approved", &rev_on(&page));
    for refused in [
        approve(),
        approve().header("origin", "null"),
        approve().header("origin", "http://127.0.0.1:1"),
        approve().header("origin", &url).header("sec-fetch-site", "same-site"),
        approve().header("origin", "http://other.example").header("host", "other.example"),
        get(&page).header("host", "other.example"),
        get(&format!("{url}/posts/a/")).header("host", "other.example"),
    ] {
        assert_eq!(status_of(refused), 403);
    }
    assert_eq!(status_of(get(&format!("{page}steer?command=approved"))), 405);
    assert_eq!(status_of(press(&url, "done", &rev_on(&page)).header("origin", &url)), 422);
    assert_eq!(desk.state("a"), "needs_review");

    for path in ["a/pictures/cover.png", "a/pictures/generated/..%2Fcover.png", "..%2Finbox/"] {
        assert_eq!(status_of(get(&format!("{url}/board/packages/{path}"))), 404, "{path}");
    }
    let blog = get(&format!("{url}/posts/a/")).send().unwrap();
    assert!(
        blog.headers()["content-security-policy"].to_str().unwrap().contains("script-src 'none'")
    );
}

#[test]
fn a_token_is_needed_beyond_loopback_and_once_set_guards_the_board() {
    let mut desk = TestDesk::with_settings("listen: 0.0.0.0:0");
    assert!(desk.henshubu(&["watch"]).exits(2).stderr.contains("HENSHUBU_BOARD_TOKEN"));
    desk.set_env("HENSHUBU_BOARD_TOKEN", "short");
    assert!(desk.henshubu(&["watch"]).exits(2).stderr.contains("fewer than 16"));

    desk.set_env("HENSHUBU_BOARD_TOKEN", TOKEN);
    let (_daemon, url) = awaiting_approval(&desk);
    let board = || get(&format!("{url}/board/"));
    assert_eq!(status_of(board()), 401);
    assert_eq!(status_of(board().bearer_auth(&TOKEN[1..])), 401);
    assert_eq!(status_of(board().bearer_auth(TOKEN)), 200);
    assert_eq!(
        status_of(board().basic_auth("me", Some(TOKEN)).header("host", "desk.example")),
        200
    );

    desk.henshubu(&["approve", "a"]);
    desk.await_state("a", "done");
}

#[test]
fn long_lists_come_in_pages_and_authors_words_stay_words() {
    let desk = TestDesk::new();
    (0..50).for_each(|number| desk.write(&format!("inbox/half-{number}/article.md"), "書きかけ"));
    let name = "下書き #1 100%";
    desk.drop_article(name, "title: <b id=x>太字</b>\nstate: held", "<b id=x>本文</b>");
    let daemon = desk.watch();
    let url = daemon.url();
    let page = |query: &str| text_of(get(&format!("{url}/board/{query}")));
    let cards = |query| attributes(&page(query), "#moving .card", "class").len();
    assert!(eventually(|| page("?q=held").contains("太字")));

    assert_eq!(
        ["", "?group=moving", "?group=moving&page=1", "?q=ＨＡＬＦ-49"].map(cards),
        [12, 48, 2, 1]
    );
    let link = attributes(&page(""), "#held h3 a", "href").remove(0);
    for page in [page("?q=%22%3E%3Cb+id=x%3E"), page(""), text_of(get(&format!("{url}{link}")))] {
        assert_eq!(attributes(&page, "#x", "id"), [""; 0]);
    }
}

#[test]
fn a_picture_is_shown_with_its_prompt_and_seed_and_a_broken_package_with_its_problem() {
    let comfyui = Comfyui::start(Duration::ZERO);
    let desk = TestDesk::with_settings(&format!("review: [newcomer]\n{}", comfyui.settings()));
    let keys = "title: 朝\nauthor: newcomer\ncover: {prompt: a quiet harbour, seed: 20270102}";
    desk.drop_article("a", keys, "朝の道を歩いた。");
    let daemon = desk.watch();
    desk.await_state("a", "needs_review");
    let page = || text_of(get(&format!("{}/board/packages/a/", daemon.url())));
    assert!(page().contains("a quiet harbour") && page().contains("<code>20270102</code>"));
    let source = attributes(&page(), "#pictures img", "src").remove(0);
    assert_eq!(status_of(get(&format!("{}{source}", daemon.url()))), 200);

    desk.write("packages/a/progress.json", "{");
    assert!(page().contains("it is damaged") && !page().contains("<button"));
}
