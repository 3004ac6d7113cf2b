//! From a thread that has been read to the package that answers it.

use std::io;

use super::thread::{self, Thread};
use super::{Case, screen, skip};
use crate::engine::Hub;
use crate::package::history::{self, Event};
use crate::package::manifest;
use crate::package::progress::{Course, Kind, Progress};
use crate::package::staging::Staging;
use crate::package::state::State;
use crate::record;
use crate::stop::Stop;

/// Makes the package that answers a thread's last message, unless it is there.
pub(super) fn open_package(hub: &Hub, thread: &Thread) -> io::Result<()> {
    let (desk, id, now) = (hub.desk(), thread.package_id(), hub.now());
    if !desk.package(&id).exists() {
        let title = format!("Reply to {}", thread.client());
        let staging = Staging::new(desk)?;
        // A JSON string is also a YAML one.
        staging
            .write(manifest::FILE, format!("kind: reply\ntitle: {}\n", serde_json::json!(title)))?;
        staging.write(thread::FILE, record::encode(thread))?;
        let progress = Progress {
            id: id.clone(),
            kind: Kind::Reply,
            title,
            created: now,
            updated: now,
            urls: [("thread".into(), thread.url.to_string())].into(),
            ..Progress::default()
        };
        let event = Event::new(now, history::DESK, format!("noticed a message in {}", thread.url));
        staging.commit(desk, progress, &[Event { state: Some(State::Received), ..event }])?;
    }
    hub.take_up(&id);
    hub.note_progress();
    Ok(())
}

/// Skips the thread's waiting drafts that later messages have made pointless, so that the owner is
/// not asked about them. One that is missed here is still caught before it is sent.
pub(super) fn skip_overtaken(hub: &Hub, live: &Thread) -> Result<(), Stop> {
    let (desk, prefix, current) = (hub.desk(), live.id_prefix(), live.package_id());
    let waiting = desk.index().filter(|entry| {
        entry.id.starts_with(&prefix) && entry.id != current && entry.state == State::NeedsReview
    });
    for entry in waiting {
        let skipped = hub.edit(&entry.id, |package| {
            let case = Case::of(desk, package)?;
            let is_open = package.progress.course == Course::Forward
                && !case.receipt(package)?.may_have_acted();
            match screen::overtaken(live.after(case.thread.last_key())).filter(|_| is_open) {
                Some(why) => Ok::<_, Stop>(skip(desk, package, why.into())?),
                None => Ok(()),
            }
        });
        skipped.transpose()?;
    }
    Ok(())
}
