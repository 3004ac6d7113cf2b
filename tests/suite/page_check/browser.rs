//! Chrome itself: its life, its profile, and what can be done in a tab.

use std::assert_matches;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use axum::Router;
use axum::response::Html;
use axum::routing::get;
use henshubu::services::browser::{Browser, Options, Profile};
use henshubu::stop::Stop;
use secrecy::ExposeSecret;
use url::Url;

use super::{chrome, cx};
use crate::standins::server::Server;

const FORM: &str = "<title>Form</title><textarea>old</textarea>\
    <button onclick='window.sent = [event.isTrusted, document.querySelector(`textarea`).value]'>Send</button>";

fn host() -> (Server, Url) {
    let login = async || ([("set-cookie", "sid=s3cret; HttpOnly; Max-Age=600")], Html(FORM));
    let host = Server::start(Router::new().route("/", get(login)));
    let url = host.url().parse().unwrap();
    (host, url)
}

#[test]
fn having_no_browser_says_how_to_get_one() {
    let options = Options { program: Some("/nowhere/chrome".into()), ..Options::default() };
    let stop = Browser::launch(&options, &cx()).unwrap_err();
    assert_matches!(&stop, Stop::Outage { reason, .. } if reason.contains("apt-get install"));
}

#[test]
fn a_browser_that_cannot_start_is_quoted() {
    let options = Options { program: Some("sh".into()), ..Options::default() };
    let stop = Browser::launch(&options, &cx()).unwrap_err().to_string();
    assert!(stop.contains("sh did not start: "), "{stop}");
}

#[test]
#[ignore = "needs Chrome"]
fn typed_text_stays_text_and_a_click_is_a_real_one() {
    let ((_host, url), browser, cx) = (host(), chrome(), cx());
    let tab = browser.tab(&cx).unwrap();
    let landing = tab.navigate(&url, &cx).unwrap();
    assert_eq!((landing.status, landing.title.as_str()), (200, "Form"));

    let text = "一行目\n\"'`${alert(1)}</textarea>";
    tab.type_text("textarea", text, &cx).unwrap();
    tab.click("button", &cx).unwrap();
    assert_eq!(tab.evaluate("() => sent", &(), &cx), Ok((true, text.to_owned())));
    assert!(tab.click("#none", &cx).unwrap_err().to_string().contains("nothing matches #none"));
}

#[test]
#[ignore = "needs Chrome"]
fn a_script_that_never_ends_is_given_up_on() {
    let (browser, cx) = (chrome(), cx());
    let tab = browser.tab(&cx).unwrap();
    let brief = cx.within(Duration::from_millis(300));
    let stop = tab.evaluate::<()>("() => new Promise(() => {})", &(), &brief).unwrap_err();
    assert!(matches!(stop, Stop::Later(_)), "{stop}");
    assert!(browser.version(&cx).unwrap().contains("Chrome"));
}

#[test]
#[ignore = "needs Chrome"]
fn a_kept_profile_remembers_a_login_and_an_anonymous_visit_does_not() {
    let ((_host, url), folder, cx) = (host(), tempfile::tempdir().unwrap(), cx());
    let profile = folder.path().join("profile");
    let options = Options { profile: Profile::Kept(profile.clone()), ..Options::default() };
    Browser::launch(&options, &cx).unwrap().tab(&cx).unwrap().navigate(&url, &cx).unwrap();

    let browser = Browser::launch(&options, &cx).unwrap();
    let cookies = browser.tab(&cx).unwrap().cookies(&url, &cx).unwrap();
    assert_eq!(cookies[0].value.expose_secret(), "s3cret");
    assert!(!format!("{cookies:?}").contains("s3cret"));
    let visit = browser.anonymous(&cx).unwrap();
    assert!(visit.tab(&cx).unwrap().cookies(&url, &cx).unwrap().is_empty());
    assert_eq!(fs::metadata(profile).unwrap().permissions().mode() & 0o777, 0o700);
}

/// The test runs a copy of itself as the desk, and kills that.
#[test]
#[ignore = "needs Chrome"]
fn chrome_dies_with_the_desk_and_its_files_go_at_the_next_launch() {
    const ROLE: &str = "HENSHUBU_TEST_AS_DESK";
    if env::var_os(ROLE).is_some() {
        let browser = chrome();
        println!("\nchrome {}", browser.process_id());
        std::io::stdin().lines().next();
        return;
    }
    let temp = tempfile::tempdir_in("/tmp").unwrap();
    let start_desk = || {
        let mut desk = Command::new(env::current_exe().unwrap())
            .args(["--ignored", "--nocapture", "chrome_dies_with_the_desk"])
            .env(ROLE, "1")
            .env("TMPDIR", temp.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(desk.stdout.as_mut().unwrap()).lines();
        let group = lines.find_map(|line| Some(line.ok()?.strip_prefix("chrome ")?.to_owned()));
        (desk, group.unwrap())
    };
    let is_running = |group: &str| {
        let listing = Command::new("ps").args(["-A", "-o", "pgid=,stat="]).output().unwrap().stdout;
        let alive =
            |line: &str| line.split_whitespace().next() == Some(group) && !line.contains('Z');
        String::from_utf8(listing).unwrap().lines().any(alive)
    };
    let files = || fs::read_dir(temp.path()).unwrap().count();

    let (mut desk, group) = start_desk();
    assert!(is_running(&group));
    desk.kill().unwrap();
    desk.wait().unwrap();
    let mut polls = (0..300).inspect(|_| thread::sleep(Duration::from_millis(100)));
    assert!(polls.any(|_| !is_running(&group)));
    assert_eq!(files(), 1);

    assert!(start_desk().0.wait_with_output().unwrap().status.success());
    assert_eq!(files(), 0);
}
