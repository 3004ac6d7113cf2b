//! One article through a running desk, timed by the desk's own history.

use std::time::Duration;

use henshubu::clock::between;
use henshubu::package::history;
use jiff::Timestamp;

use crate::measure::{judge, middle, report};
use crate::support::{TestDesk, eventually, samples};

/// When things happened to one article, from the moment that its sealed drop appeared.
pub struct Passage {
    pub first_step: Duration,
    pub served: Duration,
}

/// Drops a sealed article of this many characters, with a picture and no cover.
pub fn drop_article(desk: &TestDesk, number: u64, characters: usize) -> (String, Timestamp) {
    let (id, manifest) = (
        format!("new-{number}"),
        format!("title: 新しい記事 その{number}\ntags: [話題{}]\n", number % 7),
    );
    let text = format!("{}![](figure.png)\n", samples::prose(number, characters));
    let files = [
        ("manifest.yaml", manifest.as_bytes()),
        ("article.md", text.as_bytes()),
        ("figure.png", &samples::png(240, 160, number)),
    ];
    desk.drop_files(&id, &files);
    (id, Timestamp::now())
}

/// Waits for the history of the package `id` to say `words`, and returns when it happened.
pub fn await_event(desk: &TestDesk, id: &str, words: &str) -> Timestamp {
    let folder = desk.path("packages").join(id);
    let find = || {
        history::read(&folder).unwrap().into_iter().find(|event| event.to_string().contains(words))
    };
    assert!(eventually(|| find().is_some()), "{}", desk.status(id));
    find().unwrap().at
}

/// Takes one article as far as being served.
pub fn pass(desk: &TestDesk, number: u64, characters: usize) -> Passage {
    let (id, dropped) = drop_article(desk, number, characters);
    let since_drop = |words| between(dropped, await_event(desk, &id, words));
    Passage { served: since_drop("is being served"), first_step: since_drop("→ preparing") }
}

pub fn run() {
    let desk = TestDesk::new().with_browser();
    let daemon = desk.watch();
    daemon.url();
    let mut numbers = 0..;
    for (characters, runs) in [(6_000, 11), (60_000, 5), (600_000, 3)] {
        let (mut first_steps, mut own_times, mut checks) = (Vec::new(), Vec::new(), Vec::new());
        for number in numbers.by_ref().take(runs) {
            let Passage { first_step, served } = pass(&desk, number, characters);
            let id = format!("new-{number}");
            checks.push(between(
                await_event(&desk, &id, "is being served"),
                await_event(&desk, &id, "→ done"),
            ));
            first_steps.push(first_step);
            own_times.push(served);
            std::thread::sleep(Duration::from_secs(2));
        }
        let [first_step, own_time, check] = [first_steps, own_times, checks].map(middle);
        if characters == 6_000 {
            judge(
                "sealed drop to first step",
                format_args!("{first_step:.0?}"),
                "100 ms",
                first_step.as_millis() <= 100,
            );
            judge(
                "drop to served, 6000 characters",
                format_args!("{own_time:.0?}"),
                "150 ms",
                own_time.as_millis() <= 150,
            );
        } else {
            report(
                &format!("drop to served, {characters} characters"),
                format_args!("{own_time:.0?}"),
            );
        }
        report("  its page check, with Chrome's start", format_args!("{check:.2?}"));
    }
}
