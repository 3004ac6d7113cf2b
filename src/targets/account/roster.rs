//! Every post of one of an account's lists, without reading a long list through for each article.
//!
//! A short list is read whole each time. A long one is read whole once and cached; after that its
//! newest pages are read until one holds nothing new, and the cache is believed only if it then has
//! exactly as many posts as the site counts. A reading that is cut short is resumed.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ListPage, Listed};
use crate::stop::Stop;
use crate::{clock, durable, record};

/// The length up to which a list is always read whole.
const SHORT: usize = 200;
/// A count cannot show that an old post was retitled, so the cache lasts no longer than this.
const FRESH_FOR: Duration = Duration::from_hours(7 * 24);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Roster {
    begun: Timestamp,
    /// The page that the first reading has come to, until it has reached the end.
    unread: Option<usize>,
    /// Newest first.
    posts: Vec<Listed>,
}

/// All the posts of the list whose pages `read` gives, cached in the file `cache`.
pub fn all(
    cache: &Path,
    now: Timestamp,
    mut read: impl FnMut(usize) -> Result<ListPage, Stop>,
) -> Result<Vec<Listed>, Stop> {
    let is_fresh = |roster: &Roster| clock::between(roster.begun, now) < FRESH_FOR;
    // A cache that cannot be read is as good as none.
    let cached = record::read::<Roster>(cache).ok().flatten().filter(is_fresh);
    let was_cached = cached.is_some();
    let mut roster = cached.unwrap_or_default();
    let mut refresh = || {
        if !(was_cached && roster.read_on(&mut read).and_then(|()| roster.top_up(&mut read))?) {
            roster = Roster { begun: now, unread: Some(0), posts: Vec::new() };
            roster.read_on(&mut read)?;
        }
        Ok::<_, Stop>(())
    };
    let refreshed = refresh();
    if roster.posts.len() > SHORT {
        record::write(cache, &roster)?;
    } else if was_cached {
        durable::remove(cache)?;
    }
    refreshed.map(|()| roster.posts)
}

impl Roster {
    fn read_on(
        &mut self,
        read: &mut impl FnMut(usize) -> Result<ListPage, Stop>,
    ) -> Result<(), Stop> {
        let mut known: HashSet<_> = self.posts.iter().map(|post| post.id.clone()).collect();
        while let Some(number) = self.unread {
            let page = read(number)?;
            self.unread = (!page.is_last).then_some(number + 1);
            self.posts.extend(page.posts.into_iter().filter(|post| known.insert(post.id.clone())));
        }
        Ok(())
    }

    /// Takes in what is new, and says whether the result agrees with the site's count.
    fn top_up(
        &mut self,
        read: &mut impl FnMut(usize) -> Result<ListPage, Stop>,
    ) -> Result<bool, Stop> {
        let known: HashSet<_> = self.posts.iter().map(|post| post.id.clone()).collect();
        let (mut newest, mut number) = (Vec::new(), 0);
        let total = loop {
            let page = read(number)?;
            let has_news = page.posts.iter().any(|post| !known.contains(&post.id));
            newest.extend(page.posts);
            if page.is_last || !has_news {
                break page.total;
            }
            number += 1;
        };
        let mut seen = HashSet::new();
        newest.append(&mut self.posts);
        newest.retain(|post| seen.insert(post.id.clone()));
        self.posts = newest;
        Ok(total.is_none_or(|total| total == self.posts.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads a list of these ids, 20 to a page, within `calls` calls. Returns the calls left too.
    fn read(cache: &Path, ids: &[usize], mut calls: usize) -> (Option<Vec<usize>>, usize) {
        let listed = |id: &usize| Listed { id: id.to_string(), title: String::new(), slug: None };
        let posts = all(cache, Timestamp::UNIX_EPOCH, |page| {
            calls = calls.checked_sub(1).ok_or(Stop::Cancelled)?;
            let posts = ids.iter().skip(page * 20).take(20).map(listed).collect();
            Ok(ListPage { posts, total: Some(ids.len()), is_last: (page + 1) * 20 >= ids.len() })
        });
        let ids = |posts: Vec<Listed>| posts.iter().map(|post| post.id.parse().unwrap()).collect();
        (posts.ok().map(ids), calls)
    }

    #[test]
    fn a_long_list_is_read_through_once_even_in_several_sittings() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, mut ids) = (folder.path().join("list.json"), Vec::from_iter(0..10_000));
        assert_eq!(read(&cache, &ids, 300), (None, 0));
        ids.insert(0, 10_000);
        assert_eq!(read(&cache, &ids, 203), (Some(ids.clone()), 0));
        ids.insert(0, 10_001);
        assert_eq!(read(&cache, &ids, 2), (Some(ids), 0));
    }

    #[test]
    fn a_post_that_comes_or_goes_deep_in_the_list_is_noticed() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, mut ids) = (folder.path().join("list.json"), Vec::from_iter(0..500));
        read(&cache, &ids, 99);
        ids.insert(400, 500);
        assert_eq!(read(&cache, &ids, 99).0.as_ref(), Some(&ids));
        ids.remove(300);
        assert_eq!(read(&cache, &ids, 99).0, Some(ids));
    }
}
