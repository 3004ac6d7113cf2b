//! Real articles through a desk with no settings, to pages that real Chrome has read.

use crate::support::{TestDesk, corpus};

#[test]
#[ignore = "conformance"]
fn every_article_ends_done_or_held_as_a_draft() {
    let (desk, articles) = (TestDesk::new().with_browser(), corpus::articles());
    std::fs::remove_file(desk.path("henshubu.yaml")).unwrap();
    let files: Vec<_> =
        articles.iter().map(|article| article.file().display().to_string()).collect();
    let arguments: Vec<_> = ["submit", "--wait", "--json"]
        .into_iter()
        .chain(files.iter().map(String::as_str))
        .collect();
    let statuses = desk.henshubu(&arguments).json();

    let is_draft = regex::Regex::new(
        r"(?m)^(draft *[:=] *true|published: *false|private: *true|ignorePublish: *true)",
    )
    .unwrap();
    let mut stopped = Vec::new();
    for (article, status) in articles.iter().zip(statuses.as_array().unwrap()) {
        let text = article.text();
        let front_matter = text.split_inclusive("\n---").next().unwrap();
        let expected = if is_draft.is_match(front_matter) { "held" } else { "done" };
        if status["state"] != expected {
            assert!(
                !article.plain && status["state"] == "needs_review",
                "{} should be {expected}: {status:#}",
                article.path
            );
            stopped.push(status.to_string());
        }
    }
    assert!(
        stopped.len() * 50 <= articles.len(),
        "more than 2% were stopped:\n{}",
        stopped.join("\n")
    );
    desk.assert_audited();
}
