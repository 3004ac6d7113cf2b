//! A post's title and text in a form that can be compared, since sites do not keep the bytes.

use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::package::identity::Identity;
use crate::text;

/// One version of a post's title and text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub title: String,
    /// The runs of text that its page shows as they are.
    pub passages: Vec<String>,
    pub pictures: usize,
    /// The hash of its words alone, which is the same wherever its pictures are stored.
    pub words: Digest,
    /// The hash of its title, words, styles and links, which is so too.
    pub shape: Digest,
    /// The hash of all that and its pictures.
    pub whole: Digest,
}

impl Version {
    /// Whether it has neither words nor pictures.
    pub fn is_empty(&self) -> bool {
        self.words == Digest::of("") && self.pictures == 0
    }

    /// Whether it is called `title`, give or take spacing, width and case.
    pub fn is_titled(&self, title: &str) -> bool {
        Identity::fold_title(&self.title) == Identity::fold_title(title)
    }
}

/// Collects a [`Version`] from the parts of a body, in reading order.
#[derive(Debug, Default)]
pub struct Reading {
    passages: Vec<String>,
    /// Each picture's address, with its place in `words`.
    pictures: Vec<(usize, String)>,
    words: String,
    /// Each style and link, with the place in `words` where it begins.
    markup: Vec<(usize, String)>,
}

impl Reading {
    /// Text that counts when posts are compared.
    pub fn words(&mut self, words: &str) {
        self.words.extend(words.split_whitespace());
    }

    /// Text that the page must show.
    pub fn passage(&mut self, passage: &str) {
        if !passage.trim().is_empty() {
            self.passages.push(passage.trim().to_owned());
        }
    }

    /// The start of a style or a block, a link's address, or anything else that is no word.
    pub fn markup(&mut self, markup: &str) {
        self.markup.push((self.words.len(), markup.to_owned()));
    }

    /// A picture. Sites add a query to its address as they please.
    pub fn picture(&mut self, url: &str) {
        let bare = url.split_once('?').map_or(url, |(bare, _)| bare);
        self.pictures.push((self.words.len(), bare.to_owned()));
    }

    pub fn titled(self, title: &str) -> Version {
        let title = text::one_line(title);
        let shape = Digest::of_json(&(&title, &self.words, &self.markup));
        Version {
            whole: Digest::of_json(&(shape, &self.pictures)),
            shape,
            words: Digest::of(&self.words),
            title,
            passages: self.passages,
            pictures: self.pictures.len(),
        }
    }
}
