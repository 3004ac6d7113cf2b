//! Commit messages, told from the lines that a package's history has gained.

use std::collections::BTreeSet;
use std::fmt::Write;

use git2::{Repository, Tree};

use super::{blob_at, blobs};
use crate::desk::secrets;
use crate::package::history::{self, Event};
use crate::package::names;
use crate::text;

/// What has happened to one package since the last commit.
#[derive(Debug)]
pub struct Story {
    id: String,
    events: Vec<Event>,
    /// What happened if the history does not say.
    otherwise: String,
}

impl Story {
    /// The story that leads from one tree of a package to the next.
    pub fn between(
        repository: &Repository,
        id: &str,
        before: Option<&Tree<'_>>,
        after: Option<&Tree<'_>>,
    ) -> Result<Self, git2::Error> {
        let [told, whole] = [before, after].map(|tree| {
            tree.and_then(|tree| blob_at(repository, tree, history::FILE)).unwrap_or_default()
        });
        let events = history::parse(whole.trim_prefix(told.as_slice()));
        let (old, new) = (
            before.map(blobs).transpose()?.unwrap_or_default(),
            after.map(blobs).transpose()?.unwrap_or_default(),
        );
        let changed: BTreeSet<_> = old
            .keys()
            .chain(new.keys())
            .filter(|path| old.get(*path) != new.get(*path))
            .map(String::as_str)
            .collect();
        let files = changed.iter().copied().collect::<Vec<_>>().join(", ");
        let otherwise = match after {
            None => "deleted by a person".to_owned(),
            Some(_) if changed.iter().all(|path| names::is_record(path)) => {
                format!("recorded {files}")
            }
            Some(_) => format!("changed {files}"),
        };
        Ok(Self { id: id.to_owned(), events, otherwise })
    }

    /// The states that it passed through, or else the last thing that happened.
    fn headline(&self) -> String {
        let states: Vec<_> =
            self.events.iter().filter_map(|event| Some(event.state?.word())).collect();
        let news = match (&states[..], self.events.last()) {
            ([first, _, _, .., last], _) => format!("{first} → … → {last}"),
            ([], Some(event)) => event.what.clone(),
            ([], None) => self.otherwise.clone(),
            (states, _) => states.join(" → "),
        };
        format!("{}: {news}", self.id)
    }
}

/// The one author or person behind these stories, if there is just one.
pub fn sole_actor(stories: &[Story]) -> Option<&str> {
    let events = stories.iter().flat_map(|story| &story.events);
    let actors: BTreeSet<_> =
        events.map(|event| event.by.as_str()).filter(|by| *by != history::DESK).collect();
    actors.first().copied().filter(|_| actors.len() == 1)
}

/// The message of a commit that holds these stories.
pub fn compose(stories: &[Story]) -> String {
    let subject = match stories {
        [_, _, _, _, ..] => format!(
            "{} packages: {}",
            stories.len(),
            stories.iter().map(|story| story.id.as_str()).collect::<Vec<_>>().join(", ")
        ),
        few => few.iter().map(Story::headline).collect::<Vec<_>>().join("; "),
    };
    let mut message = text::shorten(&inert(&subject), 100) + "\n";
    for story in stories {
        let _ = writeln!(message, "\n* {}", inert(&story.id));
        for event in &story.events {
            let _ = writeln!(message, "  - {:.0} {}", event.at, inert(&event.to_string()));
        }
        if story.events.is_empty() {
            let _ = writeln!(message, "  - {}", inert(&story.otherwise));
        }
    }
    message
}

/// An author's words on one line, with nothing that a git host would take for a directive.
fn inert(words: &str) -> String {
    text::one_line(&secrets::redact(words)).replace('[', "(").replace(']', ")").replace("***", "*")
}
