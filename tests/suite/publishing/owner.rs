//! What the owner does on the sites stands, and what they ask of the desk reaches the sites.

use henshubu::target::Target::{Note, Substack};

use super::scene::*;

#[test]
#[ignore = "slow"]
fn an_edit_on_the_site_is_overwritten_only_after_approval() {
    for is_published in [true, false] {
        let (desk, sites) = published();
        sites.owner_edits("川沿い", "海沿い", is_published);
        desk.steer(ID, "note_publishing");
        desk.run().exits(0);

        revise(&desk, "article.md", "歩いた", "走った");
        desk.run().exits(1);
        desk.expect(ID, "needs_review", "edited on note");
        desk.expect(ID, "needs_review", "edited on substack");
        BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, "歩いた"));

        desk.henshubu(&["approve", ID]);
        desk.run().exits(0);
        BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, "川沿いの道を走った"));
    }
}

#[test]
#[ignore = "slow"]
fn an_update_does_not_give_away_what_the_owner_has_put_a_price_on() {
    let (desk, sites) = published();
    sites.note.site().notes[0].price = 500;
    sites.substack.site().posts[0].audience = "only_paid".into();
    revise(&desk, "article.md", "歩いた", "走った");
    desk.run().exits(1);

    assert_eq!(desk.problem(ID).matches("open the post to everyone").count(), 2);
    assert_eq!(sites.note.site().notes[0].price, 500);
    assert_eq!(sites.substack.site().posts[0].audience, "only_paid");
}

#[test]
#[ignore = "slow"]
fn a_post_that_the_owner_took_down_stays_down_until_they_say_otherwise() {
    for take_down in [Sites::owner_unpublishes, Sites::owner_deletes] {
        let (desk, sites) = published();
        take_down(&sites);
        revise(&desk, "article.md", "歩いた", "走った");
        desk.run();
        assert_eq!(BOTH.map(|target| sites.live(target).len()), [0, 0]);
        desk.expect(ID, "done", "stays so");

        for target in BOTH {
            desk.henshubu(&["adopt", ID, target.name(), "--none"]).exits(0);
        }
        desk.run().exits(0);
        BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, "走った"));
    }
}

#[test]
#[ignore = "slow"]
fn withdrawal_unpublishes_or_gives_a_link_and_a_retry_brings_the_post_back_quietly() {
    let (desk, sites) = published();
    let urls = desk.status(ID)["urls"].clone();
    desk.henshubu(&["withdraw", ID]);
    run_briefly(&desk).exits(1);
    assert_eq!(BOTH.map(|target| sites.live(target).len()), [0, 1]);
    desk.expect(ID, "withdrawn", "/publish/post/");

    sites.substack.site().posts[0].is_published = false;
    desk.run().exits(0);
    desk.expect(ID, "withdrawn", "");

    desk.henshubu(&["retry", ID]);
    desk.run().exits(0);
    assert_eq!(desk.status(ID)["urls"], urls);
    BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, WORDS));
}

#[test]
#[ignore = "slow"]
fn a_note_that_has_been_sold_is_left_to_its_owner_to_withdraw() {
    let (desk, sites) = published();
    sites.note.site().notes[0].price = 500;
    desk.henshubu(&["withdraw", ID]);
    run_briefly(&desk).exits(1);

    desk.expect(ID, "withdrawn", "https://editor.note.com/notes/");
    assert_eq!(sites.live(Note).len(), 1);
}

#[test]
#[ignore = "slow"]
fn adopt_refuses_whatever_would_double_a_post_or_take_anothers() {
    let (desk, sites) = published();
    drop_for(&desk, "other", "note, substack", "title: 別の話", "まったく別の文章である。\n");
    desk.run().exits(0);
    let refusal =
        |arguments: &[&str]| desk.henshubu(&[&["adopt", ID], arguments].concat()).exits(1).stderr;

    for target in BOTH {
        assert!(refusal(&[target.name(), "--none"]).contains("twice"));
        assert!(refusal(&[target.name(), &sites.live(target)[1].0]).contains("package other"));
    }
    let elsewhere = sites.live(Substack)[0].0.replace("127.0.0.1", "localhost");
    assert!(refusal(&["substack", &elsewhere]).contains("is no post of"));
}
