//! The patrol, and `replies doctor`.

use super::scene::{self, ANSWER, AUTO, CLIENT, OLD_THREAD, QUESTION, latest, patrol};
use crate::standins::crowdworks::OWNER;
use crate::support::{TestDesk, samples};

#[test]
fn with_no_section_nothing_patrols() {
    let desk = TestDesk::new();
    assert!(patrol(&desk).exits(2).stderr.contains("`replies`"));
    desk.run().exits(0);
    assert!(!desk.path(".henshubu/state/patrol.json").exists());
}

#[test]
#[ignore = "needs Chrome"]
fn old_threads_are_left_alone_and_a_new_message_waits_for_approval() {
    let (desk, outside) = scene::started("disclosure: この返信はAIが作成しました。");
    outside.hear(2, QUESTION);
    desk.run().exits(0);
    assert_eq!(outside.site.server.calls(), ["GET /messages"], "the next patrol is not due");

    patrol(&desk).exits(1);
    let id = latest(&desk, 2);
    desk.expect(&id, "needs_review", "ご連絡ありがとうございます");
    assert!(desk.read(&format!("packages/{id}/manifest.yaml")).starts_with("kind: reply\n"));
    assert_eq!(outside.site.posted(2), [""; 0]);

    desk.henshubu(&["approve", &id]).exits(0);
    desk.drop_article("post", "title: 記事", &samples::prose(1, 200));
    desk.run().exits(0);
    desk.expect(&id, "done", "");
    assert_eq!(outside.site.posted(2), [format!("{ANSWER}\n\nこの返信はAIが作成しました。")]);
    assert_eq!(
        desk.status(&id)["urls"]["thread"],
        format!("{}/proposals/2", outside.site.server.url())
    );
    assert!(!outside.site.server.calls().contains(&format!("GET /proposals/{OLD_THREAD}")));
    assert_eq!(desk.posts(), ["post"]);
    let blog = desk.git("site", &["log", "-p"]);
    assert!([QUESTION, CLIENT, "reply-"].iter().all(|private| !blog.contains(private)));
    desk.assert_audited();
}

#[test]
#[ignore = "needs Chrome"]
fn a_message_on_the_second_page_is_found() {
    let (desk, outside) = scene::started(AUTO);
    outside.hear(2, QUESTION);
    (10..30).for_each(|thread| _ = outside.site.world().say(thread, OWNER, "応募します。"));
    patrol(&desk).exits(0);
    assert_eq!(outside.site.posted(2), [ANSWER]);
    assert_eq!(desk.statuses().len(), 1);
}

#[test]
#[ignore = "needs Chrome"]
fn a_login_page_stops_the_site_until_it_is_gone() {
    let (desk, outside) = scene::started("");
    outside.hear(2, QUESTION);
    patrol(&desk).exits(1);
    let id = latest(&desk, 2);
    desk.henshubu(&["approve", &id]).exits(0);

    outside.site.world().logged_out = true;
    assert!(patrol(&desk).exits(1).stderr.contains("henshubu login crowdworks"));
    desk.expect(&id, "needs_review", "Do not resend");

    outside.site.world().logged_out = false;
    patrol(&desk).exits(0);
    assert_eq!(outside.site.posted(2), [ANSWER]);
}

#[test]
#[ignore = "needs Chrome"]
fn the_doctor_shows_what_each_selector_finds_and_sends_nothing() {
    let (desk, outside) = scene::unstarted(AUTO);
    *outside.calendar.lock() = super::calendar::feed(&[]);
    let shown = desk.henshubu(&["replies", "doctor"]).exits(1).stdout;
    assert!(shown.contains("none is recognised"), "{shown}");

    outside.site.world().say(OLD_THREAD, OWNER, "承知しました。");
    let shown = desk.henshubu(&["replies", "doctor"]).exits(0).stdout;
    assert!(
        shown.contains("the client's (佐藤 花子") && shown.contains("would offer ["),
        "{shown}"
    );

    let profile = include_str!("../../../templates/replies/crowdworks.yaml");
    desk.write("templates/replies/crowdworks.yaml", profile.replace("_senderName_", "_author_"));
    let report = desk.henshubu(&["replies", "doctor", "--json"]).exits(1).json();
    let failed = report.as_array().unwrap().iter().filter(|line| line["ok"] == false);
    assert_eq!(
        Vec::from_iter(failed.map(|line| &line["name"])),
        ["selector sender", "thread", "message 1"]
    );
    assert!(outside.site.server.calls().iter().all(|call| call.starts_with("GET ")));
}
