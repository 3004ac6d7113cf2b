//! Real transfers into a running desk. Each ends in one whole package, or in a wait that says why.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::Signal;

use super::status_file;
use crate::support::samples::{png, prose};
use crate::support::{Daemon, TestDesk, eventually, finish};

const FILES: [&str; 3] = ["article.md", "pictures/a.png", "pictures/z.png"];

/// An unsealed article of about 600 KB, whose manifest and text arrive long before its pictures.
fn article(desk: &TestDesk, name: &str, seed: u64) -> PathBuf {
    let (manifest, text) = (
        format!("title: {name}\n"),
        format!("{}![](pictures/a.png)\n\n![](pictures/z.png)\n", prose(seed, 500)),
    );
    let (first, last) = (png(320, 320, seed), png(320, 320, seed + 1000));
    let files = [
        ("manifest.yaml", manifest.as_bytes()),
        (FILES[0], text.as_bytes()),
        (FILES[1], &first),
        (FILES[2], &last),
        ("pictures/.DS_Store", b""),
    ];
    desk.folder(&format!("sender/{name}"), &files)
}

fn rsync(desk: &TestDesk, folder: &Path, options: &[&str]) -> Command {
    let mut rsync = Command::new("rsync");
    rsync.arg("-a").args(options).arg(folder).arg(desk.path("inbox/"));
    rsync
}

#[track_caller]
fn assert_whole(desk: &TestDesk, name: &str) {
    assert!(eventually(|| !desk.path("inbox").join(name).exists()), "{}", status_file(desk, name));
    desk.await_state(name, "done");
    for file in FILES {
        assert!(
            fs::read(desk.path(&format!("packages/{name}/{file}"))).unwrap()
                == fs::read(desk.outside(&format!("sender/{name}/{file}"))).unwrap(),
            "{name}/{file}"
        );
    }
}

fn start(desk: &TestDesk) -> Daemon {
    let daemon = desk.watch();
    daemon.url();
    daemon
}

fn every_way_of_sending(desk: &TestDesk) {
    let _daemon = start(desk);
    let ways: [(&str, &[&str]); 5] = [
        ("plain", &[]),
        ("slow", &["--bwlimit=250"]),
        ("partial", &["--bwlimit=250", "--partial"]),
        ("inplace", &["--bwlimit=250", "--inplace"]),
        ("delayed", &["--bwlimit=250", "--delay-updates"]),
    ];
    let senders: Vec<_> = ways
        .iter()
        .zip(0..)
        .map(|((name, options), seed)| desk.spawn(rsync(desk, &article(desk, name, seed), options)))
        .collect();
    for (seed, program, options) in [(10, "cp", "-R"), (11, "mv", "-f")] {
        let spare = desk.outside(program);
        fs::rename(article(desk, program, seed), &spare).unwrap();
        article(desk, program, seed);
        assert!(
            Command::new(program)
                .arg(options)
                .arg(spare)
                .arg(desk.path("inbox/"))
                .status()
                .unwrap()
                .success()
        );
    }
    assert!(senders.into_iter().all(|sender| sender.wait().success()));
    let names = ["cp", "delayed", "inplace", "mv", "partial", "plain", "slow"];
    names.iter().for_each(|name| assert_whole(desk, name));

    finish(rsync(desk, &desk.outside("sender/plain"), &[])).exits(0);
    assert_whole(desk, "plain");
    assert_eq!(
        (desk.statuses().len(), desk.posts()),
        (names.len(), names.map(String::from).to_vec())
    );
}

#[test]
#[ignore = "real transfers take seconds"]
fn every_way_of_sending_gives_one_whole_package() {
    every_way_of_sending(&TestDesk::new());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "real transfers take seconds"]
fn so_it_does_on_another_filesystem_with_no_file_events() {
    use std::os::unix::fs::{MetadataExt, symlink};
    let (desk, share) =
        (TestDesk::with_settings("file_events: false"), tempfile::tempdir_in("/dev/shm").unwrap());
    assert_ne!(share.path().metadata().unwrap().dev(), desk.root().metadata().unwrap().dev());
    fs::remove_dir(desk.path("inbox")).unwrap();
    symlink(share.path(), desk.path("inbox")).unwrap();
    every_way_of_sending(&desk);
}

#[test]
#[ignore = "real transfers take seconds"]
fn an_interrupted_transfer_waits_for_what_is_missing_until_it_is_run_again() {
    let desk = TestDesk::new();
    let _daemon = start(&desk);
    for (seed, (name, option)) in (0..).zip([
        ("plain", "-q"),
        ("partial", "--partial"),
        ("inplace", "--inplace"),
        ("delayed", "--delay-updates"),
    ]) {
        let folder = article(&desk, name, seed);
        let sender = desk.spawn(rsync(&desk, &folder, &["--bwlimit=100", option]));
        let arrived = || {
            walkdir::WalkDir::new(desk.path("inbox").join(name))
                .into_iter()
                .flatten()
                .any(|file| file.file_name().to_string_lossy().contains("a.png"))
        };
        assert!(eventually(arrived));
        sender.signal(Signal::TERM);
        assert!(!sender.wait().success());
        let names_a_file = || {
            status_file(&desk, name)["problem"]
                .as_str()
                .is_some_and(|problem| problem.contains(".png") || problem.contains(".~tmp~"))
        };
        assert!(eventually(names_a_file), "{}", status_file(&desk, name));
        std::thread::sleep(std::time::Duration::from_millis(400));
        desk.expect(name, "incoming", "waiting for");

        finish(rsync(&desk, &folder, &[option])).exits(0);
        assert_whole(&desk, name);
    }
    assert_eq!(desk.statuses().len(), 4);
}
