//! The files that show the lists: which ones a change touches, and what each holds.

use serde::Serialize;

use super::{Card, List, Lists, Tag};
use crate::stop::Stop;
use crate::text;

const FEED_POSTS: usize = 20;

/// One file that is made from the lists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sheet {
    /// A list's numbered page, or with no number its front.
    Page(List, Option<usize>),
    /// The Atom feed.
    Feed,
    /// The page that names every tag.
    Tags,
}

impl Sheet {
    /// Its address below the site's.
    pub fn address(&self) -> String {
        match self {
            Self::Page(list, number) => list.address(*number),
            Self::Feed => "feed.xml".into(),
            Self::Tags => "tags/".into(),
        }
    }

    /// Its path in the site.
    pub fn path(&self) -> String {
        let address = self.address();
        if address.ends_with(".xml") { address } else { address + "index.html" }
    }

    /// The template that it is made from.
    pub fn template(&self) -> &'static str {
        match self {
            Self::Page(List::Archive, _) => "index.html",
            Self::Page(List::Sitemap, _) => "sitemap.xml",
            Self::Page(List::Tag(_), _) => "tag.html",
            Self::Feed => "feed.xml",
            Self::Tags => "tags.html",
        }
    }
}

/// What a sheet's template is given. Addresses are below the site's.
#[derive(Debug, Default, Serialize)]
pub struct View {
    /// The posts, newest first.
    pub posts: Vec<Card>,
    /// The page's number, unless it is a front.
    pub number: Option<usize>,
    /// The page with the next newer posts.
    pub newer: Option<String>,
    /// The page with the next older posts.
    pub older: Option<String>,
    /// The name of the tag whose list this is.
    pub tag: Option<String>,
    /// On the page of tags, all that have pages.
    pub tags: Vec<Tag>,
    /// In a sitemap that is too long for one file, its parts.
    pub parts: Vec<String>,
}

impl Lists<'_> {
    /// The sheets that the changes so far may have altered, each with whether it still exists.
    pub fn altered(&mut self) -> Result<Vec<(Sheet, bool)>, Stop> {
        let mut sheets = Vec::new();
        for list in Vec::from_iter(self.touched.keys().cloned()) {
            let (filed, touched) = (self.filed(&list)?, &self.touched[&list]);
            if filed.or(touched.filed).is_none() {
                continue;
            }
            let (before, now) = (touched.filed.unwrap_or(0), filed.unwrap_or(0));
            // The last page that both have links to a different one if their number has changed.
            let settled = if before == now { now } else { before.min(now).saturating_sub(1) };
            let numbers =
                (1..=before.max(now)).filter(|n| *n > settled || touched.pages.contains(n));
            sheets.extend(numbers.map(|n| (Sheet::Page(list.clone(), Some(n)), n <= now)));
            sheets.extend((list == List::Archive).then_some((Sheet::Feed, true)));
            sheets.push((Sheet::Page(list, None), filed.is_some()));
        }
        sheets.extend(self.tags_changed.then_some((Sheet::Tags, true)));
        Ok(sheets)
    }

    /// What a sheet shows.
    pub fn view(&mut self, sheet: &Sheet) -> Result<View, Stop> {
        match sheet {
            Sheet::Page(list, number) => self.page_view(list, *number),
            Sheet::Feed => {
                let mut posts = self.page_view(&List::Archive, None)?.posts;
                posts.truncate(FEED_POSTS);
                Ok(View { posts, ..View::default() })
            }
            Sheet::Tags => {
                let mut tags = self.shown_tags()?;
                tags.sort_by_cached_key(|tag| text::fold(&tag.name));
                Ok(View { tags, ..View::default() })
            }
        }
    }

    fn page_view(&mut self, list: &List, number: Option<usize>) -> Result<View, Stop> {
        let length = self.length(list)?;
        let filed = list.filed(length);
        let (first, last) = number.map_or((filed + 1, length), |number| (number, number));
        let mut view = View {
            number,
            newer: number.map(|number| list.address((number < filed).then_some(number + 1))),
            older: (first > 1).then(|| list.address(Some(first - 1))),
            ..View::default()
        };
        for number in (first..=last).rev() {
            view.posts.extend(self.page(list, number)?.iter().rev().cloned());
        }
        match (list, number) {
            (List::Tag(slug), _) => view.tag = self.tags.get(slug)?.cloned(),
            (List::Sitemap, None) => view.parts.extend((1..=filed).map(|n| list.address(Some(n)))),
            _ => {}
        }
        Ok(view)
    }
}
