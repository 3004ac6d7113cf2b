//! What arrives on each site, and how it is updated.

use henshubu::target::Target;

use super::scene::*;
use crate::support::samples;

const RICH: &str = "\
｜編集部《へんしゅうぶ》の朝は、式 $x^2$ から始まる[^1]。

![川](river.png)

## 道順

https://example.com/route

https://note.com/someone/n/n0123456789ab

## 持ち物

| 品 | 数 |
|---|---|
| **水筒** | 1 |

## 記録

```sh
echo \"**そのまま**\"
```

## 帰り道

[^1]: 脚注である。
";

#[test]
fn a_drop_reaches_three_addresses_in_order() {
    let (desk, sites) = scene();
    drop_for(&desk, ID, "substack, note, blog", "", TEXT);
    desk.run().exits(0);

    desk.expect(ID, "done", "");
    assert_eq!(desk.posts(), [ID]);
    for target in BOTH {
        sites.assert_one(&desk, target, WORDS);
        assert_eq!((sites.made(target), sites.announcements(target)), (1, 1));
    }
    let history = desk.read("packages/walk/history.jsonl");
    let at = |words: &str| history.find(words).unwrap_or_else(|| panic!("no {words} in {history}"));
    assert!(at("blog: a browser has read it") < at("note: published at"));
    assert!(at("note: a browser has read it") < at("substack: published at"));
}

#[test]
fn tags_magazines_cards_sections_and_covers_arrive() {
    let (desk, sites) = scene();
    sites.note.site().magazines.insert("m0a1".into(), "散歩の記録".into());
    sites.substack.site().sections.insert(31, "Walks".into());
    sites.substack.site().tags.insert("t1".into(), "node.js".into());
    sites.substack.site().write("An older post", "Other words.").publish().slug = Some(ID.into());
    let keys = "tags: [散歩, Node.js]\nnote: {magazines: [散歩の記録]}\nsubstack: {subtitle: 副題, section: walks}";
    drop_for(&desk, ID, "note, substack", keys, &format!("{RICH}\n{}", samples::prose(3, 3500)));
    desk.run().exits(0);

    let note = sites.note.site().published().remove(0);
    assert_eq!(
        (note.tags, note.magazines),
        (vec!["#node_js".into(), "#散歩".into()], vec!["m0a1".into()])
    );
    assert!(
        note.cover.is_some() && note.live.body.contains("<table-of-contents"),
        "{}",
        note.live.body
    );
    assert_eq!(note.live.body.matches("embedded-content-key=\"emb").count(), 2);
    assert!(desk.henshubu(&["log", ID]).stdout.contains("`Node.js` becomes `Node_js`"));

    let post = sites.substack.site().published().remove(1);
    assert_eq!(sites.substack.site().tags_of(&post), ["散歩", "node.js"]);
    assert_eq!((post.subtitle.as_deref(), post.section_id), (Some("副題"), Some(31)));
    assert_eq!(post.slug, Some(format!("walk-{}", post.id)));
    assert!(post.cover_image.unwrap().ends_with("_1280x670.png"));
    sites.assert_no_offence();
}

#[test]
#[ignore = "slow"]
fn an_update_keeps_the_address_tells_nobody_and_uploads_only_what_changed() {
    let (desk, sites) = published();
    let uploads = || [sites.note.site().uploads, sites.substack.site().uploads];
    let (urls, before) = (desk.status(ID)["urls"].clone(), uploads());
    sites.note.site().switches.update_moves_date = true;

    revise(&desk, "article.md", "歩いた", "走った");
    revise(&desk, "manifest.yaml", "cover:", "slug: moved\ncover:");
    desk.run().exits(0);
    assert_eq!((desk.status(ID)["urls"].clone(), uploads()), (urls, before));

    desk.write("packages/walk/river.png", samples::png(240, 20, 2));
    desk.write("packages/walk/cover.png", samples::cover(200));
    desk.steer(ID, "retry");
    desk.run().exits(0);
    assert_eq!(uploads(), before.map(|count| count + 2));
    BOTH.into_iter().for_each(|target| sites.assert_one(&desk, target, "走った"));
}

#[test]
#[ignore = "slow"]
fn an_update_of_tags_alone_goes_out_and_an_unchanged_article_does_not() {
    let (desk, sites) = scene();
    drop_walk(&desk, "tags: [朝, 川]");
    desk.run().exits(0);
    revise(&desk, "manifest.yaml", "川", "道");
    desk.run().exits(0);
    revise(&desk, "article.md", "\n\n", "\n\n<!-- 自分用 -->\n\n");
    desk.run().exits(0);

    let (note, substack) = (sites.note.site(), sites.substack.site());
    assert_eq!(note.notes[0].tags, ["#道", "#朝"]);
    assert_eq!(substack.tags_of(&substack.posts[0]), ["朝", "道"]);
    assert_eq!((note.puts, substack.publishes), (2, 2));
}

#[test]
#[ignore = "slow"]
fn a_name_that_the_account_lacks_fails_before_any_draft_is_made() {
    let (desk, sites) = scene();
    sites.substack.site().sections.insert(31, "Walks".into());
    drop_walk(&desk, "note: {magazines: [日記]}\nsubstack: {section: Wakls}");
    desk.run().exits(1);

    desk.expect(ID, "failed", "no magazine `日記`");
    desk.expect(ID, "failed", "name one of `Walks`");
    assert_eq!(BOTH.map(|target| sites.made(target)), [0, 0]);
}

#[test]
#[ignore = "slow"]
fn a_card_that_note_cannot_make_is_a_link_and_a_slug_that_substack_cuts_is_followed() {
    let (desk, sites) = scene();
    sites.note.site().switches.embeds_fail = true;
    sites.note.site().switches.tag_length_limit = Some(2);
    sites.substack.site().switches.slug_limit = Some(3);
    drop_for(&desk, ID, "note, substack", "tags: [散歩, 長すぎる札]", RICH);
    desk.run().exits(0);

    sites.assert_one(&desk, Target::Note, "href=\"https://example.com/route\"");
    assert!(desk.henshubu(&["log", ID]).stdout.contains("1 of the 2 tags"));
    assert!(desk.status(ID)["urls"]["substack"].as_str().unwrap().ends_with("/p/wal"));
}

#[test]
#[ignore = "slow"]
fn a_paid_article_needs_explicit_targets() {
    let (desk, sites) = scene();
    desk.drop_article(
        "paid",
        "title: 有料\nsubstack: {audience: only_paid}\n",
        &samples::prose(1, 400),
    );
    desk.run().exits(1);
    desk.expect("paid", "failed", "targets");
    assert!(desk.posts().is_empty() && sites.made(Target::Note) == 0);

    drop_for(&desk, ID, "substack", "substack: {audience: only_paid}", &samples::prose(2, 400));
    desk.run();
    desk.expect(ID, "done", "");
    assert_eq!(sites.substack.site().published()[0].audience, "only_paid");
}

#[test]
#[ignore = "needs Chrome"]
fn the_sites_own_rewriting_and_pop_up_raise_no_alarm_but_a_duplicate_does() {
    let (desk, sites) = scene();
    let desk = desk.with_browser();
    drop_for(
        &desk,
        ID,
        "blog, note, substack",
        "tags: [散歩]",
        &format!("{RICH}\n{}", samples::prose(3, 3500)),
    );
    desk.run().exits(0);
    desk.expect(ID, "done", "");

    sites.substack.site().switches.translates_pop_up = true;
    sites.owner_posts(TITLE, WORDS);
    let verdict = desk.henshubu(&["verify", ID, "--json"]).exits(1).stdout;
    let counts = ["\"duplicate_post\"", "\"kind\""].map(|word| verdict.matches(word).count());
    assert!(counts[0] >= 2 && counts[0] == counts[1], "{verdict}");
}
