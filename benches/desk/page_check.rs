//! Three addresses at two widths, from launching Chrome to its end, beside playwright-core;
//! and the title card.

#[path = "../../tests/suite/page_check/pages.rs"]
#[expect(dead_code, reason = "only the sound page is timed")]
mod pages;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::desk::templates::Templates;
use henshubu::picture::card::{self, Card};
use henshubu::readable::{self, Expected};
use henshubu::services::browser::{self, Browser, Options};
use serde_json::json;

use crate::measure::{judge, median, report, time};
use crate::support::tools;

const RUNS: usize = 7;

pub fn run() {
    title_card();

    // Three hosts, as the blog, note and Substack are.
    let (_hosts, pages): (Vec<_>, Vec<_>) = (0..3).map(|_| pages::serve([pages::sound()])).unzip();
    let pages = pages.concat();

    let one = median(RUNS, || desk(&pages[..1]));
    report("one URL at two widths, with the launch", format_args!("{one:.2?}"));
    let ours = median(RUNS, || desk(&pages));
    for (peer, reuse_tabs) in [("a tab for each view", false), ("a tab for each width", true)] {
        let theirs = median(RUNS, || playwright(&pages, reuse_tabs));
        judge(
            &format!("three URLs, beside playwright-core with {peer}"),
            format_args!("{ours:.2?} against {theirs:.2?}"),
            "no slower",
            ours <= theirs,
        );
    }
}

fn title_card() {
    let template = Templates::default().text(card::TEMPLATE).unwrap();
    let card =
        Card { title: pages::TITLE, genre: Some("editorial"), byline: Some("夜の編集部") };
    let draw = || time(|| drop(card::draw(&card, &template).unwrap()));
    report("the first title card, with finding the fonts", format_args!("{:.1?}", draw()));
    report("each title card after that", format_args!("{:.1?}", median(RUNS, draw)));
}

fn desk(pages: &[Expected]) -> Duration {
    let cx = Cx::standalone(Duration::from_mins(2));
    time(|| {
        let browser = Browser::launch(&Options::default(), &cx).unwrap();
        for report in readable::check(&browser, pages, &cx) {
            assert_eq!(report.unwrap().defects, []);
        }
    })
}

fn playwright(pages: &[Expected], reuse_tabs: bool) -> Duration {
    let job = json!({
        "program": browser::find(None).unwrap(),
        "script": readable::SCRIPT,
        "pages": Vec::from_iter(pages.iter().map(|it| json!({"url": it.url, "site": it.site}))),
        "reuseTabs": reuse_tabs,
    });
    let mut node = Command::new("node")
        .args(["--eval", include_str!("page_check.cjs")])
        .current_dir(tools::install("playwright-core"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    node.stdin.take().unwrap().write_all(job.to_string().as_bytes()).unwrap();
    let printed = String::from_utf8(node.wait_with_output().unwrap().stdout).unwrap();
    Duration::from_secs_f64(printed.trim().parse::<f64>().unwrap() / 1000.0)
}
