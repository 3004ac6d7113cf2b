//! The check as a user meets it: in the desk's own work, and as `henshubu verify`.

use serde_json::json;

use super::pages::{self, FIRST, LAST, MEANT, MIDDLE, TITLE, paragraph};
use crate::support::TestDesk;

fn text() -> String {
    format!("{FIRST}\n\n{MIDDLE}\n\n{LAST}\n")
}

#[test]
fn any_page_can_be_verified_against_a_markdown_file() {
    let desk = TestDesk::new();
    let source = format!("# {TITLE}\n\n{}\n{}", text(), MEANT.replace('*', "\\*"));
    let file = desk.folder("drafts", &[("a.md", source.as_bytes())]).join("a.md");
    let (_host, at) = pages::serve([pages::sound(), pages::replacing(&paragraph(LAST), "")]);
    let verify =
        |url: &str| desk.henshubu(&["verify", file.to_str().unwrap(), "--url", url, "--json"]);

    assert_eq!(
        verify(at[0].url.as_str()).exits(0).json(),
        json!({"readable": true, "defects": []})
    );
    let report = verify(at[1].url.as_str()).exits(1).json();
    assert_eq!(report["readable"], false);
    assert_eq!(report["defects"][0]["kind"], "truncated");
    verify("file:///a.html").exits(2);
}

#[test]
fn with_no_browser_nothing_is_done() {
    let desk = TestDesk::with_settings("chrome: /nowhere/chrome\n").with_browser();
    desk.drop_article("night", "title: 夜\n", &text());
    desk.run();
    desk.expect("night", "needs_review", "apt-get install chromium");
}

#[test]
#[ignore = "needs Chrome"]
fn a_broken_theme_waits_for_approval_and_verify_still_reports_it() {
    let desk = TestDesk::new().with_browser();
    let style = henshubu::desk::templates::Templates::default()
        .text("site/static/theme/style.css")
        .unwrap();
    desk.write("templates/site/static/theme/style.css", style + "article { min-width: 600px }");
    desk.drop_article("night", "title: 夜\n", &text());
    desk.run();
    desk.expect("night", "needs_review", "horizontal_scroll (mobile)");
    for viewport in ["desktop", "mobile"] {
        assert!(desk.path(&format!("packages/night/checks/blog-{viewport}.jpg")).is_file());
    }

    desk.steer("night", "approved");
    desk.run();
    assert_eq!(desk.state("night"), "done");
    let report = desk.henshubu(&["verify", "night", "--json"]).exits(1).json();
    assert_eq!(report["defects"][0]["target"], "blog");
    assert_eq!(desk.state("night"), "done");
}
