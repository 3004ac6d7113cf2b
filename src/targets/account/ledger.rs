//! The desk's latest posts on an account. It spaces new posts out, and it knows of a post that the
//! site's own list does not show yet.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Listed;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::revision::Revision;
use crate::stop::Stop;
use crate::target::Target;
use crate::{clock, record};

const KEPT: usize = 200;

/// A post that the desk was about to publish.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Line {
    pub at: Timestamp,
    /// The article.
    pub owner: String,
    pub post: Listed,
}

/// The record in `.henshubu/state/`.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    #[serde(skip)]
    path: PathBuf,
    destination: String,
    /// Newest first.
    pub lines: Vec<Line>,
}

impl Ledger {
    pub fn open(desk: &Desk, target: Target, destination: String) -> io::Result<Self> {
        let path = desk.state().join(format!("{target}-posts.json"));
        let kept = record::read::<Self>(&path)?.filter(|kept| kept.destination == destination);
        Ok(Self { path, destination, ..kept.unwrap_or_default() })
    }

    /// Stops until `spacing` has passed since the post of another article.
    pub fn await_turn(
        mut self,
        revision: &Revision,
        spacing: Duration,
        cx: &Cx,
    ) -> Result<(), Stop> {
        let Some(last) = self.lines.first_mut().filter(|last| last.owner != revision.owner) else {
            return Ok(());
        };
        let now = cx.now();
        let at = clock::after(last.at.min(now), spacing);
        if last.at > now {
            // The clock has been put back, and must not be waited for.
            last.at = now;
            record::write(&self.path, &self)?;
        }
        if at <= now {
            return Ok(());
        }
        Err(Stop::Until {
            reason: format!("new posts go out {} apart", clock::friendly(spacing)),
            at,
        })
    }

    /// Records a post before it is published.
    pub fn enter(mut self, id: &str, revision: &Revision, cx: &Cx) -> io::Result<()> {
        let post = Listed { id: id.to_owned(), title: revision.title.clone(), slug: None };
        self.lines.retain(|line| line.post.id != id);
        self.lines.insert(0, Line { at: cx.now(), owner: revision.owner.clone(), post });
        self.lines.truncate(KEPT);
        record::write(&self.path, &self)
    }
}
