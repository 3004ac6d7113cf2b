//! What is amiss on a desk, and how long each thing may last before the owner is told.

use std::time::Duration;

use jiff::Timestamp;

use super::Alert;
use crate::desk::Desk;
use crate::desk::index::Entry;
use crate::desk::settings::notify::Event;
use crate::engine::{Hub, Trouble};
use crate::hash::Digest;
use crate::intake::status::{self, Waiting};
use crate::package;
use crate::package::progress::{Halt, HaltKind, Hold};
use crate::package::state::State;
use crate::problem::Problem;
use crate::targets::blog::{self, Share};

/// How the keys of the chores' troubles begin.
pub const TROUBLE: &str = "trouble/";

/// Something that is amiss.
#[derive(Debug, Clone)]
pub struct Concern {
    /// Names it. The packages that wait for one service share a key, and so one alert.
    pub key: String,
    /// How long it may last untold.
    pub patience: Duration,
    /// While it lasts, it is told again only if this changes.
    pub version: Digest,
    /// What to say.
    pub alert: Alert,
}

impl Concern {
    fn new(desk: &Desk, key: String, alert: Alert) -> Self {
        let patience = match alert.event {
            Event::Stuck => desk.settings().notify.stuck_after.0,
            Event::Outage => desk.settings().notify.outage_after.0,
            _ => Duration::ZERO,
        };
        Self { key, patience, version: Digest::default(), alert }
    }
}

/// An alert about a package, as its entry has it.
pub fn about(entry: &Entry, event: Event) -> Alert {
    let alert = Alert::new(event, &entry.title, entry.problem.clone());
    Alert { id: Some(entry.id.clone()), urls: entry.urls.clone().into(), ..alert }
}

/// What is amiss with one package. Only one that has stopped is opened.
pub fn of_package(desk: &Desk, entry: &Entry) -> Vec<Concern> {
    let stuck = || Concern::new(desk, format!("stuck/{}", entry.id), about(entry, Event::Stuck));
    if entry.halt.is_none() && entry.state != State::Held {
        return Vec::new();
    }
    let progress = package::read_progress(&desk.package(&entry.id)).ok();
    let Some(progress) = progress.filter(|_| !entry.broken) else { return vec![stuck()] };
    if let Some(hold) = progress.hold {
        let is_meant = matches!(hold, Hold::Person | Hold::Drop);
        return Vec::from_iter((!is_meant).then(stuck));
    }
    let of_halt = |(step, halt): (&String, &Halt)| {
        let service = step.split('.').next().unwrap_or(step);
        let shared = |event: Event, title: String| {
            let key = format!("service/{service}/{}", event.word());
            Concern::new(desk, key, Alert::new(event, title, halt.problem.clone()))
        };
        let own = |event| {
            let alert = Alert { problem: Some(halt.problem.clone()), ..about(entry, event) };
            let concern = Concern::new(desk, format!("halt/{}/{step}", entry.id), alert);
            // Those that the desk keeps looking at may reword their problem without being news.
            let occasion = (!halt.kind.resumes()).then_some(halt.at);
            Concern { version: Digest::of_json(&(halt.kind, occasion)), ..concern }
        };
        Some(match halt.kind {
            HaltKind::Scheduled | HaltKind::Private => return None,
            HaltKind::Waiting => stuck(),
            HaltKind::Busy => shared(Event::Stuck, format!("`{service}` waits for a lock")),
            HaltKind::Outage => shared(Event::Outage, format!("`{service}` keeps failing")),
            HaltKind::Login => shared(Event::Login, format!("`{service}` waits for you")),
            HaltKind::Failed => own(Event::Failed),
            HaltKind::Handover | HaltKind::Review | HaltKind::Unknown => own(Event::NeedsReview),
        })
    };
    let halts = || progress.halts.iter().filter(|(_, halt)| halt.shown);
    // Another program has locked the package itself, so the desk could record no halt.
    let is_locked =
        entry.halt == Some(HaltKind::Busy) && halts().all(|(_, halt)| halt.kind != HaltKind::Busy);
    halts().filter_map(of_halt).chain(is_locked.then(stuck)).collect()
}

/// The drops that were refused, or are not complete yet.
pub fn of_drops(desk: &Desk) -> Vec<Concern> {
    let concern = |Waiting { name, status, .. }| {
        let event = if status.state == State::Failed { Event::Failed } else { Event::Stuck };
        let (key, title) = (format!("drop/{name}"), format!("inbox/{name}"));
        let alert = Alert { id: Some(name), ..Alert::new(event, title, status.problem) };
        Concern { version: Digest::of_json(&event), ..Concern::new(desk, key, alert) }
    };
    status::waiting(desk).into_iter().map(concern).collect()
}

/// What the desk's chores keep failing at, broken settings among them.
pub fn of_troubles(hub: &Hub) -> Vec<Concern> {
    let concern = |(name, trouble): (String, Trouble)| {
        let alert = Alert::new(Event::Stuck, format!("the desk's {name}"), trouble.problem);
        Concern::new(hub.desk(), format!("{TROUBLE}{name}"), alert)
    };
    hub.troubles().into_iter().map(concern).collect()
}

/// The host's limits that the blog is near.
pub fn of_limits(desk: &Desk, now: Timestamp) -> Vec<Concern> {
    let near = limits(desk, now).into_iter().filter(|(share, _)| share.is_high());
    let concern = |(_, problem): (Share, Problem)| {
        let alert = Alert::new(Event::Limits, "the blog's host", problem.to_string());
        Concern::new(desk, format!("limit/{}", Digest::of(&problem.remedy).short(8)), alert)
    };
    near.map(concern).collect()
}

/// Each of the host's limits: how much of it the blog has used, and what to do when that is high.
pub fn limits(desk: &Desk, now: Timestamp) -> Vec<(Share, Problem)> {
    let describe = |share: Share, of: &str, remedy: &str| {
        (share, Problem::new(format!("{} of {} {of} are used", share.used, share.limit), remedy))
    };
    blog::usage(desk, now).map_or_default(|usage| {
        let files = "At the limit nothing more can be published. Change the host's plan and raise \
                     `blog.max_files`";
        let builds = "The desk spaces its pushes to last the month. To publish sooner, change the \
                      host's plan and raise `blog.builds_per_month`";
        vec![
            describe(usage.files, "files", files),
            describe(usage.builds, "builds for this month", builds),
        ]
    })
}
