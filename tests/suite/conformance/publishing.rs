//! Real articles on the stand-ins, and an independent client on Substack's.

use std::process::Command;

use crate::publishing::scene::{BOTH, scene};
use crate::standins::substack::{SID, SubstackStandin};
use crate::support::corpus::{self, Article};
use crate::support::{TestDesk, finish, samples, tools};

/// Submits articles to all three targets. Each must end `done` with three addresses, or be a draft.
fn publish(articles: &[Article], with: fn(TestDesk) -> TestDesk) -> usize {
    let (desk, sites) = scene();
    let desk = with(desk);
    desk.configure(&sites.settings(false));
    let mut submit = desk.command(&["submit"]);
    submit.args(articles.iter().map(Article::file));
    finish(submit).exits(0);
    desk.henshubu(&["run", "--max-wait", "5s"]);

    let mut statuses = desk.statuses();
    assert_eq!(statuses.len(), articles.len());
    statuses.retain(|status| status["state"] != "held");
    let is_done = |it: &&serde_json::Value| {
        it["state"] == "done" && it["urls"].as_object().unwrap().len() == 3
    };
    let unfinished: Vec<_> = statuses.iter().filter(|status| !is_done(status)).collect();
    assert!(unfinished.is_empty(), "{}", serde_json::to_string_pretty(&unfinished).unwrap());
    assert_eq!(
        BOTH.map(|target| (sites.made(target), sites.live(target).len())),
        [(statuses.len(), statuses.len()); 2]
    );
    assert_eq!(sites.substack.site().emails, 0);
    sites.assert_no_offence();
    println!("{} of {} articles are on all three targets", statuses.len(), articles.len());
    statuses.len()
}

#[test]
#[ignore = "conformance"]
fn the_stand_ins_accept_every_corpus_article() {
    let articles = corpus::articles();
    assert!(publish(&articles, |desk| desk) > articles.len() * 9 / 10);
}

#[test]
#[ignore = "conformance"]
fn ten_varied_articles_are_readable_on_all_three_targets_in_chrome() {
    let (mut articles, mut chosen) = (corpus::articles(), Vec::new());
    articles.retain(|article| {
        henshubu::document::parse(&article.text()).unwrap().front.private.is_none()
    });
    let marks = [
        "```mermaid",
        ":::details",
        "@[",
        "$$",
        "[^",
        ":::message",
        "\nhttps://",
        "![",
        "|--",
        ". The ",
    ];
    for mark in marks {
        let index = articles.iter().rposition(|article| article.text().contains(mark));
        chosen.push(articles.remove(index.unwrap_or_else(|| panic!("no article has {mark}"))));
    }
    assert_eq!(publish(&chosen, TestDesk::with_browser), 10);
}

/// Its sign-in and its publication's address are hard-coded to the real site, so both are replaced.
const FLOW: &str = r#"
import sys
from substack import Api
origin, sid, picture = sys.argv[1:]
Api.signin_for_pub = lambda self, publication: {}
Api.get_publication_url = staticmethod(lambda publication: origin)
api = Api(cookies_string="substack.sid=" + sid, base_url=origin + "/api/v1", timeout=30)
api.create_draft_from_markdown("独立した客", "本文です。\n\n![図](" + picture + ")", slug="peer",
                               tags=["試験"], prepublish=True, publish=True, send=False)
"#;

#[test]
#[ignore = "conformance"]
fn python_substack_completes_its_flow_against_the_stand_in() {
    let (standin, folder) = (SubstackStandin::start(), tempfile::tempdir().unwrap());
    standin.site().switches.send_flag_wins = true;
    std::fs::write(folder.path().join("a.png"), samples::png(64, 48, 1)).unwrap();
    let mut python = Command::new(tools::install("python-substack").join("bin/python"));
    python.current_dir(&folder).env_clear().env("PYTHONUTF8", "1");
    python.args(["-c", FLOW, &standin.server.url(), SID, "a.png"]);
    finish(python).exits(0);

    let site = standin.site();
    let [post] = &site.published()[..] else { panic!("{:#?}", standin.server.calls()) };
    assert_eq!((post.title.as_deref(), post.slug.as_deref()), (Some("独立した客"), Some("peer")));
    assert_eq!((site.tags_of(post), site.uploads, site.emails), (vec!["試験"], 1, 0));
    assert!(post.body.as_ref().unwrap().contains("_64x48."));
}
