//! `henshubu login crowdworks`.

use std::fs;
use std::path::PathBuf;

use henshubu::services::http;
use reqwest::Method;
use serde_json::Value;
use walkdir::WalkDir;

use super::scene::{self, ANSWER, AUTO, QUESTION, patrol};
use crate::publishing::unseen_chrome;
use crate::support::{TestDesk, eventually};

/// The file in which a desk's Chrome notes its debugging port.
fn port_file(desk: &TestDesk) -> Option<PathBuf> {
    let files = WalkDir::new(desk.outside("home")).into_iter().flatten();
    files.map(|file| file.into_path()).find(|path| path.ends_with("browser/DevToolsActivePort"))
}

/// Closes the window of a desk's Chrome, as the owner would.
fn close_window(desk: &TestDesk) {
    let noted = fs::read_to_string(port_file(desk).unwrap()).unwrap();
    let call = |path: &str| {
        let url = format!("http://127.0.0.1:{}/json/{path}", noted.lines().next().unwrap());
        http::request(Method::GET, url.parse().unwrap()).unwrap().send().unwrap()
    };
    let targets: Vec<Value> = call("list").json().unwrap();
    let tabs = Vec::from_iter(targets.iter().filter(|target| target["type"] == "page"));
    assert_eq!(tabs.len(), 1, "the tabs of earlier visits are back: {tabs:?}");
    call(&format!("close/{}", tabs[0]["id"].as_str().unwrap()));
}

#[test]
fn the_login_cannot_be_pasted() {
    let refusal = TestDesk::new().henshubu(&["login", "crowdworks", "--stdin"]).exits(2);
    assert!(refusal.stderr.contains("Leave out --stdin"));
}

#[test]
#[ignore = "needs Chrome"]
fn a_login_by_hand_lasts_and_the_patrol_goes_on_at_once() {
    let (desk, outside) = scene::started(AUTO);
    desk.configure(&format!("{}\n{}", outside.settings(AUTO), unseen_chrome(&desk)));
    outside.site.world().logged_out = true;
    outside.hear(2, QUESTION);
    assert!(patrol(&desk).exits(1).stderr.contains("henshubu login crowdworks"));

    outside.site.world().owner_is_present = true;
    let login = desk.spawn(desk.command(&["login", "crowdworks"]));
    let calls = || outside.site.server.calls();
    assert!(eventually(|| calls().ends_with(&["POST /login".into(), "GET /messages".into()])));
    outside.site.world().owner_is_present = false;
    close_window(&desk);
    assert!(login.wait().success());

    // The next patrol was 15 minutes away. It and the sending each start Chrome afresh.
    desk.run().exits(0);
    assert_eq!(outside.site.posted(2), [ANSWER]);
}
