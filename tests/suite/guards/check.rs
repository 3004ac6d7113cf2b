//! `henshubu check`, and its agreement with the desk.

use std::fs;

use axum::Router;
use serde_json::json;

use super::faults;
use crate::standins::server::Server;
use crate::support::samples::png;
use crate::support::{Outcome, TestDesk};

fn check(desk: &TestDesk, manifest: &str, text: &str) -> Outcome {
    desk.folder(
        "draft",
        &[("manifest.yaml", manifest.as_bytes()), ("article.md", text.as_bytes())],
    );
    desk.henshubu(&["check", "../draft", "--json"])
}

#[test]
fn a_sound_file_is_described_with_what_each_target_changes() {
    let desk = TestDesk::new();
    let text =
        "# 題\n\n## 朝\n\n![](/images/a.png)\n\n## 夜\n\n| 品 | 値 |\n|---|---|\n| 茶 | 3 |\n";
    desk.folder("site", &[("posts/a.md", text.as_bytes()), ("images/a.png", &png(8, 8, 1))]);

    let report = desk.henshubu(&["check", "../site/posts/a.md", "--json"]).exits(0).json();
    assert_eq!((&report["title"], &report["characters"]), (&json!("題"), &json!(6)));
    assert_eq!(report["chapters"], json!(["朝", "夜"]));
    assert_eq!(report["changes"]["blog"], json!([]));
    for target in ["note", "substack"] {
        assert_eq!(report["changes"][target][0]["line"], 9, "{report:#}");
    }
    let said = desk.henshubu(&["check", "../site/posts/a.md"]).exits(0).stdout;
    assert!(said.contains("2. 夜") && said.ends_with("It is ready.\n"), "{said}");
}

#[test]
fn every_fault_is_listed_at_its_place_and_no_secret_is_repeated() {
    let secret = &faults::credentials(3)[5];
    let text = format!("以下が記事です。\n\n![](a.png)\n\n![](b.png)\n\n## {}\n", secret.text);
    let outcome = check(&TestDesk::new(), "title: 題\nslug: 日本語\n", &text).exits(1);

    let report = outcome.json();
    let places = |list: &str| {
        let place =
            |it: &serde_json::Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
        report[list].as_array().unwrap().iter().map(place).collect::<Vec<_>>().join(" ")
    };
    let expected = "../draft/manifest.yaml:2 ../draft/article.md:3 ../draft/article.md:5";
    assert_eq!(places("problems"), expected);
    assert_eq!(places("findings"), "../draft/article.md:7 ../draft/article.md:1");
    assert!(!outcome.stdout.contains(&secret.secret));
}

#[test]
fn the_desk_does_what_check_foretold() {
    let desk = TestDesk::with_settings("guards: {deny_hosts: denied.example}");
    let cases = [
        ("failed", "problems", 1, "title: 一\ntagets: [blog]", "朝。"),
        ("failed", "problems", 1, "title: 二\ntargets: [note]", "昼。"),
        ("needs_review", "findings", 1, "title: 三", "[夕](https://denied.example/)"),
        ("held", "held", 0, "title: 四", "---\ndraft: true\n---\n夜。"),
    ];
    for (index, (.., manifest, text)) in cases.iter().enumerate() {
        desk.drop_article(&format!("case-{index}"), manifest, text);
    }
    desk.run();
    for (index, (state, list, code, manifest, text)) in cases.into_iter().enumerate() {
        let report = check(&desk, manifest, text).exits(code).json();
        desk.expect(&format!("case-{index}"), state, report[list][0]["what"].as_str().unwrap());
    }
    assert_eq!(
        check(&desk, "title: 五\nstate: draft", "朝。").exits(0).json()["held"][0]["line"],
        2
    );
}

#[test]
fn it_needs_no_desk_and_writes_and_fetches_nothing() {
    let (desk, server) = (TestDesk::new(), Server::start(Router::new()));
    fs::remove_file(desk.path("henshubu.yaml")).unwrap();
    fs::remove_dir(desk.path("inbox")).unwrap();

    let text = format!("朝。\n\n![]({}/a.png)\n", server.url());
    let report = check(&desk, "title: 題\ntargets: [note]\n", &text).exits(0).json();
    assert_eq!(report["remarks"][0]["line"], 3);
    assert_eq!(report["changes"].as_object().unwrap().keys().collect::<Vec<_>>(), ["note"]);
    assert_eq!((server.calls().len(), fs::read_dir(desk.root()).unwrap().count()), (0, 0));
}

#[test]
fn a_comment_in_a_title_or_description_is_stopped() {
    let desk = TestDesk::new();
    for keys in ["title: 題です %%内緒%%", "title: 題\ndescription: 説明 <!-- 内緒 -->"] {
        desk.write("a.md", format!("---\n{keys}\n---\n朝の道を歩いた。\n"));
        let said = desk.henshubu(&["check", "a.md"]).exits(1).stdout;
        assert!(said.contains("would be published"), "{said}");
    }
}

#[test]
fn a_link_after_a_break_in_raw_html_is_found_once_and_within_the_file() {
    let desk = TestDesk::with_settings("guards: {deny_hosts: [denied.example]}");
    desk.write("a.md", "# 題\n一<br>二\n三 https://denied.example/\n");
    let said = desk.henshubu(&["check", "a.md"]).exits(1).stdout;
    assert!(said.contains("a.md:3: it links") && !said.contains("a.md:4"), "{said}");
}
