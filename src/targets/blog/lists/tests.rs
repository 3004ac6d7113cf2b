use jiff::tz::TimeZone;

use super::*;
use crate::targets::blog::table::tests::apply;
use crate::yaml::values::When;

/// A site that is changed only through the sheets that each change reports as altered.
#[derive(Default)]
struct Site {
    record: BTreeMap<String, Vec<u8>>,
    sheets: BTreeMap<String, View>,
}

impl Site {
    fn change(&mut self, change: impl FnOnce(&mut Lists<'_>)) -> usize {
        let mut lists = Lists::open(&self.record).unwrap();
        change(&mut lists);
        let altered = lists.altered().unwrap();
        for (sheet, exists) in &altered {
            self.sheets.remove(&sheet.address());
            self.sheets.extend(exists.then(|| (sheet.address(), lists.view(sheet).unwrap())));
        }
        let writes = lists.writes();
        apply(&mut self.record, writes);
        altered.len()
    }

    /// What a reader finds by following "older" from the front, checking the links back.
    fn read(&self, list: &List) -> Vec<&Card> {
        let (mut cards, mut from) = (Vec::new(), None);
        let mut next = Some(list.address(None)).filter(|front| self.sheets.contains_key(front));
        while let Some(address) = next {
            let view = &self.sheets[&address];
            assert_eq!(view.newer, from.replace(address));
            cards.extend(&view.posts);
            next = view.older.clone();
        }
        cards
    }
}

fn card(name: usize, day: i64) -> Card {
    let date = When::at(Timestamp::from_second(day * 86_400).unwrap(), &TimeZone::UTC);
    let (title, summary, cover) = Default::default();
    Card { slug: format!("p{name}"), date, title, summary, cover }
}

fn tags(names: &[&str]) -> Vec<Tag> {
    Tag::all(&names.iter().map(|name| name.to_string()).collect::<Vec<_>>())
}

fn listed<'a>((card, tags): &'a (Card, Vec<Tag>)) -> Listed<'a> {
    Listed { slug: &card.slug, moment: card.moment(), tags }
}

#[test]
fn readers_find_every_post_once_and_in_order_after_any_changes() {
    let (mut random, mut site) = (fastrand::Rng::with_seed(7), Site::default());
    let mut posts = BTreeMap::new();
    for round in 0..90 {
        site.change(|lists| {
            for _ in 0..8 {
                let name = if round < 60 {
                    random.usize(..250)
                } else {
                    random.usize(..40) + (round - 60) * 8
                };
                let was = posts.remove(&name);
                if round >= 60 || random.u8(..8) == 0 {
                    was.iter().for_each(|was| lists.remove(listed(was)).unwrap());
                    continue;
                }
                let post = (card(name, random.i64(0..12)), tags(&["a", "b"][..random.usize(..3)]));
                lists.put(&post.0, &post.1, was.as_ref().map(listed)).unwrap();
                posts.insert(name, post);
            }
        });
        for list in [List::Archive, List::Tag("a".into()), List::Tag("b".into())] {
            let mut found = site.read(&list);
            assert!(found.is_sorted_by(|a, b| a.moment() >= b.moment()));
            let on_it = posts.values().filter(|(_, tags)| List::of(tags).contains(&list));
            let mut wanted: Vec<_> = on_it.map(|(card, _)| card).collect();
            for cards in [&mut found, &mut wanted] {
                cards.sort_by_key(|card| &card.slug);
            }
            assert_eq!(found, wanted, "{list:?} in round {round}");
        }
    }
    site.change(|lists| posts.values().for_each(|post| lists.remove(listed(post)).unwrap()));
    assert_eq!(Vec::from_iter(site.sheets.keys()), ["", "feed.xml", "sitemap.xml", "tags/"]);
}

#[test]
fn a_change_to_a_long_list_alters_few_sheets() {
    let (mut site, ai) = (Site::default(), tags(&["AI"]));
    site.change(|lists| (0..1010).for_each(|n| lists.put(&card(n, n as i64), &ai, None).unwrap()));
    assert_eq!(site.sheets["sitemap.xml"].parts.len(), 5);
    assert_eq!(site.change(|lists| lists.put(&card(2000, 2000), &ai, None).unwrap()), 5);
    assert_eq!(site.change(|lists| lists.put(&card(2001, 3), &ai, None).unwrap()), 7);
    assert_eq!(site.change(|lists| lists.remove(listed(&(card(5, 5), ai))).unwrap()), 7);
}

#[test]
fn past_the_free_ones_a_tag_has_to_earn_its_page() {
    let mut site = Site::default();
    site.change(|lists| {
        for n in 0..FREE_TAGS + 50 {
            lists.put(&card(n, 0), &tags(&[&format!("t{n}")]), None).unwrap();
        }
    });
    assert_eq!(site.sheets["tags/"].tags.len(), FREE_TAGS);
    for n in 1..=POSTS_FOR_A_TAG {
        site.change(|lists| lists.put(&card(1000 + n, 0), &tags(&["late"]), None).unwrap());
        let shown = if n == POSTS_FOR_A_TAG { n } else { 0 };
        assert_eq!(site.read(&List::Tag("late".into())).len(), shown);
    }
}

#[test]
fn tags_have_distinct_ascii_addresses() {
    let all = tags(&["AI", "ａｉ", "C", "C++", "C#", "Claude Code", "自動化", "../..", " "]);
    let slugs: Vec<_> = all.iter().map(|tag| tag.slug.as_str()).collect();
    assert_eq!((slugs.len(), slugs[0], slugs[1], slugs[4]), (7, "ai", "c", "claude-code"));
    assert!(slugs.concat().bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-')));
}
