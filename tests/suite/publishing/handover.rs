//! Where a site will not take a post from the desk, the owner finishes the draft.

use henshubu::target::Target::{Note, Substack};

use super::scene::*;
use crate::standins::note::{Status, Switches};

#[test]
#[ignore = "slow"]
fn a_challenge_leaves_a_finished_draft_and_the_owners_version_becomes_the_baseline() {
    let (desk, sites) = scene();
    sites.note.site().switches.announces_challenge = true;
    drop_walk(&desk, "tags: [散歩]");
    run_briefly(&desk).exits(1);

    let draft = sites.note.site().notes[0].clone();
    desk.expect(ID, "needs_review", &format!("https://editor.note.com/notes/{}/edit/", draft.key));
    desk.expect(ID, "needs_review", "#散歩");
    assert!(draft.cover.is_some() && draft.draft.unwrap().body.contains("<img"));
    sites.assert_one(&desk, Substack, WORDS);

    let mut site = sites.note.site();
    let text = site.notes[0].draft.as_mut().unwrap();
    text.body = text.body.replace(WORDS, "持ち主が書き直した一文。");
    site.notes[0].publish();
    drop(site);
    desk.run().exits(0);
    sites.assert_one(&desk, Note, "書き直した");
    assert_eq!(sites.note.site().puts, 0);

    sites.note.site().switches.announces_challenge = false;
    revise(&desk, "article.md", "歩いた", "走った");
    desk.run().exits(0);
    sites.assert_one(&desk, Note, "走った");
    assert_eq!(sites.announcements(Note), 0);
}

#[test]
#[ignore = "slow"]
fn when_a_challenge_lifts_the_desk_publishes_unless_the_owner_has_begun() {
    for has_begun in [false, true] {
        let (desk, sites) = scene();
        sites.note.site().switches.announces_challenge = true;
        drop_for(&desk, ID, "note", "", TEXT);
        run_briefly(&desk).exits(1);
        if has_begun {
            sites.note.site().notes[0].draft.as_mut().unwrap().body.push_str("<p>書きかけ</p>");
        }
        sites.note.site().switches.announces_challenge = false;
        run_briefly(&desk);

        let note = sites.note.site().notes[0].clone();
        assert_eq!(note.status == Status::Published, !has_begun);
        assert_eq!(note.draft.is_some_and(|text| text.body.contains("書きかけ")), has_begun);
    }
}

#[test]
#[ignore = "slow"]
fn a_challenged_update_waits_as_a_pending_draft() {
    let (desk, sites) = published();
    sites.note.site().switches.announces_challenge = true;
    revise(&desk, "article.md", "歩いた", "走った");
    run_briefly(&desk).exits(1);
    desk.expect(ID, "needs_review", "draft_reedit=true");
    sites.assert_one(&desk, Note, "歩いた");

    sites.note.site().notes[0].publish();
    desk.run().exits(0);
    sites.assert_one(&desk, Note, "走った");
}

#[test]
#[ignore = "slow"]
fn a_refusal_is_not_repeated_until_a_person_retries() {
    let none = Switches::default;
    for (switches, words, puts) in [
        (Switches { refuses_pictures: true, ..none() }, "the picture river.png", 0),
        (Switches { refuses_covers: true, ..none() }, "1280:670", 0),
        (Switches { disowns_pictures: true, ..none() }, "利用できない内容", 1),
        (Switches { enforces_challenge: Some(201), ..none() }, "required_recaptcha", 1),
        (Switches { enforces_challenge: Some(403), ..none() }, "required_recaptcha", 1),
        (Switches { enforces_challenge: Some(500), ..none() }, "500", 3),
        (Switches { title_limit: Some(2), ..none() }, "タイトル", 1),
        (Switches { daily_limit: Some(0), ..none() }, "上限", 1),
    ] {
        let (desk, sites) = scene();
        sites.note.site().switches = switches;
        drop_for(&desk, ID, "note", "", TEXT);
        let daemon = desk.watch();
        desk.await_state(ID, "needs_review");
        desk.expect(ID, "needs_review", words);
        let calls = sites.note.server.calls().len();
        assert!(crate::support::eventually(|| sites.note.server.calls().len() > calls + 6));
        assert_eq!(sites.note.site().puts, puts, "{words}");
        assert!(sites.note.site().notes[0].draft.as_ref().unwrap().body.contains(WORDS));

        sites.note.site().switches = none();
        desk.henshubu(&["retry", ID]);
        desk.await_state(ID, "done");
        drop(daemon);
        sites.assert_one(&desk, Note, "<img");
    }
}

#[test]
#[ignore = "slow"]
fn a_draft_with_a_refused_picture_is_done_once_the_owner_publishes_it() {
    let (desk, sites) = scene();
    sites.note.site().switches.refuses_pictures = true;
    sites.substack.site().switches.refuses_pictures = true;
    drop_walk(&desk, "");
    run_briefly(&desk).exits(1);
    assert_eq!(desk.problem(ID).matches("refused the picture river.png").count(), 2);

    sites.owner_edits("", "", true);
    desk.run().exits(0);
    BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, WORDS));
}

#[test]
#[ignore = "slow"]
fn a_draft_that_the_owner_has_scheduled_or_deleted_is_left_so() {
    for status in [Status::Reserved, Status::Deleted] {
        let (desk, sites) = scene();
        sites.note.site().switches.announces_challenge = true;
        drop_for(&desk, ID, "note", "", TEXT);
        run_briefly(&desk);
        sites.note.site().switches.announces_challenge = false;
        sites.note.site().notes[0].status = status;
        run_briefly(&desk);

        assert_eq!((sites.made(Note), sites.note.site().puts), (1, 0));
        assert!(desk.problem(ID).contains(if status == Status::Deleted {
            "stays so"
        } else {
            "scheduled"
        }));
    }
}

#[test]
#[ignore = "slow"]
fn a_substack_draft_that_the_owner_has_scheduled_waits_however_the_site_tells_it() {
    for omits_schedules in [false, true] {
        let (desk, sites) = scene();
        sites.substack.site().switches.refuses_pictures = true;
        sites.substack.site().switches.omits_schedules = omits_schedules;
        drop_for(&desk, ID, "substack", "", TEXT);
        run_briefly(&desk);
        sites.substack.site().switches.refuses_pictures = false;
        sites.substack.site().posts[0].schedules.push(jiff::Timestamp::MAX);
        desk.steer(ID, "retry");
        run_briefly(&desk);

        desk.expect(ID, "needs_review", "scheduled");
        assert_eq!(sites.substack.site().publishes, 0);
    }
}
