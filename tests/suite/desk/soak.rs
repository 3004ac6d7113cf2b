//! Eleven writers rsync articles to a desk that is killed at random, while services fail, logins
//! expire and a person edits. When that stops, everything must end well by itself.

use std::assert_matches;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use fastrand::Rng;
use henshubu::durable::TEMP_PREFIX;
use henshubu::target::Target;
use walkdir::WalkDir;

use super::page;
use crate::publishing::scene::{self, Sites};
use crate::standins::server::Fault;
use crate::standins::{note, substack};
use crate::support::{Daemon, TestDesk, eventually, finish, samples, seal};

const WRITERS: usize = 11;
/// The mean time between two drops.
const PACE: Duration = Duration::from_millis(600);

#[test]
#[ignore = "a soak"]
fn everything_ends_done_once_when_the_faults_stop() {
    let setting = |name, default: u64| {
        env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
    };
    let (articles, seed) = (setting("SOAK_ARTICLES", 22) as usize, setting("SOAK_SEED", 1));
    let (mut desk, sites) = scene::scene();
    desk.configure(&sites.settings(false));
    fs::create_dir(desk.outside("tmp")).unwrap();
    desk.set_env("TMPDIR", desk.outside("tmp").display().to_string());
    desk.set_env("HENSHUBU_TEST_TIMEOUT_MS", "3000");

    let (desk, sending) = (&desk, AtomicBool::new(true));
    let (kills, edits) = thread::scope(|scope| {
        let killer = scope.spawn(|| kill_at_random(desk, &sending, Rng::with_seed(seed)));
        let person =
            scope.spawn(|| edit_at_random(desk, &sending, articles, Rng::with_seed(seed + 1)));
        scope.spawn(|| spoil_at_random(&sites, &sending, Rng::with_seed(seed + 2)));
        let sent = scope.spawn(|| send_all(desk, 0..articles, seed)).join();
        sending.store(false, Ordering::Relaxed);
        sent.unwrap();
        (killer.join().unwrap(), person.join().unwrap())
    });

    let daemon = desk.watch();
    daemon.url();
    edits.keys().for_each(|id| retry_until_obeyed(desk, id));
    await_all_done(desk, articles);
    let before = footprint(&daemon);
    let all = articles + articles.div_ceil(4);
    // The services go on failing, so that what leaks on an error shows in this daemon.
    sending.store(true, Ordering::Relaxed);
    thread::scope(|scope| {
        scope.spawn(|| spoil_at_random(&sites, &sending, Rng::with_seed(seed + 3)));
        let sent = scope.spawn(|| send_all(desk, articles..all, seed)).join();
        sending.store(false, Ordering::Relaxed);
        sent.unwrap();
    });
    await_all_done(desk, all);
    let after = footprint(&daemon);
    assert!(daemon.stop().success());
    desk.run().exits(0);
    println!(
        "{all} articles, {kills} kills, {} edited; (MB, descriptors) went from {before:.0?} to {after:.0?}",
        edits.len()
    );

    assert_once_and_whole(desk, &sites, all, &edits);
    assert!(
        after.0 < before.0 * 1.5 + 20.0 && after.1 <= before.1 + 16,
        "{before:?} grew to {after:?}"
    );
    assert_nothing_leaked(desk);
}

fn id(number: usize) -> String {
    format!("article-{number}")
}

fn text(number: usize) -> String {
    format!("{}![](figure.png)\n", samples::prose(number as u64, 600))
}

fn send_all(desk: &TestDesk, numbers: std::ops::Range<usize>, seed: u64) {
    let write = |writer: usize| {
        let mut random = Rng::with_seed(seed ^ ((writer as u64) << 32));
        for number in numbers.clone().skip(writer).step_by(WRITERS) {
            thread::sleep(PACE.mul_f64(2.0 * WRITERS as f64 * random.f64()));
            send(desk, number, writer, &mut random);
        }
    };
    thread::scope(|scope| (0..WRITERS).for_each(|writer| drop(scope.spawn(move || write(writer)))));
}

fn send(desk: &TestDesk, number: usize, writer: usize, random: &mut Rng) {
    let (manifest, text) =
        (format!("title: 第{number}報\nauthor: writer-{writer}\n"), text(number));
    let files = [
        ("manifest.yaml", manifest.as_bytes()),
        ("article.md", text.as_bytes()),
        ("figure.png", &samples::png(120, 60, number as u64)),
    ];
    let folder = desk.folder(&format!("sender/{}", id(number)), &files);
    let is_sealed = random.bool();
    if is_sealed {
        seal(&folder);
    }
    // Some run their transfer again, once the desk has moved the first one away.
    for again in 0..=usize::from(random.u8(..4) == 0) {
        if again > 0 && !eventually(|| !desk.path("inbox").join(id(number)).exists()) {
            break;
        }
        let mut rsync = Command::new("rsync");
        rsync
            .args(["-a", if is_sealed { "--inplace" } else { "--delay-updates" }])
            .arg(&folder)
            .arg(desk.path("inbox/"));
        // rsync reports a folder that is moved away under it, though every file has arrived.
        assert_matches!(finish(rsync).code, Some(0 | 23 | 24));
    }
}

fn kill_at_random(desk: &TestDesk, sending: &AtomicBool, mut random: Rng) -> usize {
    let mut kills = 0;
    while sending.load(Ordering::Relaxed) {
        let mut watch = desk.command(&["watch"]);
        if kills % 5 == 2 {
            watch.env_remove("HENSHUBU_TEST_NO_BROWSER");
        }
        let _killed_when_dropped = desk.spawn(watch);
        // Now and then it lives long enough to catch up, or the kills would all hit its start.
        let life =
            Duration::from_millis(random.u64(100..4000)) * if kills % 8 == 7 { 6 } else { 1 };
        let born = Instant::now();
        eventually(|| born.elapsed() > life || !sending.load(Ordering::Relaxed));
        kills += 1;
    }
    kills
}

fn spoil_at_random(sites: &Sites, sending: &AtomicBool, mut random: Rng) {
    while sending.load(Ordering::Relaxed) {
        match random.u8(..10) {
            0 => sites.note.site().switches.expires_at_call = Some(0),
            1 => sites.substack.site().switches.expires_at_call = Some(0),
            2 => sites.note.site().switches.barrier = Some(note::Barrier::Down),
            3 => sites.substack.site().switches.barrier = Some(substack::Barrier::Throttled),
            _ => {
                let server = sites.servers(random.choice(scene::BOTH).unwrap())[0];
                server.spoil(
                    server.call_count() + random.usize(..10),
                    random.choice(Fault::ALL).unwrap(),
                );
            }
        }
        thread::sleep(Duration::from_millis(random.u64(200..1500)));
        sites.note.site().switches = Default::default();
        sites.substack.site().switches = Default::default();
    }
}

/// Adds sentences and comments, and holds and retries. Returns what was added to which package.
fn edit_at_random(
    desk: &TestDesk,
    sending: &AtomicBool,
    articles: usize,
    mut random: Rng,
) -> BTreeMap<String, Vec<String>> {
    let mut edits = BTreeMap::<_, Vec<_>>::new();
    while sending.load(Ordering::Relaxed) {
        thread::sleep(Duration::from_millis(random.u64(200..1500)));
        let id = id(random.usize(..articles));
        let [article, manifest] =
            ["article.md", "manifest.yaml"].map(|file| format!("packages/{id}/{file}"));
        if desk.path(&manifest).exists() {
            let sentence = format!("人の書き足し{}。", random.u32(..));
            desk.write(&format!("{article}.swp"), format!("{}\n{sentence}\n", desk.read(&article)));
            fs::rename(desk.path(&format!("{article}.swp")), desk.path(&article)).unwrap();
            desk.write(&manifest, format!("# {sentence}\n{}", desk.read(&manifest)));
            desk.steer(&id, random.choice(["held", "retry", "ready"]).unwrap());
            edits.entry(id).or_default().push(sentence);
        }
    }
    edits
}

fn retry_until_obeyed(desk: &TestDesk, id: &str) {
    let retry = || desk.henshubu(&["retry", id]).exits(0).stdout;
    assert!(eventually(|| !retry().contains("was refused")));
}

/// Fails once nothing has reached `done` for two minutes.
fn await_all_done(desk: &TestDesk, articles: usize) {
    let (mut most, mut since) = (0, Instant::now());
    loop {
        let (done, others): (Vec<_>, Vec<_>) =
            desk.statuses().into_iter().partition(|status| status["state"] == "done");
        if done.len() == articles && others.is_empty() {
            return;
        } else if done.len() != most {
            (most, since) = (done.len(), Instant::now());
        }
        assert!(
            since.elapsed() < Duration::from_mins(2),
            "{} of {articles} are done, and these are not: {others:#?}",
            done.len()
        );
        thread::sleep(Duration::from_millis(200 + articles as u64));
    }
}

fn footprint(daemon: &Daemon) -> (f64, usize) {
    (daemon.megabytes(), fs::read_dir(format!("/proc/{}/fd", daemon.id())).unwrap().count())
}

fn assert_once_and_whole(
    desk: &TestDesk,
    sites: &Sites,
    articles: usize,
    edits: &BTreeMap<String, Vec<String>>,
) {
    assert_eq!(desk.posts().len(), articles);
    let statuses = desk.statuses();
    for target in scene::BOTH {
        let live: BTreeMap<_, _> = sites.live(target).into_iter().collect();
        let claimed: BTreeSet<_> =
            statuses.iter().map(|status| status["urls"][target.name()].as_str().unwrap()).collect();
        assert!(
            live.len() == articles && live.keys().eq(claimed),
            "{target} has {} posts",
            live.len()
        );
        for status in &statuses {
            let body = &live[status["urls"][target.name()].as_str().unwrap()];
            assert!(
                edits
                    .get(status["id"].as_str().unwrap())
                    .into_iter()
                    .flatten()
                    .all(|sentence| body.contains(sentence)),
                "{status}"
            );
        }
    }
    assert_eq!(sites.announcements(Target::Substack), 0);
    assert!(sites.announcements(Target::Note) <= articles);
    sites.assert_no_offence();
    for number in 0..articles {
        let (id, added) = (id(number), edits.get(&id(number)).cloned().unwrap_or_default());
        let expected =
            added.iter().fold(text(number), |text, sentence| format!("{text}\n{sentence}\n"));
        assert_eq!(desk.read(&format!("packages/{id}/article.md")), expected);
        let (manifest, page) =
            (desk.read(&format!("packages/{id}/manifest.yaml")), page(desk, &id));
        assert!(
            added.iter().all(|sentence| manifest.contains(sentence) && page.contains(sentence)),
            "{id}: {manifest}"
        );
    }
    desk.assert_audited();
}

fn assert_nothing_leaked(desk: &TestDesk) {
    let files = WalkDir::new(desk.root()).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let temporary: Vec<_> = files
        .filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(TEMP_PREFIX))
        .collect();
    assert!(temporary.is_empty(), "{temporary:?}");

    // Chrome's command line names its profile, which is in this desk's temporary folder.
    let scratch = desk.outside("tmp").display().to_string();
    let commands = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|process| fs::read_to_string(process.path().join("cmdline")).ok());
    assert_eq!(commands.filter(|command| command.contains(&scratch)).collect::<Vec<_>>(), [""; 0]);
    // The next launch clears away the profile of a Chrome that was killed.
    let mut verify = desk.command(&["verify", &id(0)]);
    verify.env_remove("HENSHUBU_TEST_NO_BROWSER");
    finish(verify).exits(0);
    let left: Vec<_> = WalkDir::new(desk.outside("tmp"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .collect();
    assert!(left.is_empty(), "{left:?}");
}
