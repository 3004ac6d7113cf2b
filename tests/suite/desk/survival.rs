//! Faults of the machine. Each gives a clear message, and the desk recovers when it is gone.

use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use super::{MANIFEST, TEXT, drop_with_cover, page, published};
use crate::support::samples::{png, prose};
use crate::support::{TestDesk, eventually, finish};

fn drop_another(desk: &TestDesk) {
    drop_with_cover(
        desk,
        "beans",
        "title: 料理\ncover: cover.png\n",
        "豆を一晩、水に浸しておく。\n",
    );
}

/// A desk whose blog is a repository that does not exist yet.
pub(super) fn with_unreachable_blog(retry: &str) -> TestDesk {
    let desk = TestDesk::new();
    desk.configure(&format!(
        "retry: {retry}\nblog: {{repo: {:?}, url: 'http://127.0.0.1:9', layout: site}}",
        desk.outside("blog.git")
    ));
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk
}

#[test]
fn a_damaged_receipt_never_reads_as_not_published() {
    let desk = published();
    desk.write("packages/walk/receipts/blog.json", "{\"format\": 1, \"destin");
    desk.write("packages/walk/article.md", "書き直した。\n");
    desk.henshubu(&["retry", "walk"]).exits(0);
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "receipts/blog.json: it is damaged");
    assert!(page(&desk, "walk").contains("朝の道"));

    fs::remove_file(desk.path("packages/walk/receipts/blog.json")).unwrap();
    desk.run().exits(0);
    assert!(page(&desk, "walk").contains("書き直した"));
    assert_eq!(desk.posts(), ["walk"]);
}

#[test]
fn damaged_progress_stops_that_package_alone() {
    let desk = published();
    desk.write("packages/walk/progress.json", "");
    drop_another(&desk);
    desk.run().exits(1);
    desk.expect("walk", "held", "progress.json: it is damaged");
    desk.expect("beans", "done", "");

    fs::remove_file(desk.path("packages/walk/progress.json")).unwrap();
    desk.run().exits(0);
    desk.expect("walk", "done", "");
}

#[test]
fn a_folder_copied_within_packages_is_not_published() {
    let desk = published();
    assert!(
        Command::new("cp")
            .current_dir(desk.path("packages"))
            .args(["-R", "walk", "copy"])
            .status()
            .unwrap()
            .success()
    );
    desk.steer("copy", "retry");
    desk.run().exits(1);
    desk.expect("copy", "held", "a copy of the package walk");
}

#[test]
fn stale_git_locks_are_cleared() {
    let desk = published();
    for lock in ["index.lock", "refs/heads/main.lock"] {
        let file = fs::File::create(desk.path("packages/.git").join(lock)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_hours(1)).unwrap();
    }
    drop_another(&desk);
    desk.run().exits(0);
    desk.assert_audited();
}

#[test]
#[ignore = "slow"]
fn a_git_lock_left_just_now_does_not_fail_the_next_run() {
    let desk = published();
    desk.write("packages/.git/index.lock", "");
    drop_another(&desk);
    desk.run().exits(0);
    desk.assert_audited();
}

#[test]
fn a_damaged_audit_log_is_reported_and_holds_nothing_up() {
    let desk = published();
    let head = desk.read("packages/.git/refs/heads/main");
    desk.write("packages/.git/refs/heads/main", format!("{}\n", "1".repeat(40)));
    drop_another(&desk);
    assert!(desk.run().exits(1).stderr.contains("the audit log cannot be written"));
    desk.expect("beans", "done", "");

    desk.write("packages/.git/refs/heads/main", head);
    desk.run().exits(0);
    assert!(desk.git("packages", &["log", "--", "beans"]).contains("dropped inbox/beans"));
    fs::rename(desk.path("packages/.git"), desk.outside("damaged")).unwrap();
    desk.run().exits(0);
    desk.assert_audited();
}

#[test]
#[ignore = "waits for the daemon's next looks"]
fn a_new_audit_log_under_a_running_desk_gets_every_package() {
    let desk = published();
    let daemon = desk.watch();
    daemon.url();
    // Its first look at every file must be over.
    std::thread::sleep(Duration::from_secs(3));
    fs::rename(desk.path("packages/.git"), desk.outside("damaged")).unwrap();
    drop_another(&desk);
    desk.await_state("beans", "done");
    assert!(eventually(|| desk.path("packages/.git/refs/heads/main").exists()));
    assert!(eventually(|| !desk.git("packages", &["log", "--", "walk"]).is_empty()));
}

#[test]
#[ignore = "waits for the daemon's next looks"]
fn a_vanished_inbox_is_reported_until_it_is_back() {
    let desk = TestDesk::new();
    let daemon = desk.watch();
    daemon.url();
    fs::rename(desk.path("inbox"), desk.outside("unmounted")).unwrap();
    assert!(eventually(|| desk.henshubu(&["status"]).stderr.contains("Put the folder back")));

    fs::rename(desk.outside("unmounted"), desk.path("inbox")).unwrap();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.await_state("walk", "done");
    assert!(eventually(|| desk.henshubu(&["status"]).code == Some(0)));
}

#[test]
fn a_vanished_inbox_is_made_anew_by_init_alone() {
    let desk = published();
    fs::remove_dir_all(desk.path("inbox")).unwrap();
    desk.write("beans.md", "# 料理\n\n豆を一晩、水に浸しておく。\n");
    for command in [&["status"][..], &["run", "--max-wait", "1s"], &["submit", "beans.md"]] {
        assert!(desk.henshubu(command).exits(1).stderr.contains("Put the folder back"));
        assert!(!desk.path("inbox").exists());
    }
    desk.henshubu(&["init"]).exits(0);
    desk.henshubu(&["submit", "--wait", "beans.md"]).exits(0);
}

/// Runs a shell script in the desk with mounts of its own, where `$0` is the program.
#[cfg(target_os = "linux")]
fn with_own_mounts(desk: &TestDesk, script: &str) -> crate::support::Outcome {
    let henshubu = desk.command(&[]);
    let mut unshare = Command::new("unshare");
    unshare
        .args(["--map-root-user", "--mount", "sh", "-c", script])
        .arg(henshubu.get_program())
        .current_dir(desk.root());
    unshare.envs(henshubu.get_envs().filter_map(|(name, value)| Some((name, value?))));
    finish(unshare)
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs user namespaces"]
fn a_read_only_inbox_is_reported_and_its_drop_is_published_once() {
    let desk = TestDesk::new();
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    let outcome =
        with_own_mounts(&desk, r#"mount --bind -o ro inbox inbox && "$0" run --max-wait 1s"#)
            .exits(1);
    assert!(outcome.stderr.contains("Read-only file system"), "{}", outcome.stderr);

    desk.run().exits(0);
    assert_eq!((desk.statuses().len(), desk.posts().len()), (1, 1));
    assert_eq!(super::status_file(&desk, "walk")["state"], "done");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs user namespaces"]
fn a_disk_that_fills_at_any_stage_is_reported_and_recovered_from() {
    let desk = TestDesk::new();
    let text = format!("{}![](a.png)\n", prose(1, 2000));
    desk.drop_files(
        "walk",
        &[
            ("manifest.yaml", "title: 散歩\n".as_bytes()),
            ("article.md", text.as_bytes()),
            ("a.png", &png(200, 200, 1)),
        ],
    );
    let script = r#"
        for free in 0 16 140 200 260 340 460 600 760 900 1100; do
          mkdir ../$free && mount -t tmpfs -o size=20m tmpfs ../$free && cp -R inbox henshubu.yaml ../$free && (
            cd ../$free
            head -c ${free}k /dev/zero >room; cat /dev/zero >ballast 2>/dev/null; rm room
            "$0" run --max-wait 300ms 2>&1 | grep -q 'No space left' && echo told
            rm ballast
            "$0" run --max-wait 3s >/dev/null && "$0" status walk | grep -q ^done && git -C packages fsck && git -C site fsck &&
              test "$(ls packages)$(ls site/posts)$(git -C packages status --porcelain)" = walkwalk
          ) || { echo "with $free KB free"; exit 1; }
        done"#;
    assert!(with_own_mounts(&desk, script).exits(0).stdout.matches("told").count() >= 6);
}

#[test]
fn an_outage_backs_off_gives_up_and_is_retried() {
    let desk = with_unreachable_blog("{first: 20ms, longest: 50ms, give_up: 300ms}");
    desk.henshubu(&["run", "--max-wait", "1m"]).exits(1);
    desk.expect("walk", "failed", "gave up after 300ms");

    desk.henshubu(&["retry", "--all"]).exits(0);
    desk.expect("walk", "preparing", "");
}

#[test]
fn what_a_kill_left_half_written_is_cleared_away() {
    let desk = published();
    let left = [
        ".henshubu/cache",
        ".henshubu/state",
        "inbox",
        "packages/.git",
        "packages/walk/receipts",
        "site/.git",
    ]
    .map(|folder| format!("{folder}/{}killed", henshubu::durable::TEMP_PREFIX));
    left.iter().for_each(|file| desk.write(file, "{"));
    desk.write("packages/walk/article.md", "書き直した。\n");
    desk.steer("walk", "retry");
    desk.run().exits(0);
    assert_eq!(Vec::from_iter(left.iter().filter(|file| desk.path(file).exists())), [""; 0]);
}

#[test]
#[ignore = "slow"]
fn changed_settings_send_an_accepted_article_nowhere_new() {
    let desk = with_unreachable_blog("{first: 1ms, longest: 1ms, give_up: 1h}");
    desk.henshubu(&["run", "--max-wait", "100ms"]).exits(0);
    desk.configure("");
    desk.henshubu(&["retry", "walk"]).exits(0);
    desk.run().exits(1);
    desk.expect("walk", "needs_review", "the settings now name the local blog");
    assert_eq!(desk.posts(), [""; 0]);

    desk.henshubu(&["approve", "walk"]).exits(0);
    desk.run().exits(0);
    assert_eq!(desk.posts(), ["walk"]);
}
