//! Ids for headings, spelt as GitHub and Zenn spell them so that authors' links keep working.

use std::collections::HashMap;

/// The ids that a page has used, each with the last suffix that was tried for it.
#[derive(Default)]
pub struct Anchors(HashMap<String, usize>);

impl Anchors {
    /// An unused id: the author's own if there is one, or else made from the heading's words.
    pub fn claim(&mut self, own: Option<&str>, title: &str) -> String {
        let stem = own.map_or_else(|| crate::document::anchor(title), Into::into);
        let stem = if stem.is_empty() { "section".into() } else { stem };
        let mut id = stem.clone();
        while self.0.contains_key(&id) {
            let suffix = self.0.entry(stem.clone()).or_default();
            *suffix += 1;
            id = format!("{stem}-{suffix}");
        }
        self.0.insert(id.clone(), 0);
        id
    }
}
