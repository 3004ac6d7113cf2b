//! The first brake.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::scene::{self, ANSWER, AUTO, QUESTION, latest, packages, patrol};
use crate::standins::crowdworks::{OWNER, Quirk};
use crate::support::sweep::kill_everywhere;

#[test]
#[ignore = "needs Chrome"]
fn no_command_and_no_deletion_brings_a_second_reply() {
    let (desk, outside) = scene::started(AUTO);
    outside.site.world().thread(2).quirk = Some(Quirk::SendsByScript);
    outside.hear(2, QUESTION);
    patrol(&desk).exits(0);
    let id = latest(&desk, 2);

    for word in ["retry", "sending", "received"] {
        desk.write(&format!("packages/{id}/reply.txt"), "別の返信です。");
        fs::remove_dir_all(desk.path(&format!("packages/{id}/receipts"))).unwrap();
        desk.steer(&id, word);
        desk.run().exits(0);
        desk.expect(&id, "done", "");
    }
    fs::remove_dir_all(desk.path("packages")).unwrap();
    patrol(&desk).exits(0);
    fs::remove_dir_all(desk.path(".henshubu")).unwrap();
    patrol(&desk).exits(0);
    assert_eq!(outside.site.posted(2), [ANSWER]);
}

#[test]
#[ignore = "needs Chrome"]
fn a_reply_that_cannot_be_found_is_never_sent_again() {
    let (desk, outside) = scene::started(AUTO);
    outside.site.world().thread(2).quirk = Some(Quirk::SwallowsReplies);
    outside.hear(2, QUESTION);
    patrol(&desk).exits(1);
    let id = latest(&desk, 2);
    outside.site.world().thread(2).quirk = None;
    for word in ["retry", "approved"] {
        desk.steer(&id, word);
        desk.run().exits(1);
        desk.expect(&id, "needs_review", "may have been sent");
    }

    // Even a patrol that has forgotten the message, in a desk that has lost the package and its log.
    fs::remove_dir_all(desk.path("packages")).unwrap();
    let forgetful =
        desk.read(".henshubu/state/patrol.json").replace(&id, "").replace("/messages/", "/");
    desk.write(".henshubu/state/patrol.json", forgetful);
    patrol(&desk).exits(1);
    desk.expect(&id, "needs_review", "may have been sent");
    assert_eq!(outside.site.posted(2), [ANSWER]);
}

#[test]
#[ignore = "needs Chrome"]
fn a_draft_that_has_been_overtaken_is_not_sent() {
    let (desk, outside) = scene::started("");
    (2..=5).for_each(|thread| _ = outside.hear(thread, &format!("{thread}件目のご相談です。")));
    patrol(&desk).exits(1);
    let [by_owner, by_client, unapproved, deleted] =
        [2, 3, 4, 5].map(|thread| latest(&desk, thread));

    desk.henshubu(&["approve", &by_owner, &by_client]).exits(0);
    outside.site.world().say(2, OWNER, "自分で返信します。");
    outside.hear(3, "追伸です。");
    desk.run();
    desk.expect(&by_owner, "skipped", "You have answered");
    desk.expect(&by_client, "skipped", "newer message");

    outside.site.world().say(4, OWNER, "自分で返信します。");
    fs::remove_dir_all(desk.path(&format!("packages/{deleted}"))).unwrap();
    outside.site.world().thread(5).messages[0].number += 100;
    patrol(&desk).exits(1);
    desk.expect(&unapproved, "skipped", "You have answered");
    assert_eq!([3, 5].map(|thread| packages(&desk, thread).len()), [2, 0]);
    assert!((2..=5).all(|thread| outside.site.posted(thread).is_empty()));
}

#[test]
#[ignore = "needs Chrome"]
fn a_profile_pasted_with_other_spaces_and_accents_sends_and_forbids_the_same() {
    let (desk, outside) = scene::started(AUTO);
    let profile = include_str!("../../../templates/replies/crowdworks.yaml");
    let pasted = profile.replace("], [", "],\u{A0}[").replace("ジを投稿", "シ\u{3099}を投稿");
    desk.write("templates/replies/crowdworks.yaml", pasted);
    outside.hear(2, QUESTION);
    outside.site.world().thread(3).quirk = Some(Quirk::SendButtonAgrees);
    outside.hear(3, "契約のご相談です。");
    patrol(&desk).exits(1);
    assert_eq!(outside.site.posted(2), [ANSWER]);
    desk.expect(&latest(&desk, 3), "needs_review", "forbids under `never`");
}

#[test]
#[ignore = "needs Chrome"]
fn any_doubt_about_the_page_means_no_click() {
    let (desk, outside) = scene::started(AUTO);
    desk.configure(&format!("retry: {{first: 1h, longest: 1h}}\n{}", outside.settings(AUTO)));
    let doubts = [
        (2, Some(Quirk::TwoBoxes), "reply boxes: 2"),
        (3, Some(Quirk::TwoSendButtons), "send buttons: 2"),
        (4, Some(Quirk::ContractButtonInDisguise), "forbids under `never`"),
        (8, Some(Quirk::SendButtonAgrees), "forbids under `never`"),
        (5, Some(Quirk::MessageWhileTyping), "nothing was pressed"),
        (6, None, "cannot be told"),
    ];
    outside.site.world().say(6, "", "どなたかのメッセージ");
    outside.site.world().thread(7).folded = 1;
    outside.hear(7, QUESTION);
    for (thread, quirk, _) in doubts {
        outside.site.world().thread(thread).quirk = quirk;
        outside.hear(thread, &format!("{thread}件目のご相談です。"));
    }
    assert!(
        patrol(&desk).exits(1).stderr.contains("/proposals/7#scroll_to_message shows no messages")
    );
    for (thread, _, words) in doubts {
        desk.expect(&latest(&desk, thread), "needs_review", words);
    }
    assert!(outside.site.server.calls().iter().all(|call| call.starts_with("GET ")));

    // Nothing was pressed, so the reply can still go out once the page is in order.
    outside.site.world().thread(5).quirk = None;
    desk.steer(&latest(&desk, 5), "retry");
    desk.run();
    assert_eq!(outside.site.posted(5), [ANSWER]);
}

#[test]
#[ignore = "needs Chrome"]
fn the_desk_does_not_answer_itself_under_a_wrong_name() {
    let (desk, outside) = scene::started(AUTO);
    patrol(&desk).exits(0);
    outside.site.world().thread(2).quirk = Some(Quirk::OwnUnmarked);
    outside.site.world().say(2, OWNER, "ぜひ担当させてください。");
    let settings = outside.settings(AUTO).replace(OWNER, "やまだ");
    desk.configure(&format!("retry: {{first: 1h, longest: 1h}}\n{settings}"));
    patrol(&desk).exits(1);
    let id = latest(&desk, 2);
    desk.expect(&id, "needs_review", "yet to recognise a message of yours");
    assert_eq!(outside.site.posted(2), [""; 0]);

    desk.henshubu(&["approve", &id]).exits(0);
    desk.run().exits(1);
    let waits_with = |words: &str| {
        patrol(&desk).exits(1);
        let problems = serde_json::Value::from(packages(&desk, 2)).to_string();
        assert!(problems.contains(words), "{problems}");
    };
    waits_with("a reply that the desk sent");
    outside.site.world().thread(2).folded = 2;
    outside.site.world().say(2, OWNER, "補足です。");
    waits_with("shows no message of yours");
    assert_eq!((outside.site.posted(2), outside.llm.asked().len()), (vec![ANSWER.to_owned()], 1));
}

#[test]
#[ignore = "needs Chrome"]
fn two_bots_do_not_talk_all_night() {
    let (mut desk, outside) = scene::started("send: auto, cap: {thread: 1, day: 2}");
    for (thread, text) in [(2, "はい。"), (2, "はい。"), (3, "三件目です。"), (4, "四件目です。")]
    {
        outside.hear(thread, text);
        patrol(&desk);
    }
    assert_eq!([2, 3, 4].map(|thread| outside.site.posted(thread).len()), [1, 1, 0]);
    desk.expect(&latest(&desk, 2), "needs_review", "this thread has reached its cap");
    desk.expect(&latest(&desk, 4), "needs_review", "the desk has reached its cap");

    desk.set_env("HENSHUBU_TEST_CLOCK", "25h");
    outside.hear(2, "おはようございます。");
    patrol(&desk);
    assert_eq!(outside.site.posted(2).len(), 2);
}

#[test]
#[ignore = "needs Chrome"]
fn a_kill_at_any_step_leaves_at_most_one_reply() {
    let unknown = AtomicUsize::new(0);
    let set_up = || {
        let (desk, outside) = scene::unstarted(AUTO);
        let memory = r#"{"format": 1, "since": "2020-01-01T00:00:00Z", "rows": {}, "noticed": [], "list": {}, "mail": {}}"#;
        desk.write(".henshubu/state/patrol.json", memory);
        outside.apply();
        (desk, outside)
    };
    let points = kill_everywhere(set_up, |desk, outside| {
        desk.run();
        let ([status], posted) = (&desk.statuses()[..], outside.site.posted(scene::OLD_THREAD))
        else {
            panic!("not one package: {:?}", desk.statuses());
        };
        if status["state"] == "done" {
            assert_eq!(posted, [ANSWER]);
        } else {
            assert!(status["problem"].as_str().unwrap().contains("may have been sent"), "{status}");
            assert!(posted.len() <= 1);
            unknown.fetch_add(1, Ordering::Relaxed);
        }
    });
    // Only a kill between the intent and the click leaves the outcome unknown.
    assert!(points > 20 && (1..=6).contains(&unknown.into_inner()), "{points} kill points");
}
