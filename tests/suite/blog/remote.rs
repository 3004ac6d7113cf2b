//! Pushing to a repository that others use too, and within a host's limits.

use std::assert_matches;
use std::fs;

use axum::Router;
use axum::http::StatusCode;
use henshubu::stop::Stop;
use henshubu::targets::blog;
use jiff::SignedDuration;

use super::rig::Rig;
use crate::standins::server::Server;

#[test]
fn articles_share_a_push_and_wait_for_the_deploy() {
    let rig = Rig::remote("layout: site");
    let articles = ["a", "b", "broken"].map(|name| rig.article(name));
    fs::write(articles[2].revision.cover.path(articles[2].package.folder()), "edited").unwrap();
    let ends = rig.publish_all(&articles);
    assert_eq!(ends.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, true, false]);
    assert_eq!(rig.log(), ["Change 2 posts"]);

    let waiting = rig.served(&articles[0], false).unwrap_err();
    assert!(matches!(&waiting, Stop::Later(why) if why.contains("not live")), "{waiting}");
    assert!(rig.host.calls().iter().all(|call| call.contains('?')));
    rig.deploy();
    rig.served(&articles[0], false).unwrap();
    assert_eq!(rig.host.calls().last().unwrap(), "GET /posts/a/");
}

#[test]
fn a_host_that_answers_every_miss_with_its_front_page_proves_nothing() {
    let mut rig = Rig::remote("layout: site");
    let article = rig.article("a");
    rig.publish(&article).unwrap();
    let front = rig.file("index.html");
    let host = Server::start(Router::new().fallback(async move || front));
    rig.configure(&format!("blog: {{repo: ../remote.git, url: '{}', layout: site}}", host.url()));
    assert_matches!(rig.served(&article, false), Err(Stop::Later(_)));
    assert_eq!(rig.served(&article, true), Ok(()));
}

#[test]
fn a_push_that_is_overtaken_is_built_again_on_the_new_head() {
    let rig = Rig::remote("layout: site");
    rig.publish(&rig.article("a")).unwrap();
    rig.owner_pushes_to("racer", &[("about.html", "mine")]);
    rig.hook("update", "rm hooks/update; git update-ref refs/heads/main refs/heads/racer");
    rig.publish(&rig.article("b")).unwrap();
    assert_eq!(rig.log(), ["Publish b", "By hand", "Publish a"]);
}

#[test]
fn a_refusal_is_reported_in_the_servers_words() {
    let rig = Rig::remote("layout: site");
    let article = rig.article("a");
    rig.hook("pre-receive", "echo 'GH006: main is locked for the holidays' >&2; exit 1");
    let stop = rig.publish(&article).unwrap_err();
    assert_matches!(stop, Stop::Invalid(_));
    assert!(stop.to_string().contains("refused the push: GH006: main is locked for the holidays"));
    rig.hook("pre-receive", "exit 0");
    rig.publish(&article).unwrap();
    assert_eq!(rig.log(), ["Publish a"]);
}

#[test]
fn a_refused_password_asks_for_a_login_and_is_kept_nowhere() {
    let mut rig = Rig::local();
    let refuse = async || (StatusCode::UNAUTHORIZED, [("www-authenticate", "Basic realm=\"x\"")]);
    let server = Server::start(Router::new().fallback(refuse));
    let repo = format!("http://me:hunter2hunter2@{}/blog.git", server.address);
    rig.configure(&format!("blog: {{repo: '{repo}', url: example.com, layout: site}}"));
    let stop = rig.publish(&rig.article("a")).unwrap_err();
    assert!(matches!(stop, Stop::Login(_)) && !stop.to_string().contains("hunter2"), "{stop:?}");
    for file in walkdir::WalkDir::new(rig.desk.root()) {
        let bytes = fs::read(file.unwrap().path()).unwrap_or_default();
        assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"));
    }
}

#[test]
fn a_branch_that_the_repository_lacks_is_not_created() {
    let rig = Rig::remote("layout: site");
    blog::probe(&rig.desk, &rig.cx()).unwrap();
    assert_eq!(rig.git(&["for-each-ref"]), "");
    rig.owner_pushes_to("master", &[("about.html", "mine")]);
    let stop = rig.publish(&rig.article("a")).unwrap_err();
    assert!(stop.to_string().contains("has no branch main, only master"), "{stop}");
    assert_eq!(blog::probe(&rig.desk, &rig.cx()), Err(stop));
}

#[test]
fn an_article_stays_with_the_repository_that_it_went_to() {
    let mut rig = Rig::remote("layout: site");
    let article = rig.article("a");
    rig.publish(&article).unwrap();
    rig.configure("");
    assert!(rig.publish(&article).unwrap_err().to_string().contains("went to ../remote.git#main"));
    assert!(!rig.desk.local_site().join("posts").exists());
}

#[test]
fn a_spent_allowance_holds_articles_back_and_no_withdrawal() {
    let rig = Rig::remote("layout: site, builds_per_month: 1");
    let (first, second) = (rig.article("a"), rig.article("b"));
    assert_eq!(blog::usage(&rig.desk, rig.clock.now()), None);
    rig.publish(&first).unwrap();
    assert!(blog::usage(&rig.desk, rig.clock.now()).unwrap().builds.is_high());
    assert_matches!(rig.publish(&second), Err(Stop::Until { .. }));
    rig.withdraw(&first).unwrap();

    rig.clock.shift(SignedDuration::from_hours(32 * 24));
    assert_eq!(blog::usage(&rig.desk, rig.clock.now()).unwrap().builds.used, 0);
    rig.publish(&second).unwrap();
}

#[test]
fn files_are_counted_and_the_site_never_outgrows_its_host() {
    let rig = Rig::remote("layout: site, max_files: 22");
    let files = || blog::usage(&rig.desk, rig.clock.now()).unwrap().files;
    let first = rig.article("a");
    rig.publish(&first).unwrap();
    assert_eq!(files().used, rig.files().len() as u64);
    rig.owner_pushes(&[("about.html", "mine"), ("me.html", "mine")]);
    rig.publish(&rig.article("b")).unwrap();
    assert_eq!((files().used, files().is_high()), (rig.files().len() as u64, true));

    let third = rig.article("c");
    assert!(rig.publish(&third).unwrap_err().to_string().contains("`max_files`"));
    rig.withdraw(&first).unwrap();
    assert_eq!(files().used, rig.files().len() as u64);
    rig.publish(&third).unwrap();
}
