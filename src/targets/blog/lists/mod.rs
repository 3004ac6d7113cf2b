//! The built-in blog's lists, kept in its repository so that they hold every desk's posts.
//!
//! A page keeps its posts: a new one joins the page that its date falls in, and a withdrawn one
//! leaves a gap. Only when a page in the middle doubles or empties are the later ones renumbered.

mod card;
mod sheet;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

pub use self::card::{Card, List, Tag};
pub use self::sheet::{Sheet, View};
use super::table::{self, Stored, Table, Writes};
use crate::stop::Stop;

/// So many tags get a page with their first post. Writers coin tags without end, and hosts limit
/// the number of files, so a later tag has to earn its page.
const FREE_TAGS: usize = 200;
/// The posts that earn it.
const POSTS_FOR_A_TAG: usize = 5;

/// Every list.
pub struct Lists<'a> {
    lengths: Table<'a, usize>,
    pages: Table<'a, Vec<Card>>,
    /// The names of the tags that have pages, by slug.
    tags: Table<'a, String>,
    free_tags: usize,
    touched: BTreeMap<List, Touched>,
    tags_changed: bool,
}

/// A list that has changed.
struct Touched {
    /// How many of its pages had a file before, if it was shown at all.
    filed: Option<usize>,
    pages: BTreeSet<usize>,
}

impl<'a> Lists<'a> {
    /// The lists as they are stored.
    pub fn open(stored: &'a dyn Stored) -> Result<Self, Stop> {
        Ok(Self {
            lengths: Table::open(stored, "lists")?,
            pages: Table::open(stored, "pages")?,
            tags: Table::open(stored, "tags")?,
            free_tags: FREE_TAGS,
            touched: BTreeMap::new(),
            tags_changed: false,
        })
    }

    /// Gives every tag a page, for a site that no host limits.
    pub fn with_every_tag(self) -> Self {
        Self { free_tags: usize::MAX, ..self }
    }

    /// Puts a post on its lists. `was` is the card and the tags that it has there now, if any.
    pub fn put(&mut self, card: &Card, tags: &[Tag], was: Option<Listed<'_>>) -> Result<(), Stop> {
        let lists = List::of(tags);
        let mut kept = Vec::new();
        if let Some(was) = was {
            for list in List::of(was.tags) {
                // Replaced in place, it keeps its rank among posts of the same date.
                let stays = was.moment == card.moment() && lists.contains(&list);
                if self.replace(&list, was, stays.then(|| list.abridge(card)))? && stays {
                    kept.push(list);
                }
            }
        }
        for list in lists.iter().filter(|list| !kept.contains(list)) {
            self.insert(list, list.abridge(card))?;
        }
        tags.iter().try_for_each(|tag| self.show_if_earned(tag))
    }

    /// Takes a post off its lists.
    pub fn remove(&mut self, was: Listed<'_>) -> Result<(), Stop> {
        List::of(was.tags).iter().try_for_each(|list| self.replace(list, was, None).map(drop))
    }

    /// Counts every page as changed, as after a change of theme.
    pub fn touch_all(&mut self) -> Result<(), Stop> {
        let tags = self.shown_tags()?;
        for list in List::of(&tags) {
            let pages = self.length(&list)?;
            self.touch(&list)?.pages.extend(1..=pages);
        }
        self.tags_changed = true;
        Ok(())
    }

    /// Whether a list has pages that can be linked to.
    pub fn is_shown(&mut self, list: &List) -> Result<bool, Stop> {
        let List::Tag(slug) = list else { return Ok(true) };
        Ok(self.tags.get(slug)?.is_some())
    }

    /// The files that store what has changed.
    pub fn writes(self) -> Writes {
        [self.lengths.writes(), self.pages.writes(), self.tags.writes()]
            .into_iter()
            .flatten()
            .collect()
    }

    fn insert(&mut self, list: &List, card: Card) -> Result<(), Stop> {
        let (length, moment) = (self.length(list)?, card.moment());
        if length == 0 {
            self.tags_changed |= *list == List::Archive;
            return self.open_page(list, 1, vec![card]);
        }
        let number = self.page_for(list, moment)?;
        let mut page = self.take(list, number)?;
        let rank = page.partition_point(|other| other.moment() <= moment);
        let is_newest = number == length && rank == page.len();
        page.insert(rank, card);
        let overflow = match page.len() {
            size if size > list.page_size() && is_newest => page.split_off(rank),
            size if size >= 2 * list.page_size() => page.split_off(size / 2),
            _ => Vec::new(),
        };
        self.store(list, number, page)?;
        if overflow.is_empty() { Ok(()) } else { self.open_page(list, number + 1, overflow) }
    }

    /// Replaces or removes a post's card, and says whether it had one.
    fn replace(&mut self, list: &List, was: Listed<'_>, with: Option<Card>) -> Result<bool, Stop> {
        if self.length(list)? == 0 {
            return Ok(false);
        }
        for number in (1..=self.page_for(list, was.moment)?).rev() {
            let found = self.page(list, number)?.iter().position(|card| card.slug == was.slug);
            let Some(rank) = found else { continue };
            let mut page = self.take(list, number)?;
            page.splice(rank..=rank, with);
            if page.is_empty() {
                self.close_page(list, number)?;
            } else {
                self.store(list, number, page)?;
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The last page that begins at or before `moment`, or else the first.
    fn page_for(&mut self, list: &List, moment: Timestamp) -> Result<usize, Stop> {
        let (mut low, mut high) = (1, self.length(list)?);
        // Nearly every post is the newest, so the search starts at the end.
        let mut guess = high;
        while low < high {
            if self.page(list, guess)?.first().is_some_and(|first| first.moment() <= moment) {
                low = guess;
            } else {
                high = guess - 1;
            }
            guess = (low + high).div_ceil(2);
        }
        Ok(low)
    }

    fn open_page(&mut self, list: &List, number: usize, page: Vec<Card>) -> Result<(), Stop> {
        let length = self.length(list)?;
        for later in (number..=length).rev() {
            let moved = self.take(list, later)?;
            self.store(list, later + 1, moved)?;
        }
        self.store(list, number, page)?;
        self.lengths.set(&list.key(), Some(length + 1)).map(drop)
    }

    fn close_page(&mut self, list: &List, number: usize) -> Result<(), Stop> {
        let length = self.length(list)?;
        for later in number + 1..=length {
            let moved = self.take(list, later)?;
            self.store(list, later - 1, moved)?;
        }
        if let (List::Tag(slug), 1) = (list, length) {
            self.tags_changed |= self.tags.set(slug, None)?.is_some();
        }
        self.lengths.set(&list.key(), (length > 1).then_some(length - 1)).map(drop)
    }

    fn show_if_earned(&mut self, tag: &Tag) -> Result<(), Stop> {
        let list = List::Tag(tag.slug.clone());
        if !self.is_shown(&list)?
            && (self.page(&list, 1)?.len() >= POSTS_FOR_A_TAG
                || self.tags.all()?.count() < self.free_tags)
        {
            self.tags.set(&tag.slug, Some(tag.name.clone()))?;
            self.tags_changed = true;
        }
        Ok(())
    }

    fn shown_tags(&mut self) -> Result<Vec<Tag>, Stop> {
        let tag = |(slug, name): (&String, &String)| Tag { slug: slug.clone(), name: name.clone() };
        Ok(self.tags.all()?.map(tag).collect())
    }

    fn length(&mut self, list: &List) -> Result<usize, Stop> {
        Ok(self.lengths.get(&list.key())?.copied().unwrap_or_default())
    }

    /// How many of a list's pages have a file, if it is shown at all.
    fn filed(&mut self, list: &List) -> Result<Option<usize>, Stop> {
        Ok(self.is_shown(list)?.then_some(list.filed(self.length(list)?)))
    }

    fn page(&mut self, list: &List, number: usize) -> Result<&Vec<Card>, Stop> {
        let key = page_key(list, number);
        self.pages.get(&key)?.ok_or_else(|| lost(&key))
    }

    fn take(&mut self, list: &List, number: usize) -> Result<Vec<Card>, Stop> {
        let key = page_key(list, number);
        self.touch(list)?;
        self.pages.set(&key, None)?.ok_or_else(|| lost(&key))
    }

    fn store(&mut self, list: &List, number: usize, page: Vec<Card>) -> Result<(), Stop> {
        self.touch(list)?.pages.insert(number);
        self.pages.set(&page_key(list, number), Some(page)).map(drop)
    }

    fn touch(&mut self, list: &List) -> Result<&mut Touched, Stop> {
        let filed = self.filed(list)?;
        Ok(self.touched.entry(list.clone()).or_insert(Touched { filed, pages: BTreeSet::new() }))
    }
}

/// What finds a post on the lists.
#[derive(Debug, Clone, Copy)]
pub struct Listed<'a> {
    /// Its slug.
    pub slug: &'a str,
    /// Its date.
    pub moment: Timestamp,
    /// Its tags.
    pub tags: &'a [Tag],
}

fn page_key(list: &List, number: usize) -> String {
    format!("{}/{number}", list.key())
}

fn lost(page: &str) -> Stop {
    table::damaged(&format!("{}/pages", table::FOLDER), &format!("{page} is missing from it"))
}
