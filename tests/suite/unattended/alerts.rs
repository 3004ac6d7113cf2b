//! Notifications, as the webhooks get them.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::{drop_numbered, hook_up};
use crate::standins::note::{NoteStandin, SESSION};
use crate::standins::server::Server;
use crate::standins::webhook::Webhooks;
use crate::support::{TestDesk, eventually, finish, sweep};

/// The digest is left out, since its time of day may come during any test.
const EVENTS: &str = "events: [done, failed, needs_review, login, outage, stuck, limits]";

fn hooked(settings: &str) -> (TestDesk, Webhooks) {
    let mut desk = TestDesk::with_settings(&format!("notify: {{{EVENTS}, fold: 1h}}\n{settings}"));
    let hooks = hook_up(&mut desk);
    (desk, hooks)
}

fn run_later(desk: &mut TestDesk, by: &str) {
    desk.set_env("HENSHUBU_TEST_CLOCK", by);
    desk.henshubu(&["run", "--max-wait", "100ms"]);
}

/// Each alert so far, as `event id`.
fn told(hooks: &Webhooks) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    hooks.alerts().iter().map(|it| format!("{} {}", word(&it["event"]), word(&it["id"]))).collect()
}

#[test]
fn a_burst_is_one_message_that_pings_nobody_and_is_never_repeated() {
    let (desk, hooks) = hooked("review: [newcomer]");
    drop_numbered(&desk, "sound", 1, "");
    drop_numbered(&desk, "wrong", 2, "tagets: [blog]");
    desk.drop_article(
        "loud",
        "title: '@everyone <!channel> [a](b)'\nauthor: newcomer",
        "本文です。",
    );
    desk.run();
    desk.run();

    assert_eq!(told(&hooks), ["failed wrong", "needs_review loud", "done sound"]);
    assert_eq!(hooks.alerts()[2]["urls"], desk.status("sound")["urls"]);
    let ([discord], [slack]) = (&hooks.taken("discord")[..], &hooks.taken("slack")[..]) else {
        panic!("{:?}", hooks.server.calls());
    };
    assert_eq!(discord["allowed_mentions"]["parse"], serde_json::json!([]));
    assert!(discord["content"].as_str().unwrap().contains(r"\<!channel> \[a](b)"));
    let slack = slack["text"].as_str().unwrap();
    assert!(slack.contains("&lt;!channel&gt;") && slack.contains("Did you mean `targets`?"));

    desk.henshubu(&["retry", "wrong"]);
    desk.run();
    assert_eq!(told(&hooks)[3..], ["failed wrong"]);
}

#[test]
#[ignore = "slow"]
fn an_old_desk_tells_no_old_news_but_catches_up_on_what_it_missed() {
    let (mut desk, hooks) = hooked("");
    let run_deaf = |desk: &TestDesk| {
        let mut run = desk.command(&["run"]);
        for kind in ["DISCORD_", "SLACK_", ""] {
            run.env_remove(format!("HENSHUBU_{kind}WEBHOOK"));
        }
        finish(run).exits(0);
    };
    drop_numbered(&desk, "old", 1, "");
    run_deaf(&desk);
    desk.run();
    assert!(hooks.server.calls().is_empty());

    drop_numbered(&desk, "missed", 2, "");
    run_deaf(&desk);
    run_later(&mut desk, "3h");
    run_later(&mut desk, "-3h");
    run_later(&mut desk, "4h");
    assert_eq!(told(&hooks), ["done missed"]);
}

#[test]
#[ignore = "slow"]
fn an_expired_login_is_told_once_for_all_packages_and_again_next_time() {
    let note = NoteStandin::start();
    let (mut desk, hooks) = hooked(&note.settings());
    let logins = || told(&hooks).iter().filter(|told| told.starts_with("login")).count();
    desk.set_env("HENSHUBU_NOTE_SESSION", "an-expired-session");
    (1..=2).for_each(|seed| drop_numbered(&desk, &format!("a{seed}"), seed, "targets: note"));
    desk.run();
    desk.run();
    assert_eq!(told(&hooks), ["login -"]);
    assert!(hooks.alerts()[0]["problem"].as_str().unwrap().contains("login note"));

    desk.set_env("HENSHUBU_NOTE_SESSION", SESSION);
    desk.run().exits(0);
    desk.set_env("HENSHUBU_NOTE_SESSION", "an-expired-session");
    drop_numbered(&desk, "a3", 3, "targets: note");
    desk.run();
    assert_eq!(logins(), 2);
}

#[test]
#[ignore = "slow"]
fn each_kind_of_wait_is_told_when_it_has_lasted() {
    let (mut desk, hooks) = hooked("blog: {repo: gone.git, url: 'http://127.0.0.1', layout: site}");
    drop_numbered(&desk, "unsent", 1, "");
    drop_numbered(&desk, "draft", 2, "state: held");
    drop_numbered(&desk, "mangled", 3, "state: held");
    desk.write("inbox/half/article.md", "書きかけ");
    desk.henshubu(&["run", "--max-wait", "100ms"]);
    desk.write("packages/mangled/manifest.yaml", "title: [");
    run_later(&mut desk, "1m");
    run_later(&mut desk, "9m");
    assert_eq!(told(&hooks), [""; 0]);

    run_later(&mut desk, "12m");
    assert_eq!(told(&hooks), ["stuck mangled", "stuck half"]);
    run_later(&mut desk, "32m");
    assert_eq!(told(&hooks)[2..], ["outage -"]);
}

#[test]
fn a_failing_webhook_touches_no_package_and_holds_no_other_back() {
    let (mut desk, hooks) = hooked("");
    let calls = || hooks.server.calls().iter().filter(|call| call.contains("discord")).count();
    hooks.refuse(Some(("discord", 429)));
    drop_numbered(&desk, "a", 1, "");
    desk.run().exits(0);
    assert_eq!((desk.state("a").as_str(), hooks.taken("slack").len(), calls()), ("done", 1, 1));
    run_later(&mut desk, "5m");
    assert_eq!(calls(), 1, "it asked for half an hour");

    hooks.refuse(Some(("discord", 404)));
    run_later(&mut desk, "31m");
    run_later(&mut desk, "60m");
    assert_eq!(calls(), 2, "a webhook that is gone is left alone");
    assert!(hooks.taken("slack")[1]["text"].as_str().unwrap().contains("Discord answered 404"));

    let mended = Webhooks::start();
    desk.set_env("HENSHUBU_DISCORD_WEBHOOK", mended.address("discord"));
    desk.run().exits(0);
    assert!(mended.taken("discord")[0]["content"].as_str().unwrap().contains("Done: 記事1"));
}

#[test]
fn the_digest_comes_daily_and_only_chosen_events_are_sent() {
    let (mut desk, hooks) = hooked("");
    let time = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(1)).strftime("%R");
    desk.configure(&format!("timezone: UTC\nnotify: {{events: digest, digest_at: '{time}'}}"));
    drop_numbered(&desk, "a", 1, "");
    desk.run();
    for by in ["2h", "24h", "26h"] {
        run_later(&mut desk, by);
    }
    let counts =
        hooks.alerts().into_iter().map(|it| it["problem"].as_str().unwrap()[..6].to_owned());
    assert_eq!(Vec::from_iter(counts), ["1 done", "0 done"]);

    // A clock that was a year ahead must not silence it for a year.
    for by in ["8760h", "27h", "50h"] {
        run_later(&mut desk, by);
    }
    assert_eq!(hooks.alerts().len(), 4);
}

#[test]
fn the_owner_is_told_once_of_each_limit_that_is_near() {
    let blog = "blog: {repo: blog.git, url: 'URL', layout: site, builds_per_month: 1}";
    let host = Server::start(axum::Router::new());
    let (mut desk, hooks) = hooked(&blog.replace("URL", &host.url()));
    desk.git(".", &["init", "--bare", "-b", "main", "blog.git"]);
    drop_numbered(&desk, "a", 1, "");
    desk.henshubu(&["run", "--max-wait", "100ms"]);
    run_later(&mut desk, "1s");
    assert_eq!(told(&hooks), ["limits -"]);
    assert!(hooks.alerts()[0]["problem"].as_str().unwrap().starts_with("1 of 1 builds"));
}

#[test]
#[ignore = "slow"]
fn a_daemon_takes_up_a_new_webhook_and_tells_of_broken_settings() {
    let settings = format!("notify: {{{EVENTS}, fold: 50ms, stuck_after: 100ms}}");
    let mut desk = TestDesk::with_settings(&settings);
    let (hooks, config) = (Webhooks::start(), desk.outside("config"));
    desk.set_env("XDG_CONFIG_HOME", config.to_str().unwrap());
    let daemon = desk.watch();
    daemon.url();

    let line = format!("HENSHUBU_WEBHOOK={}", hooks.address("json"));
    let file =
        desk.folder("config/henshubu", &[("secrets.env", line.as_bytes())]).join("secrets.env");
    fs::set_permissions(file, fs::Permissions::from_mode(0o600)).unwrap();
    desk.configure("setle: 1s");
    assert!(eventually(|| hooks.alerts().iter().any(|it| it.to_string().contains("`settle`?"))));
}

#[test]
#[ignore = "a slow sweep"]
fn no_kill_loses_an_alert() {
    let set_up = || {
        let hooks = Webhooks::start();
        let desk = TestDesk::with_settings(&format!("notify: {{{EVENTS}}}"));
        drop_numbered(&desk, "a", 1, "");
        (desk.with_env("HENSHUBU_WEBHOOK", hooks.address("json")), hooks)
    };
    let points = sweep::kill_everywhere(set_up, |desk, hooks| {
        desk.run().exits(0);
        // A webhook cannot be asked what it has had, so a kill just after the call repeats it.
        let told = told(hooks);
        assert!(told == ["done a"] || told == ["done a"; 2], "{told:?}");
    });
    assert!(points > 30, "only {points} kill points");
}
