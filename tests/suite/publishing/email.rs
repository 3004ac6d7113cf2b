//! A mail cannot be recalled.

use henshubu::target::Target::Substack;

use super::scene::*;
use crate::standins::substack::PUBLICATION;

#[test]
fn only_the_settings_can_turn_email_on_and_a_manifest_can_turn_it_off() {
    for (in_settings, in_manifest) in [("", true), ("send_email: true,", false)] {
        let (desk, sites) = scene();
        let url = sites.substack.server.url();
        desk.configure(&format!(
            "substack: {{publication: {PUBLICATION}, {in_settings} pace: 0s, base_url: '{url}', account_url: '{url}'}}"
        ));
        drop_for(&desk, ID, "substack", &format!("substack: {{send_email: {in_manifest}}}"), TEXT);
        desk.run().exits(0);

        sites.assert_one(&desk, Substack, WORDS);
        assert_eq!(sites.announcements(Substack), 0);
    }
}

#[test]
fn nothing_is_published_while_the_email_flag_reads_back_on() {
    let (desk, sites) = scene();
    desk.configure(&sites.settings(false));
    sites.substack.site().switches.ignores_email_flag = true;
    drop_for(&desk, ID, "substack", "", TEXT);
    run_briefly(&desk).exits(1);

    desk.expect(ID, "needs_review", "email could not be turned off");
    assert_eq!((sites.live(Substack).len(), sites.announcements(Substack)), (0, 0));
}

#[test]
#[ignore = "slow"]
fn allowing_email_later_mails_no_update() {
    let (desk, sites) = scene();
    desk.configure(&sites.settings(false));
    drop_walk(&desk, "");
    desk.run().exits(0);
    desk.configure(&sites.settings(true));
    revise(&desk, "article.md", "歩いた", "走った");
    desk.run().exits(0);

    sites.assert_one(&desk, Substack, "走った");
    assert_eq!(sites.announcements(Substack), 0);
}
