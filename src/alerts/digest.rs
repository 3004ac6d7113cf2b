//! The daily summary. It comes even when there is nothing to say, so its absence means something.

use jiff::Timestamp;

use super::Alert;
use crate::desk::Desk;
use crate::desk::index::Entry;
use crate::desk::settings::notify::Event;
use crate::intake::status;
use crate::package::state::State;

/// How many of the packages that need attention are named.
const NAMED: usize = 8;

/// The digest, if its time of day has come since `last`, which then becomes `now`.
pub fn if_due(desk: &Desk, last: &mut Timestamp, now: Timestamp) -> Option<Alert> {
    let (zone, time) = (desk.settings().zone(), desk.settings().notify.digest_at.0);
    let today = zone.to_datetime(now).date();
    let times =
        [today, today.yesterday().ok()?].map(|day| zone.to_timestamp(day.to_datetime(time)));
    let latest = times.into_iter().flatten().find(|at| *at <= now)?;
    (*last < latest).then(|| summary(desk, std::mem::replace(last, now), now))
}

fn summary(desk: &Desk, since: Timestamp, now: Timestamp) -> Alert {
    let count = |test: &dyn Fn(&Entry) -> bool| desk.index().filter(test).len();
    let needy = desk.index().filter(Entry::needs_attention);
    let mut lines = vec![format!(
        "{} done since the last digest, {} in progress, {} in the inbox, {} held, {} for you",
        count(&|entry| entry.state == State::Done && entry.updated >= since),
        count(&|entry| entry.active && !entry.needs_attention()),
        status::waiting(desk).len(),
        count(&|entry| entry.state == State::Held && !entry.broken),
        needy.len(),
    )];
    lines.extend(needy.iter().take(NAMED).map(|entry| format!("{}: {}", entry.state, entry.id)));
    lines.extend(super::limits(desk, now).into_iter().map(|(_, it)| format!("blog: {}", it.what)));
    let name = desk.root().file_name().unwrap_or_default().to_string_lossy();
    Alert::new(Event::Digest, format!("the desk `{name}` is running"), lines.join("\n"))
}
