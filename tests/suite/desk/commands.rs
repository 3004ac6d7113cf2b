//! The wiring and wording of the everyday commands.

use std::fs;

use serde_json::json;

use super::{MANIFEST, TEXT, drop_with_cover, page, published};
use crate::support::TestDesk;
use crate::support::samples::png;

fn example(name: &str) -> String {
    format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[test]
#[ignore = "needs Chrome"]
fn the_examples_become_pages_that_chrome_has_read() {
    let desk = TestDesk::new().with_browser();
    let said = desk
        .henshubu(&["submit", "--wait", &example("one-mac-desk"), &example("hello")])
        .exits(0)
        .stdout;
    assert!(said.contains("/posts/one-mac-desk/") && said.contains("/posts/hello/"), "{said}");
    for (shot, width) in [("desktop", 1280), ("mobile", 390)] {
        let bytes =
            fs::read(desk.path(&format!("packages/one-mac-desk/checks/blog-{shot}.jpg"))).unwrap();
        assert_eq!(henshubu::picture::inspect(&bytes).unwrap().width % width, 0);
    }
    assert_eq!(
        desk.henshubu(&["verify", "hello", "--json"]).exits(0).json(),
        json!({"readable": true, "defects": []})
    );
    desk.assert_audited();
}

#[test]
fn no_browser_means_no_done() {
    let desk = TestDesk::with_settings("chrome: /nowhere/chromium").with_browser();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "/nowhere/chromium");
}

#[test]
fn submit_gathers_a_lone_files_pictures_from_the_folders_above() {
    let desk = TestDesk::new();
    let text =
        "---\ntitle: 図のある話\n---\n本文。\n\n![](/images/a.png)\n\n次に。\n\n![](b.png)\n";
    let files = [
        ("articles/story.md", text.as_bytes()),
        ("articles/other.md", b"other"),
        ("articles/b.png", &png(20, 20, 2)),
        ("images/a.png", &png(20, 20, 1)),
    ];
    let file = desk.folder("writing", &files).join("articles/story.md");
    let statuses =
        desk.henshubu(&["submit", "--wait", "--json", file.to_str().unwrap()]).exits(0).json();

    assert_eq!((&statuses[0]["id"], &statuses[0]["state"]), (&json!("story"), &json!("done")));
    assert!(page(&desk, "story").contains("次に"));
    assert!(
        desk.path("packages/story/images/a.png").exists()
            && !desk.path("packages/story/other.md").exists()
    );
    assert_eq!(
        desk.henshubu(&["submit", "--wait", "--json", file.to_str().unwrap()]).exits(0).json(),
        statuses
    );
}

#[test]
fn submit_drops_nothing_that_would_only_fail() {
    let desk = TestDesk::new();
    desk.write("reply/manifest.yaml", "title: a\nkind: reply\n");
    desk.write("reply/article.md", "text\n");
    assert!(desk.henshubu(&["submit", "reply"]).exits(1).stdout.contains("only be an article"));
    let file =
        desk.folder("writing", &[("story.md", b"# Story\n\n![](gone.png)\n")]).join("story.md");
    assert!(
        desk.henshubu(&["submit", file.to_str().unwrap()])
            .exits(1)
            .stdout
            .contains("story.md:3: the picture `gone.png`")
    );
    assert_eq!(fs::read_dir(desk.path("inbox")).unwrap().count(), 0);
    desk.henshubu(&["submit", "nothing.md"]).exits(2);
}

#[test]
fn status_filters_and_shows_one_articles_outline() {
    let desk = published();
    desk.drop_article(
        "draft",
        "title: 下書き\nauthor: hermes-2\nstate: held\n",
        "## 一\n\nあいう\n\n## 二\n\nえお\n",
    );
    desk.run().exits(0);
    let ids = |filter: &[&str]| {
        let listed = desk.henshubu(&[&["status", "--json"], filter].concat()).exits(0).json();
        listed.as_array().unwrap().iter().map(|status| status["id"].to_string()).collect::<String>()
    };
    assert_eq!(ids(&["--state", "done"]), "\"walk\"");
    assert_eq!(ids(&["--author", "Hermes-2"]), "\"draft\"");
    assert!(
        desk.henshubu(&["status", "draft"])
            .exits(0)
            .stdout
            .contains("7 characters, 2 chapters\n   1. 一\n   2. 二")
    );
    assert!(desk.henshubu(&["log", "wlak"]).exits(2).stderr.contains("Did you mean `walk`?"));
    assert!(desk.henshubu(&["log", "packages/walk/"]).exits(0).stdout.contains("→ done"));
}

#[test]
fn status_is_the_same_without_its_cache() {
    let desk = published();
    let cached = desk.statuses();
    desk.write(".henshubu/cache/index.jsonl", "{\"format\":1}\n{\"id\": \"wa");
    assert_eq!(desk.statuses(), cached);
    fs::remove_dir_all(desk.path(".henshubu/cache")).unwrap();
    assert_eq!(desk.statuses(), cached);
}

#[test]
fn completions_name_the_commands() {
    assert!(TestDesk::new().henshubu(&["completions", "zsh"]).exits(0).stdout.contains("withdraw"));
}

#[test]
fn submitting_a_folders_text_takes_its_manifest_along() {
    let desk = TestDesk::new();
    for (name, text) in [("walk", "article.md"), ("beans", "index.md")] {
        desk.write(&format!("{name}/manifest.yaml"), format!("title: {name}\nstate: held\n"));
        desk.write(&format!("{name}/{text}"), "まだ出さない。\n");
        desk.henshubu(&["submit", "--wait", &format!("{name}/{text}")]);
        desk.expect(name, "held", "its drop asked");
    }
}

#[test]
fn a_manifest_beside_a_submitted_file_is_never_passed_over() {
    let desk = TestDesk::new();
    desk.write("walk/manifest.yaml", "title: 散歩\nstate: held\n");
    desk.write("walk/article.md", "まだ出さない。\n");
    desk.write("walk/second.md", "# 散歩\n\nこれも出さない。\n");
    assert!(desk.henshubu(&["submit", "walk/second.md"]).exits(1).stderr.contains("manifest.yaml"));

    std::os::unix::fs::symlink("walk/article.md", desk.path("link.md")).unwrap();
    desk.henshubu(&["submit", "--wait", "link.md"]);
    desk.expect("walk", "held", "its drop asked");
}

#[test]
fn submit_refuses_a_folder_that_is_still_being_synced() {
    let desk = TestDesk::new();
    desk.write("walk/article.md", "# 散歩\n\nまだ出さない。\n");
    desk.write("walk/.manifest.yaml.icloud", "");
    assert!(desk.henshubu(&["submit", "walk"]).exits(1).stderr.contains(".manifest.yaml.icloud"));
    assert!(desk.statuses().is_empty());
}
