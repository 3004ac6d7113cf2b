//! iCalendar's dates, times and zones.

use std::collections::{BTreeSet, HashMap};

use icalendar::parser::{Component, Property};
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};

use super::Unreadable;

/// A date or a time, as a clock in its zone shows it.
#[derive(Debug, Clone)]
pub struct Moment {
    pub civil: DateTime,
    pub zone: TimeZone,
    /// Whether it names a whole day.
    pub is_date: bool,
}

impl Moment {
    /// Reads `20270105`, `20270105T100000` or `20270105T010000Z`.
    pub fn parse(text: &str, zone: &TimeZone) -> Result<Self, Unreadable> {
        let (local, zone) = match text.trim().strip_suffix('Z') {
            Some(local) => (local, TimeZone::UTC),
            None => (text.trim(), zone.clone()),
        };
        let is_date = !local.contains('T');
        let civil = if is_date { local.parse::<Date>().map(Into::into) } else { local.parse() };
        Ok(Self { civil: civil.map_err(|_| malformed("date"))?, zone, is_date })
    }

    pub fn timestamp(&self) -> Result<Timestamp, Unreadable> {
        Ok(self.zoned()?.timestamp())
    }

    /// The moment `length` later, where days are those of the calendar and hours are exact.
    pub fn plus(&self, length: Span) -> Result<Timestamp, Unreadable> {
        Ok(self.zoned()?.saturating_add(length).timestamp())
    }

    fn zoned(&self) -> Result<ZonedDateTime, Unreadable> {
        self.civil.to_zoned_datetime(self.zone.clone()).map_err(|_| malformed("date"))
    }
}

/// The zones that the times of one calendar can be in.
pub struct Zones<'a> {
    default: &'a TimeZone,
    /// Zones with names of their own, such as Outlook's, that never change their offset.
    fixed: HashMap<&'a str, TimeZone>,
}

impl<'a> Zones<'a> {
    pub fn of(calendar: &'a Component<'_>, default: &'a TimeZone) -> Self {
        let fixed = |zone: &'a Component<'_>| {
            let offsets: BTreeSet<_> =
                zone.components.iter().filter_map(|rule| value(rule, "TZOFFSETTO")).collect();
            let only = offsets.first().filter(|_| offsets.len() == 1)?;
            Some((
                value(zone, "TZID")?,
                TimeZone::fixed(strtime::parse("%z", only).ok()?.offset()?),
            ))
        };
        Self { default, fixed: calendar.components.iter().filter_map(fixed).collect() }
    }

    /// The zone of a property's values.
    pub fn of_property(&self, property: &Property<'_>) -> Result<TimeZone, Unreadable> {
        let Some(name) = parameter(property, "TZID") else { return Ok(self.default.clone()) };
        let known = TimeZone::get(name).ok().or_else(|| self.fixed.get(name).cloned());
        known.ok_or_else(|| Unreadable(format!("the time zone `{name}` is unknown")))
    }
}

/// Every property of a component with this name.
pub fn properties<'a, 'b>(
    component: &'a Component<'b>,
    name: &'a str,
) -> impl Iterator<Item = &'a Property<'b>> {
    component.properties.iter().filter(move |found| found.name.as_str().eq_ignore_ascii_case(name))
}

/// The value of the first property with this name.
pub fn value<'a>(component: &'a Component<'_>, name: &'a str) -> Option<&'a str> {
    properties(component, name).next().map(|property| property.val.as_str().trim())
}

pub fn parameter<'a>(property: &'a Property<'_>, name: &str) -> Option<&'a str> {
    let found = property.params.iter().find(|found| found.key.as_str().eq_ignore_ascii_case(name));
    Some(found?.val.as_ref()?.as_str().trim_matches('"'))
}

pub fn malformed(what: &str) -> Unreadable {
    Unreadable(format!("an event has a malformed {what}"))
}
