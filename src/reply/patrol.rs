//! Noticing messages: the site's list is the truth, and mail is a hint to look at it sooner.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use super::ledger::Ledger;
use super::site::{self, Profile, Site};
use super::thread::{Author, Thread};
use super::{BROWSER, notice};
use crate::clock::{after, between};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::desk::secrets::{self, Secret};
use crate::desk::settings::replies::{Mailbox, Replies};
use crate::engine::{Chore, Hub, Next, Round};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::services::mail::{self, Cursor, Mail};
use crate::stop::Stop;
use crate::yaml::values::Period;
use crate::{durable, record};

const FILE: &str = "patrol.json";
/// An empty file that asks for a patrol.
const REQUEST: &str = "patrol.requested";
/// The most pages of the list that one patrol reads.
const PAGES: usize = 10;
/// The most links from mail that one patrol follows.
const HINTS: usize = 20;
/// The time between rounds, and so the least between two looks. Rounds go by the wall clock,
/// because a laptop's sleep stops timers.
const NAP: Duration = Duration::from_secs(3);

/// The chore that makes a package of each new message.
#[derive(Debug)]
pub struct Patrol {
    pub settings: Replies,
}

/// What the patrol remembers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Memory {
    /// When the list was first read. Older messages are never answered.
    since: Option<Timestamp>,
    /// What each row of the list said when it was dealt with. Opening a thread marks it as read,
    /// so only a row that is new or has changed is opened.
    rows: BTreeMap<Url, Digest>,
    /// Every package that has been made, so that one that is deleted does not come back.
    noticed: BTreeSet<String>,
    cursor: Option<Cursor>,
    list: Look,
    mail: Look,
}

/// The last look at the list or the mailbox.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Look {
    at: Option<Timestamp>,
    problem: Option<String>,
}

impl Look {
    /// The time until the next look. A clock that has been set back does not put it off.
    fn wait(&self, every: Period, now: Timestamp) -> Duration {
        let next = self.at.filter(|&at| at <= now).map(|at| after(at, every.0.max(NAP)));
        next.map_or(Duration::ZERO, |next| between(now, next))
    }

    /// Records a look. One that failed waits its turn like any other, so a login page is not hammered.
    fn record<T>(&mut self, at: Timestamp, end: Result<T, Stop>) -> Result<Option<T>, Stop> {
        if matches!(end, Err(Stop::Cancelled)) {
            return Err(Stop::Cancelled);
        }
        let problem = end.as_ref().err().map(|stop| secrets::redact(&stop.to_string()));
        *self = Self { at: Some(at), problem };
        Ok(end.ok())
    }
}

/// Has the desk look at the mailbox and the list at once, or when it next runs.
pub fn request_patrol(desk: &Desk) -> io::Result<()> {
    durable::write(&desk.state().join(REQUEST), "")
}

impl Chore for Patrol {
    fn name(&self) -> &'static str {
        "patrol"
    }

    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop> {
        let (hub, settings) = (round.hub, &self.settings);
        let (path, request) = (hub.desk().state().join(FILE), hub.desk().state().join(REQUEST));
        let before: Memory = record::read(&path)?.unwrap_or_default();
        let (mut memory, is_requested) = (before.clone(), request.exists());
        durable::remove(&request)?;
        // A scheduler with the same period may start a `run` a moment early.
        let is_due = |look: &Look, every: Period| {
            let slack = if round.is_daemon { Duration::ZERO } else { every.0 / 10 };
            is_requested || look.wait(every, cx.now()) <= slack
        };

        let hints = match &settings.mail {
            Some(mailbox) if is_due(&memory.mail, mailbox.every) => {
                let profile = Profile::load(&hub.desk().templates(), settings)?;
                memory.take_hints(mailbox, &profile, cx)?
            }
            _ => BTreeSet::new(),
        };
        if !hints.is_empty() || is_due(&memory.list, settings.every) {
            memory.patrol(hub, settings, &hints, cx)?;
        }
        if memory != before {
            record::write(&path, &memory)?;
        }

        hub.report("message list", memory.list.problem);
        hub.report("mailbox", settings.mail.as_ref().and(memory.mail.problem));
        Ok(Next::routine(NAP))
    }
}

impl Memory {
    /// The messages that new mail points to.
    fn take_hints(
        &mut self,
        mailbox: &Mailbox,
        profile: &Profile,
        cx: &Cx,
    ) -> Result<BTreeSet<Url>, Stop> {
        let read = self.mail.record(cx.now(), read_mail(mailbox, profile, self.cursor, cx))?;
        let Some((mails, cursor)) = read else { return Ok(BTreeSet::new()) };
        self.cursor = Some(cursor);
        Ok(mails.iter().flat_map(|mail| profile.messages_in(mail)).take(HINTS).collect())
    }

    fn patrol(
        &mut self,
        hub: &Hub,
        settings: &Replies,
        hints: &BTreeSet<Url>,
        cx: &Cx,
    ) -> Result<(), Stop> {
        let (desk, started, mut threads) = (hub.desk(), cx.now(), Vec::new());
        let walked = Lock::new(desk, BROWSER).wait("the patrol", cx).and_then(|_browser| {
            Site::visit(desk, settings, cx, |site| self.walk(site, hints, &mut threads, cx))
        });
        if !threads.is_empty() {
            let profile = Profile::load(&desk.templates(), settings)?;
            Ledger::recognise(desk, profile.recognition(&settings.name), &threads)?;
        }
        // Only now, since the packages' own steps need the browser.
        threads.iter().try_for_each(|thread| self.notice(hub, thread))?;
        self.list.record(started, walked).map(drop)
    }

    /// Reads the list, and adds to `threads` those that are new in it or have been hinted at.
    fn walk(
        &mut self,
        site: &Site<'_>,
        hints: &BTreeSet<Url>,
        threads: &mut Vec<Thread>,
        cx: &Cx,
    ) -> Result<(), Stop> {
        let started = cx.now();
        let mut rows = self.read_list(site, cx)?;
        if self.since.is_none() {
            tracing::info!(
                "first patrol: the {} threads in the list are left as they are",
                rows.len()
            );
            (self.since, self.rows) = (Some(started), rows);
            return Ok(());
        }
        if rows.is_empty() && !self.rows.is_empty() {
            return Err(site::doubt(&site.profile().inbox(1), "has suddenly no rows"));
        }
        self.rows.retain(|link, said| rows.get(link) == Some(said));
        rows.retain(|link, _| !self.rows.contains_key(link));
        let hinted =
            hints.iter().filter(|&link| !rows.contains_key(link) && !self.rows.contains_key(link));
        let hinted: Vec<_> = hinted.map(|link| (link.clone(), None)).collect();

        let mut end = Ok(());
        for (link, row) in rows.into_iter().map(|(link, said)| (link, Some(said))).chain(hinted) {
            match (site.thread(&link, cx).map(|(thread, _)| threads.push(thread)), row) {
                (Err(stop @ (Stop::Login(_) | Stop::Cancelled)), _) => return Err(stop),
                (Ok(()), Some(said)) => drop(self.rows.insert(link, said)),
                // One thread that cannot be read holds up no other, and is tried again next time.
                (Err(stop), Some(_)) => end = end.and(Err(stop)),
                // Anyone can send a mail, so one that leads nowhere is no trouble.
                (_, None) => {}
            }
        }
        end
    }

    /// The rows of the list, as far as the first page that ends in a known one.
    fn read_list(&self, site: &Site<'_>, cx: &Cx) -> Result<BTreeMap<Url, Digest>, Stop> {
        /// A page with fewer rows is taken for the last.
        const FULL_PAGE: usize = 10;
        let mut rows = BTreeMap::new();
        for page in 1..=PAGES {
            let (known, mut ends_in_news) = (rows.len(), false);
            for row in site.rows(page, cx)? {
                if let Some(link) = site.profile().message(&row.link) {
                    let said = *rows.entry(link.clone()).or_insert_with(|| Digest::of(&row.text));
                    ends_in_news = self.rows.get(&link) != Some(&said);
                }
            }
            if self.since.is_none() || !ends_in_news || rows.len() - known < FULL_PAGE {
                break;
            }
        }
        Ok(rows)
    }

    fn notice(&mut self, hub: &Hub, thread: &Thread) -> Result<(), Stop> {
        // The site shows times to the minute.
        let minute = |moment: Timestamp| moment.as_second().div_euclid(60);
        let is_new = |at| Some(minute(at)) >= self.since.map(minute);
        let awaits_answer = (thread.messages.last())
            .is_some_and(|last| last.author != Author::Owner && last.at.is_none_or(is_new));
        if awaits_answer && !self.noticed.contains(&thread.package_id()) {
            notice::open_package(hub, thread)?;
            self.noticed.insert(thread.package_id());
        }
        notice::skip_overtaken(hub, thread)
    }
}

/// The site's mails since `cursor`.
pub(super) fn read_mail(
    mailbox: &Mailbox,
    profile: &Profile,
    cursor: Option<Cursor>,
    cx: &Cx,
) -> Result<(Vec<Mail>, Cursor), Stop> {
    let password = Secret::ImapPassword.get()?.ok_or_else(|| {
        let remedy = format!("Put an app password in {}", Secret::ImapPassword.variable());
        Problem::new("the mailbox has no password", remedy)
    })?;
    mail::arrivals(mailbox, password, profile.mail_sender(), cursor, cx)
}
