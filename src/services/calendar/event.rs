//! One event, and when it occurs.

use icalendar::RRuleSet;
use icalendar::parser::{Component, Property};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ToSpan};

use super::moment::{Moment, Zones, malformed, parameter, properties, value};
use super::{Interval, Unreadable};

/// The most occurrences of one rule that are gone through to reach the window.
const OCCURRENCES: usize = 200_000;

pub struct Event<'a> {
    pub component: &'a Component<'a>,
    pub zones: &'a Zones<'a>,
}

impl<'a> Event<'a> {
    pub fn uid(&self) -> Option<&'a str> {
        value(self.component, "UID")
    }

    /// The start of the occurrence that this event stands in for.
    pub fn replaces(&self) -> Result<Option<Timestamp>, Unreadable> {
        if self.all("RECURRENCE-ID").any(|id| parameter(id, "RANGE").is_some()) {
            return Err(Unreadable("an event changes a range of occurrences (RANGE)".into()));
        }
        self.moment("RECURRENCE-ID")?.map(|moment| moment.timestamp()).transpose()
    }

    /// Whether it keeps the owner, who is invited as `owner`, from a meeting.
    pub fn takes_time(&self, owner: Option<&str>, all_day_busy: bool) -> bool {
        let is = |found: Option<&str>, word| found.is_some_and(|it| it.eq_ignore_ascii_case(word));
        let has_declined = |guest: &Property<'_>| {
            let address = guest.val.as_str().rsplit(':').next();
            owner.is_some_and(|owner| is(address, owner))
                && is(parameter(guest, "PARTSTAT"), "DECLINED")
        };
        let is_all_day = value(self.component, "DTSTART").is_some_and(|start| !start.contains('T'));
        let is_free = is(value(self.component, "TRANSP"), "TRANSPARENT");
        !is(value(self.component, "STATUS"), "CANCELLED")
            && !self.all("ATTENDEE").any(has_declined)
            && (!is_free || (is_all_day && all_day_busy))
    }

    /// Its occurrences that touch `window`.
    pub fn occurrences(&self, window: Interval) -> Result<Vec<Interval>, Unreadable> {
        let first = self.moment("DTSTART")?.ok_or_else(|| malformed("start"))?;
        let length = self.length(&first)?;
        let mut starts = vec![(first.clone(), length)];
        for rule in self.all("RRULE") {
            let repeats = repeats(rule.val.as_str(), &first, window.end)?;
            starts.extend(repeats.into_iter().map(|start| (start, length)));
        }
        for (text, zone) in self.listed("RDATE", &first)? {
            starts.push(extra_occurrence(text, &zone, length)?);
        }
        let exceptions = self.listed("EXDATE", &first)?;
        let exceptions = exceptions.iter().map(|(text, zone)| Moment::parse(text, zone));
        let exceptions = exceptions.collect::<Result<Vec<_>, _>>()?;
        let mut found = Vec::new();
        for (start, length) in starts {
            let time = Interval { start: start.timestamp()?, end: start.plus(length)? };
            let excepts = |exception: &Moment| match exception.is_date {
                true => exception.civil.date() == start.civil.date(),
                false => exception.timestamp() == Ok(time.start),
            };
            if time.overlaps(window) && !exceptions.iter().any(excepts) {
                found.push(time);
            }
        }
        Ok(found)
    }

    fn length(&self, start: &Moment) -> Result<Span, Unreadable> {
        let length = match (self.moment("DTEND")?, value(self.component, "DURATION")) {
            (Some(end), _) => span_between(start, &end)?,
            (None, Some(duration)) => duration.parse().map_err(|_| malformed("duration"))?,
            (None, None) => Span::new(),
        };
        match length.signum() {
            -1 => Err(malformed("end")),
            0 if start.is_date => Ok(1.day()),
            _ => Ok(length),
        }
    }

    fn all(&self, name: &'a str) -> impl Iterator<Item = &'a Property<'a>> + use<'a> {
        properties(self.component, name)
    }

    fn moment(&self, name: &'a str) -> Result<Option<Moment>, Unreadable> {
        let read = |found: &Property<'_>| {
            Moment::parse(found.val.as_str(), &self.zones.of_property(found)?)
        };
        self.all(name).next().map(read).transpose()
    }

    /// The values in every list of this name, each with its zone, which by default is the event's.
    fn listed(
        &self,
        name: &'a str,
        first: &Moment,
    ) -> Result<Vec<(&'a str, TimeZone)>, Unreadable> {
        let mut values = Vec::new();
        for list in self.all(name) {
            let zone = match parameter(list, "TZID") {
                Some(_) => self.zones.of_property(list)?,
                None => first.zone.clone(),
            };
            values.extend(list.val.as_str().split(',').map(|text| (text, zone.clone())));
        }
        Ok(values)
    }
}

/// The starts that a rule gives before `end`.
///
/// The library is given wall-clock times as if they were UTC, and no `UNTIL`: it knows neither the
/// desk's zone nor what Google means by an `UNTIL` of the wrong type.
fn repeats(rule: &str, first: &Moment, end: Timestamp) -> Result<Vec<Moment>, Unreadable> {
    let rule = rule.trim().to_ascii_uppercase();
    let (until, parts): (Vec<_>, Vec<_>) =
        rule.split_terminator(';').partition(|part| part.starts_with("UNTIL="));
    let last = match until.first().map(|part| Moment::parse(&part["UNTIL=".len()..], &first.zone)) {
        Some(Ok(day)) if day.is_date => Moment { civil: day.civil.end_of_day(), ..day }.timestamp(),
        Some(until) => until?.timestamp(),
        None => Ok(end),
    };
    // An UNTIL in the year 9999 is beyond the last timestamp, and means "for ever".
    let last = last.map_or(end, |last| last.min(end));
    let source =
        format!("DTSTART:{}Z\nRRULE:{}", first.civil.strftime("%Y%m%dT%H%M%S"), parts.join(";"));
    let set = source.parse::<RRuleSet>().map_err(|_| malformed("recurrence rule"))?.limit();
    let mut starts = Vec::new();
    for wall_clock in &set {
        let Ok(wall_clock) = Timestamp::from_second(wall_clock.timestamp()) else { break };
        let start = Moment { civil: TimeZone::UTC.to_datetime(wall_clock), ..first.clone() };
        if start.timestamp()? > last {
            break;
        }
        if starts.len() == OCCURRENCES {
            return Err(Unreadable(format!("an event repeats more than {OCCURRENCES} times")));
        }
        starts.push(start);
    }
    Ok(starts)
}

/// An `RDATE`, which may bring an end or a length of its own after a slash.
fn extra_occurrence(
    text: &str,
    zone: &TimeZone,
    usual: Span,
) -> Result<(Moment, Span), Unreadable> {
    let Some((start, end)) = text.split_once('/') else {
        return Ok((Moment::parse(text, zone)?, usual));
    };
    let start = Moment::parse(start, zone)?;
    let length = end.parse().or_else(|_| span_between(&start, &Moment::parse(end, zone)?))?;
    Ok((start, length))
}

fn span_between(start: &Moment, end: &Moment) -> Result<Span, Unreadable> {
    let span = match start.is_date {
        true => start.civil.date().until(end.civil.date()),
        false => start.timestamp()?.until(end.timestamp()?),
    };
    span.map_err(|_| malformed("end"))
}
