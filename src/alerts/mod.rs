//! Notifications. Nothing has to remember to send one: they are worked out from how the desk stands
//! and from what the owner has been told, so a crash between a change and its alert loses nothing.

mod concern;
mod digest;
mod message;
mod outbox;
mod told;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::concern::Concern;
pub use self::concern::limits;
use self::outbox::Outbox;
use self::told::Told;
use crate::clock::{self, Clock};
use crate::cx::Cx;
use crate::desk::settings::notify::Event;
use crate::desk::{Desk, secrets};
use crate::engine::{Chore, Hub, Next, Round};
use crate::services::webhook::{Channel, Webhook};
use crate::stop::Stop;
use crate::{record, text};

/// How often to look at what rings no bell: the inbox, the chores' troubles and the clock.
const SURVEY_EVERY: Duration = Duration::from_secs(30);
/// A chore's trouble is forgotten at a restart, and is back within this time if it still stands.
const WARM_UP: Duration = Duration::from_mins(1);

/// One thing to tell the owner.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Alert {
    event: Event,
    /// The package or drop that it is about.
    id: Option<String>,
    title: String,
    /// What happened, and what to do.
    problem: Option<String>,
    urls: BTreeMap<String, String>,
}

impl Alert {
    fn new(event: Event, title: impl Into<String>, problem: impl Into<Option<String>>) -> Self {
        let (title, problem) = (title.into(), problem.into());
        Self { event, id: None, title, problem, urls: BTreeMap::new() }
    }

    fn redacted(self) -> Self {
        let redact = |text: String| secrets::redact(&text);
        let (id, title) = (self.id.map(redact), text::one_line(&redact(self.title)));
        Self { id, title, problem: self.problem.map(redact), ..self }
    }
}

/// `alerts.json`. Both halves are written at once, so an alert is either queued or still untold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct Memory {
    told: Told,
    outboxes: BTreeMap<Channel, Outbox>,
}

/// The chore that sends notifications. It is there even with no webhook, since one may be added.
pub fn chore(desk: &Desk) -> Option<Box<dyn Chore>> {
    Some(Box::new(Notifier {
        path: desk.state().join("alerts.json"),
        news_from: Clock::system().now(),
        began: None,
        memory: None,
        concerns: Concerns::default(),
    }))
}

struct Notifier {
    path: PathBuf,
    /// On a desk that has never notified, what was finished before this is no news.
    news_from: Timestamp,
    began: Option<Instant>,
    /// As it is on disk. `None` until it has been read, and every package has been looked at once.
    memory: Option<Memory>,
    concerns: Concerns,
}

/// What is amiss, kept between rounds so that each looks only at what has changed.
#[derive(Default)]
struct Concerns {
    packages: BTreeMap<String, Vec<Concern>>,
    drops: Vec<Concern>,
    limits: Vec<Concern>,
    surveyed: Option<Timestamp>,
    /// The index's version when the blog's limits were last looked at.
    limits_version: Option<u64>,
}

impl Chore for Notifier {
    fn name(&self) -> &'static str {
        "notifications"
    }

    fn round(&mut self, round: &Round<'_>, cx: &Cx) -> Result<Next, Stop> {
        self.began.get_or_insert_with(Instant::now);
        let wake_at = self.work(round, false, cx)?;
        let wait = wake_at.map_or(Duration::MAX, |at| clock::between(cx.now(), at));
        Ok(Next::routine(wait.min(survey_every(round.hub.desk()))))
    }

    /// A command that only steers has had no round, and should not wait for a webhook.
    fn finish(&mut self, round: &Round<'_>, cx: &Cx) -> Result<(), Stop> {
        self.began.map_or(Ok(()), |_| self.work(round, true, cx).map(drop))
    }
}

impl Notifier {
    /// Queues what is news and sends what is due. Returns when there is next something to do.
    fn work(
        &mut self,
        round: &Round<'_>,
        is_last: bool,
        cx: &Cx,
    ) -> Result<Option<Timestamp>, Stop> {
        let (hub, settings) = (round.hub, round.hub.desk().settings());
        hub.report("secrets", secrets::fault().map(|problem| problem.to_string()));
        let webhooks = Webhook::configured();
        if webhooks.is_empty() {
            (self.memory, self.news_from) = (None, cx.now());
            hub.report(outbox::TROUBLE, None);
            return Ok(None);
        }
        let (mut memory, mut alerts) = self.catch_up(round, cx.now())?;
        self.concerns.survey(hub, is_last);
        let troubles = concern::of_troubles(hub);
        let is_warm = is_last || self.began.is_some_and(|began| began.elapsed() > WARM_UP);
        let concerns = self.concerns.iter().chain(&troubles);
        let (ripe, ripens_at) = memory.told.ripe(concerns, is_warm, cx.now());
        alerts.extend(ripe);
        alerts.extend(digest::if_due(hub.desk(), &mut memory.told.digest, cx.now()));
        alerts.retain(|alert| settings.notify.events.contains(&alert.event));
        let alerts: Vec<_> = alerts.into_iter().map(Alert::redacted).collect();
        for webhook in &webhooks {
            memory.outboxes.entry(webhook.channel).or_default().add(&alerts, cx.now());
        }
        self.keep(&memory);

        let (mut wakes, mut complaints) = (Vec::from_iter(ripens_at), Vec::new());
        for webhook in &webhooks {
            let outbox = memory.outboxes.entry(webhook.channel).or_default();
            wakes.extend(outbox.deliver(webhook, settings, is_last, cx));
            complaints.extend(outbox.complaint(settings, cx.now()));
            self.keep(&memory);
        }
        hub.report(outbox::TROUBLE, (!complaints.is_empty()).then(|| complaints.join("\n")));
        Ok(wakes.into_iter().min())
    }

    /// Looks at the packages that have changed, or at first at all, and returns the finished ones.
    fn catch_up(&mut self, round: &Round<'_>, now: Timestamp) -> io::Result<(Memory, Vec<Alert>)> {
        let (desk, index) = (round.hub.desk(), round.hub.desk().index());
        let (mut memory, entries) = match self.memory.clone() {
            Some(memory) => (memory, round.changed.iter().filter_map(|id| index.get(id)).collect()),
            None => {
                self.concerns = Concerns::default();
                self.memory = self.read()?;
                let told = || Told::starting(index, self.news_from);
                let fresh = || Memory { told: told(), ..Memory::default() };
                (self.memory.clone().unwrap_or_else(fresh), index.all())
            }
        };
        memory.told.follow_clock(index, now);
        for id in round.changed {
            self.concerns.packages.remove(id);
        }
        let concerns = entries.iter().map(|it| (&it.id, concern::of_package(desk, it)));
        let concerns = concerns.filter(|(_, concerns)| !concerns.is_empty());
        self.concerns.packages.extend(concerns.map(|(id, concerns)| (id.clone(), concerns)));
        let finished = memory.told.finished(&entries, now);
        Ok((memory, finished))
    }

    /// A damaged record costs one repeated message at most, which is better than silence.
    fn read(&self) -> io::Result<Option<Memory>> {
        record::read(&self.path).or_else(|error| match error.kind() {
            io::ErrorKind::InvalidData => {
                tracing::warn!("{error}; notifications start afresh");
                Ok(None)
            }
            _ => Err(error),
        })
    }

    /// A full disk is just what the owner has to hear of, so failing to write stops nothing.
    fn keep(&mut self, memory: &Memory) {
        if self.memory.as_ref() != Some(memory) {
            if let Err(error) = record::write(&self.path, memory) {
                tracing::warn!("{error}");
            }
            self.memory = Some(memory.clone());
        }
    }
}

impl Concerns {
    fn survey(&mut self, hub: &Hub, at_once: bool) {
        let desk = hub.desk();
        // Concerns ripen by the wall clock, so a sleep or a jump must not ripen an outdated one.
        let is_fresh = |at| clock::apart(at, hub.now()) < survey_every(desk);
        if !at_once && self.surveyed.is_some_and(is_fresh) {
            return;
        }
        self.surveyed = Some(hub.now());
        self.drops = concern::of_drops(desk);
        let version = Some(desk.index().version());
        if std::mem::replace(&mut self.limits_version, version) != version {
            self.limits = concern::of_limits(desk, hub.now());
        }
    }

    fn iter(&self) -> impl Iterator<Item = &Concern> {
        self.packages.values().flatten().chain(&self.drops).chain(&self.limits)
    }
}

fn survey_every(desk: &Desk) -> Duration {
    desk.settings().notify.stuck_after.0.clamp(Duration::from_millis(100), SURVEY_EVERY)
}
