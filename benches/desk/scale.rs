//! A desk of 10,000 published articles beside one of 100, and a burst of 1,000 drops beside 100.
//! The browser's lock is held throughout, so that these are the desk's own times.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use henshubu::clock::{Clock, between};
use henshubu::cx::Cx;
use henshubu::desk::Desk;
use henshubu::desk::lock::{Held, Lock};
use henshubu::hash::Digest;
use henshubu::ops::wiring;
use henshubu::package::identity::{Identity, Sketch};
use henshubu::package::manifest::{ManifestFile, Rev, Shown};
use henshubu::package::revision::Revision;
use henshubu::package::{self, Package};
use henshubu::record;
use henshubu::targets::{Post, blog};
use jiff::Timestamp;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::measure::{judge, median, report, time};
use crate::pipeline::{await_event, drop_article, pass};
use crate::standins::webhook::Webhooks;
use crate::support::{Daemon, TestDesk, samples};

pub fn run() {
    let webhooks = Webhooks::start();
    let [small, large] = [100, 10_000].map(|size| (size, filled(size))).map(|(size, desk)| {
        let desk = desk.with_env("HENSHUBU_WEBHOOK", webhooks.address("json"));
        commands(&desk, size);
        mcp(&desk, size);
        daemon(&desk, size)
    });
    let ratio = large.div_duration_f64(small);
    judge(
        "one more article at 10000, over the same at 100",
        format_args!("{ratio:.2}x"),
        "1.5x",
        ratio <= 1.5,
    );

    let [few, many] = [100, 1000].map(burst);
    let ratio = many.div_duration_f64(few);
    judge("a burst of 1000, over one of 100", format_args!("{ratio:.1}x"), "11x", ratio <= 11.0);
}

fn within(what: &str, took: Duration, milliseconds: u128) {
    judge(
        what,
        format_args!("{took:.0?}"),
        &format!("{milliseconds} ms"),
        took.as_millis() <= milliseconds,
    );
}

fn commands(desk: &TestDesk, size: usize) {
    let took = |arguments: &[&str]| median(5, || time(|| drop(desk.henshubu(arguments).exits(0))));
    within(&format!("status --json at {size}"), took(&["status", "--json"]), 300);
    for arguments in [
        &["status", "old-50"][..],
        &["log", "old-50"],
        &["hold", "old-50"],
        &["retry", "--all"],
        &["check", "packages/old-50"],
        &["run"],
    ] {
        report(
            &format!("{} at {size}", arguments.join(" ")),
            format_args!("{:.0?}", took(arguments)),
        );
    }
}

fn mcp(desk: &TestDesk, size: usize) {
    let mut server = desk
        .command(&["mcp"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut requests, mut replies) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let mut numbers = 0..;
    let mut ask = |method: &str, params: &Value| {
        writeln!(
            requests,
            "{}",
            json!({"jsonrpc": "2.0", "id": numbers.next(), "method": method, "params": params})
        )
        .unwrap();
        let reply: Value = serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap();
        assert!(reply["result"].is_object() && reply["result"]["isError"] != true, "{reply}");
        if method == "initialize" {
            writeln!(
                requests,
                "{}",
                json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
            )
            .unwrap();
        }
    };
    ask(
        "initialize",
        &json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}}),
    );
    let article = json!({"markdown": samples::prose(0, 6000), "manifest": {"title": "確認"}});
    for (what, tool, arguments) in [
        ("status", "status", json!({})),
        ("status of one", "status", json!({"id": "old-40"})),
        ("wait", "wait", json!({"id": "old-40"})),
        ("check", "check", article),
    ] {
        let call = json!({"name": tool, "arguments": arguments});
        report(
            &format!("MCP {what} at {size}"),
            format_args!("{:.0?}", median(5, || time(|| ask("tools/call", &call)))),
        );
    }
    drop(requests);
    server.wait().unwrap();
}

/// Measures a running desk, and returns the time that one more article takes.
fn daemon(desk: &TestDesk, size: usize) -> Duration {
    let start = || {
        let daemon = desk.watch();
        daemon.url();
        daemon
    };
    let ready = || {
        let mut daemon = None;
        let took = time(|| daemon = Some(start()));
        daemon.map(Daemon::stop);
        took
    };
    within(&format!("watch ready at {size}"), median(3, ready), 300);

    let (daemon, _browser) = (start(), hold_browser(desk));
    thread::sleep(Duration::from_secs(8));
    let address = daemon.url();
    within(
        &format!("the board's first page at {size}"),
        median(5, || time(|| get(&address, "/board/"))),
        300,
    );
    idle(&daemon, size);
    within(&format!("an edit noticed at {size}"), notice_edit(desk, "old-60"), 1000);

    let mut numbers = 1..;
    let one_more = median(11, || {
        thread::sleep(Duration::from_secs(3));
        pass(desk, numbers.next().unwrap(), 6000).served
    });
    let files = desk.git("site", &["diff", "--name-only", "HEAD~", "HEAD"]).lines().count();
    report(
        &format!("one more article at {size}"),
        format_args!("{one_more:.0?}, {files} files in the commit"),
    );
    assert!(daemon.stop().success());

    desk.configure("file_events: false");
    let _daemon = start();
    // The worst moment is just after a scan, and after the look that the audit log takes at the start.
    thread::sleep(Duration::from_millis(9500));
    within(
        &format!("an edit noticed with no file events at {size}"),
        notice_edit(desk, "old-70"),
        10_000,
    );
    one_more
}

fn idle(daemon: &Daemon, size: usize) {
    const SPAN: Duration = Duration::from_secs(27);
    // Each thread's time on a core, in nanoseconds. Only Linux tells it this exactly.
    let used = || -> Option<u64> {
        let threads = fs::read_dir(format!("/proc/{}/task", daemon.id())).ok()?.flatten();
        Some(
            threads
                .filter_map(|thread| {
                    fs::read_to_string(thread.path().join("schedstat"))
                        .ok()?
                        .split(' ')
                        .next()?
                        .parse::<u64>()
                        .ok()
                })
                .sum(),
        )
    };
    // Threads that have served the board end after ten seconds, and would take their time with them.
    thread::sleep(Duration::from_secs(11));
    let Some(before) = used() else { return };
    thread::sleep(SPAN);
    let share = 100.0 * Duration::from_nanos(used().unwrap() - before).div_duration_f64(SPAN);
    let megabytes = daemon.megabytes();
    judge(
        &format!("watch idle at {size}"),
        format_args!("{share:.2}% of a core, {megabytes:.0} MB"),
        "1%, 50 MB",
        share < 1.0 && megabytes < 50.0,
    );
}

fn notice_edit(desk: &TestDesk, id: &str) -> Duration {
    let edited = Timestamp::now();
    desk.steer(id, "held");
    between(edited, await_event(desk, id, "state: held"))
}

fn burst(drops: u64) -> Duration {
    let desk = TestDesk::new();
    let _browser = hold_browser(&desk);
    let ids: Vec<_> = (0..drops).map(|number| drop_article(&desk, number, 6000).0).collect();
    let (began, daemon, mut peak) = (Timestamp::now(), desk.watch(), 0.0_f64);
    let mut ended = began;
    for (index, id) in ids.iter().enumerate() {
        ended = ended.max(await_event(&desk, id, "is being served"));
        if index % 10 == 0 {
            peak = peak.max(daemon.megabytes());
        }
    }
    let (took, pushes) =
        (between(began, ended), desk.git("site", &["rev-list", "--count", "HEAD"]));
    report(
        &format!("a burst of {drops} drops"),
        format_args!("{took:.1?}, {} commits, {peak:.0} MB at most", pushes.trim()),
    );
    took
}

fn hold_browser(desk: &TestDesk) -> Held {
    Lock::new(&Desk::open(&desk.root()).unwrap(), "browser").try_take("bench").unwrap().unwrap()
}

fn get(address: &str, path: &str) {
    let host = address.trim_start_matches("http://");
    let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
    write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
    stream.read_to_string(&mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
}

/// A desk with this many published articles. One goes the whole way; the others are made from its
/// package, each with its own text, and are put on the blog a hundred at a time.
fn filled(size: usize) -> TestDesk {
    let scratch = TestDesk::new().with_browser();
    let (model, _) = drop_article(&scratch, 0, 6000);
    scratch.henshubu(&["run"]).exits(0);
    let desk = Desk::open(&scratch.root()).unwrap();
    let local = wiring::local_blog(&desk, desk.settings().listen);
    for numbers in Vec::from_iter(1..size).chunks(100) {
        let copies: Vec<_> = numbers.iter().map(|&number| copy_of(&desk, &model, number)).collect();
        let posts: Vec<_> =
            copies.iter().map(|(package, revision)| Post { package, revision }).collect();
        let published = blog::publisher(&desk, &local)
            .publish(&posts, &Cx::standalone(Duration::from_mins(10)));
        assert!(published.iter().all(Result::is_ok), "{published:?}");
    }
    scratch.git("packages", &["add", "--all"]);
    scratch.git("packages", &["commit", "--quiet", "--message", "Fill the desk"]);
    scratch.henshubu(&["run"]).exits(0);
    assert_eq!(scratch.statuses().iter().filter(|status| status["state"] == "done").count(), size);
    scratch
}

fn copy_of(desk: &Desk, model: &str, number: usize) -> (Package, Revision) {
    let (id, title, text) = (
        format!("old-{number}"),
        format!("これまでの記事 その{number}"),
        samples::prose(1_000_000 + number as u64, 6000),
    );
    let (from, to) = (desk.package(model), desk.package(&id));
    for file in WalkDir::new(&from)
        .into_iter()
        .flatten()
        .filter(|file| file.path().extension().is_some_and(|end| end == "png"))
    {
        let copy = to.join(file.path().strip_prefix(&from).unwrap());
        fs::create_dir_all(copy.parent().unwrap())
            .and_then(|()| fs::copy(file.path(), copy))
            .unwrap();
    }
    let (mut revision, mut progress) =
        (Revision::read(&from).unwrap().unwrap(), package::read_progress(&from).unwrap());
    (revision.owner, revision.slug, revision.title, revision.markdown) =
        (id.clone(), id.clone(), title.clone(), text.clone());
    revision.date = henshubu::yaml::values::When::at(
        Timestamp::from_second(1_750_000_000 + 1200 * number as i64).unwrap(),
        &desk.settings().zone(),
    );
    let article = progress.article.as_mut().unwrap();
    article.identity = Identity {
        inputs: [Digest::of(&id)].into(),
        title: Identity::fold_title(&title),
        sketch: Sketch::of(&text),
        date: None,
        slug: id.clone(),
        released: true,
    };
    (article.owner, article.released, article.drops) =
        (id.clone(), Some(revision.hash()), [id.clone()].into());
    (progress.id, progress.title) = (id.clone(), title.clone());
    let files = [
        (to.join("manifest.yaml"), format!("title: {title}\n").into_bytes()),
        (to.join("article.md"), text.into_bytes()),
        (Revision::path(&to), record::encode(&revision)),
        (desk.inbox().join(format!("{id}.status.json")), Vec::new()),
    ];
    files.into_iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    // With its manifest and progress in agreement, the desk has nothing to write about it.
    let manifest = ManifestFile::read(&to).unwrap();
    let shown = Shown { state: progress.state, urls: progress.urls.clone(), ..Shown::default() };
    let rev = Rev::new(&id, progress.writes, progress.state);
    fs::write(to.join("manifest.yaml"), manifest.showing(&shown, &rev).unwrap()).unwrap();
    progress.files = progress.files.again(&to, &manifest).unwrap();
    fs::write(to.join("progress.json"), record::encode(&progress)).unwrap();
    (Package::open(desk, &id, &Clock::system()).unwrap().unwrap(), revision)
}
