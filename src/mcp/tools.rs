//! What each tool does. All of it blocks.

use std::collections::HashMap;
use std::time::Duration;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::article::Article;
use super::waiting::{HORIZON, Waiters};
use crate::article::ledger::Ledger;
use crate::desk::Desk;
use crate::intake::status::DropStatus;
use crate::ops::check::{self, Report};
use crate::ops::gather::Reach;
use crate::ops::status::{self, Filter, Status};
use crate::ops::submit::{self, Awaited};
use crate::package::progress::Kind;
use crate::package::state::State;
use crate::stop::Stop;
use crate::{intake, package};

/// The most articles in one answer, so that a large desk does not fill a model's context.
const LISTED: usize = 50;

/// Which articles to report on.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Inquiry {
    /// One article, by the id that `submit` returned. Default: the latest fifty.
    id: Option<String>,
    /// Only those in this state.
    state: Option<State>,
    /// Only those by this author.
    author: Option<String>,
}

/// What to wait for.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    /// The id that `submit` returned.
    id: String,
    /// Answer after this long at the latest. Default: 50, since many clients give up after 60.
    timeout_seconds: Option<u16>,
}

/// How an article stands.
#[derive(Debug, Serialize)]
pub struct Standing {
    #[serde(flatten)]
    status: Status,
    /// Whether it is worth waiting for.
    moving: bool,
}

/// One client's dealings with a desk.
pub struct Session {
    desk: Desk,
    /// By the ids that `submit` has returned. A drop's package can come to have another.
    submitted: Mutex<HashMap<String, Awaited>>,
    waiters: Waiters,
}

impl Session {
    pub fn new(desk: Desk) -> Self {
        Self { desk, submitted: Mutex::default(), waiters: Waiters::default() }
    }

    pub fn submit(&self, article: &Article) -> Result<Standing, Stop> {
        let desk = self.desk()?;
        // The drop's name is the id that the agent gets, so it must mean nothing else to that agent.
        let is_known =
            |name: &str| self.submitted.lock().contains_key(name) || desk.package(name).exists();
        let drop =
            article.with_path(|path| submit::submit(&desk, path, Reach::Beside, is_known))?;
        let mut awaited = Awaited::from(drop.map_err(|mut problem| {
            article.relocate(&mut problem);
            problem
        })?);
        let standing = look(&desk, &mut awaited);
        self.submitted.lock().insert(standing.status.id.clone(), awaited);
        Ok(standing)
    }

    pub fn check(&self, article: &Article) -> Result<Report, Stop> {
        let desk = self.desk()?;
        let mut report = article.with_path(|path| check::check(&desk, path, Reach::Beside))?;
        let Report { problems, findings, held, .. } = &mut report;
        [problems, findings, held].into_iter().flatten().for_each(|it| article.relocate(it));
        Ok(report)
    }

    pub fn status(&self, Inquiry { id, state, author }: Inquiry) -> Result<Value, Stop> {
        let desk = self.desk()?;
        if let Some(id) = id {
            return Ok(json!(look(&desk, &mut self.find(&desk, &id)?)));
        }
        let filter = Filter { states: Vec::from_iter(state), authors: Vec::from_iter(author) };
        let latest = status::list(&desk, &filter)?.into_iter().rev();
        let mut articles = latest.filter(|status| !is_reply(&desk, &status.id));
        let listed = Vec::from_iter(articles.by_ref().take(LISTED));
        Ok(json!({"articles": listed, "has_more": articles.next().is_some()}))
    }

    pub fn wait(&self, wait: &Wait) -> Result<Standing, Stop> {
        let desk = self.desk()?;
        let mut awaited = self.find(&desk, &wait.id)?;
        if look(&desk, &mut awaited).moving {
            let timeout = Duration::from_secs(wait.timeout_seconds.unwrap_or(50).into());
            self.waiters.wait(&desk, awaited.clone(), timeout)?;
        }
        Ok(look(&desk, &mut awaited))
    }

    pub fn genres(&self) -> Result<Value, Stop> {
        let ledger = Ledger::load(&self.desk.templates())?;
        Ok(json!({"genres": Vec::from_iter(ledger.genres())}))
    }

    /// Stops any work that is still going on.
    pub fn end(&self) {
        self.waiters.end();
    }

    /// The desk as it is now: a session can outlast many changes of settings.
    fn desk(&self) -> Result<Desk, Stop> {
        Ok(self.desk.reopened()?.with_index_unread())
    }

    fn find(&self, desk: &Desk, id: &str) -> Result<Awaited, Stop> {
        if let Some(awaited) = self.submitted.lock().get(id) {
            return Ok(awaited.clone());
        }
        if intake::status::waiting(desk).iter().any(|drop| drop.name == id) {
            return Ok(Awaited::named(id.to_owned()));
        }
        let became = || DropStatus::read(desk, id)?.package;
        let found = status::find(desk, id)
            .or_else(|problem| status::find(desk, &became().ok_or(problem)?))?;
        if is_reply(desk, &found) {
            return Err(Stop::invalid(format!("`{id}` is not an article"), "Name one of yours"));
        }
        Ok(Awaited::package(found))
    }
}

fn look(desk: &Desk, awaited: &mut Awaited) -> Standing {
    let (status, moving) = awaited.look(desk, HORIZON);
    Standing { status, moving }
}

/// What concerns clients is for the owner alone.
fn is_reply(desk: &Desk, id: &str) -> bool {
    package::read_progress(&desk.package(id)).is_ok_and(|progress| progress.kind == Kind::Reply)
}
