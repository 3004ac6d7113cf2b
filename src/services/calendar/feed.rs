//! From the text of a calendar to its busy times.

use std::collections::{HashMap, HashSet};

use icalendar::parser::{self, Component};

use super::event::Event;
use super::moment::{Zones, value};
use super::{Interval, Query, Unreadable};

/// The busy times that touch the query's window, in order.
pub fn busy_in(text: &str, query: &Query) -> Result<Vec<Interval>, Unreadable> {
    let unfolded = parser::unfold(text.trim_start_matches('\u{FEFF}').trim());
    let unfolded = Vec::from_iter(unfolded.lines().map(str::trim_end)).join("\n");
    // The parser's own message would quote the events.
    let calendars = parser::read_calendar_simple(&unfolded)
        .ok()
        .filter(|calendars| !calendars.is_empty() && unfolded.ends_with("END:VCALENDAR"))
        .ok_or_else(|| Unreadable("it is not a whole iCalendar file".into()))?;
    let mut busy = Vec::new();
    for calendar in &calendars {
        busy.extend(busy_in_calendar(calendar, query)?);
    }
    busy.sort();
    busy.dedup();
    Ok(busy)
}

fn busy_in_calendar(calendar: &Component<'_>, query: &Query) -> Result<Vec<Interval>, Unreadable> {
    let named = |name: &'static str| {
        calendar.components.iter().filter(move |it| it.name.as_str().eq_ignore_ascii_case(name))
    };
    if named("VFREEBUSY").next().is_some() {
        return Err(Unreadable("it lists busy times (VFREEBUSY) in place of events".into()));
    }
    let zones = Zones::of(calendar, &query.zone);
    let owner = query.attendee.as_deref().or_else(|| value(calendar, "X-WR-CALNAME"));
    let events: Vec<_> =
        named("VEVENT").map(|component| Event { component, zones: &zones }).collect();
    // An event that replaces an occurrence cancels it, and then counts as an event of its own.
    let mut replaced = HashMap::<_, HashSet<_>>::new();
    for event in &events {
        if let Some(occurrence) = event.replaces()? {
            replaced.entry(event.uid()).or_default().insert(occurrence);
        }
    }
    let mut busy = Vec::new();
    for event in events.iter().filter(|event| event.takes_time(owner, query.all_day_busy)) {
        let is_a_series = event.replaces()?.is_none();
        let replaced = replaced.get(&event.uid()).filter(|_| is_a_series);
        let stands = |time: &Interval| replaced.is_none_or(|starts| !starts.contains(&time.start));
        busy.extend(event.occurrences(query.window)?.into_iter().filter(stands));
    }
    Ok(busy)
}
