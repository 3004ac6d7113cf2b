//! A desk that runs unattended: set-up, notifications, the board and the agents' interface.

mod alerts;
mod board;
mod browser;
mod doctor;
mod mcp;
mod replies;
mod secrets;
mod setup;

use henshubu::services::http;
use reqwest::Method;
use reqwest::blocking::RequestBuilder;

use crate::standins::webhook::Webhooks;
use crate::support::{TestDesk, samples};

/// Drops an article that resembles no other, with more keys for its manifest.
fn drop_numbered(desk: &TestDesk, name: &str, seed: u64, keys: &str) {
    let manifest = format!("title: 記事{seed}\ncover: cover.png\n{keys}\n");
    let (text, cover) = (samples::prose(seed, 200), &*samples::COVER);
    let files = [
        ("manifest.yaml", manifest.as_bytes()),
        ("article.md", text.as_bytes()),
        ("cover.png", cover),
    ];
    desk.drop_files(name, &files);
}

/// Gives a desk all three kinds of webhook.
fn hook_up(desk: &mut TestDesk) -> Webhooks {
    let hooks = Webhooks::start();
    desk.set_env("HENSHUBU_DISCORD_WEBHOOK", hooks.address("discord"));
    desk.set_env("HENSHUBU_SLACK_WEBHOOK", hooks.address("slack"));
    desk.set_env("HENSHUBU_WEBHOOK", hooks.address("json"));
    hooks
}

fn request(method: Method, url: &str) -> RequestBuilder {
    http::request(method, url.parse().unwrap()).unwrap()
}

fn get(url: &str) -> RequestBuilder {
    request(Method::GET, url)
}

fn status_of(request: RequestBuilder) -> u16 {
    request.send().unwrap().status().as_u16()
}

#[track_caller]
fn text_of(request: RequestBuilder) -> String {
    let response = request.send().unwrap();
    let (status, text) = (response.status(), response.text().unwrap());
    assert!(status.is_success(), "{status}: {text}");
    text
}
