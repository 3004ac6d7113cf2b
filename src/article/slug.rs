//! Slugs: lower-case ASCII, and never shared by two articles.

use std::collections::{HashMap, HashSet};

use parking_lot::Mutex;

use crate::desk::Desk;
use crate::desk::index::Entry;
use crate::text;

/// Leaves room for a suffix within what the targets accept.
const LONGEST: usize = 72;

/// A name as a slug, or `None` if it has letters beyond ASCII or none at all.
pub fn tidy(name: &str) -> Option<String> {
    let folded = text::fold(name);
    let words: Vec<_> =
        folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let slug = Some(words.join("-")).filter(|slug| slug.is_ascii() && !slug.is_empty())?;
    Some(slug[..slug.len().min(LONGEST)].trim_end_matches('-').to_owned())
}

/// The first of `name`, `name-2`, `name-3` and so on that is free.
pub fn suffixed(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut names =
        std::iter::once(name.to_owned()).chain((2_u64..).map(|number| format!("{name}-{number}")));
    names.find(|name| !is_taken(name)).expect("only so many names are taken")
}

/// Hands out slugs. The index learns of one only when its step has ended, so this remembers it
/// until then.
#[derive(Debug, Default)]
pub struct Slugs {
    promised: Mutex<HashMap<String, String>>,
}

impl Slugs {
    /// A slug for the package `id`: the one that it wants, suffixed if another package has it.
    pub fn claim(&self, desk: &Desk, id: &str, wanted: &str) -> String {
        let slug_of = |entry: &Entry| entry.identity.as_ref().map(|identity| identity.slug.clone());
        let mut promised = self.promised.lock();
        promised.retain(|other, slug| {
            other != id
                && desk
                    .index()
                    .get(other)
                    .is_some_and(|entry| slug_of(&entry).as_ref() != Some(slug))
        });
        let rivals = desk.index().filter(|entry| {
            entry.id != id
                && entry.identity.as_ref().is_some_and(|other| other.slug.starts_with(wanted))
        });
        let taken: HashSet<_> = rivals
            .iter()
            .filter_map(|entry| slug_of(entry))
            .chain(promised.values().cloned())
            .collect();
        let slug = suffixed(wanted, |slug| taken.contains(slug));
        promised.insert(id.to_owned(), slug.clone());
        slug
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ascii_names_make_slugs() {
        assert_eq!(tidy("My Post_v1.2 (Ｆinal)").as_deref(), Some("my-post-v1-2-final"));
        assert_eq!(tidy("../..").as_deref(), None);
        assert_eq!(tidy("記事 1"), None);
    }
}
