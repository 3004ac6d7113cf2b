//! Which times are free. Pure.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::clock::after;
use crate::desk::settings::replies::{Day, Meetings};
use crate::services::calendar::Interval;

/// The owner's time, as far as it is known.
#[derive(Debug, Clone)]
pub struct Agenda<'a> {
    /// Which times may be offered.
    pub rules: &'a Meetings,
    /// The zone of the working hours.
    pub zone: TimeZone,
    /// What is taken, by events or for other clients.
    pub busy: Vec<Interval>,
}

impl Agenda<'_> {
    /// Whether nothing stands in a slot or within the buffer around it.
    pub fn is_free(&self, slot: Interval) -> bool {
        let buffer = self.rules.buffer.0;
        let start = slot.start.checked_sub(buffer).unwrap_or(Timestamp::MIN);
        let padded = Interval { start, end: after(slot.end, buffer) };
        !self.busy.iter().any(|taken| taken.overlaps(padded))
    }

    /// The times to offer: one on each of the first free days, by turns early, midway and late, so
    /// that one is likely to suit and the offer tells little about the rest of the calendar.
    pub fn offer(&self, now: Timestamp) -> Vec<Interval> {
        let (first, last) = (after(now, self.rules.lead.0), after(now, self.rules.horizon.0));
        let date = |moment| self.zone.to_datetime(moment).date();
        let is_open =
            |slot: &Interval| first <= slot.start && slot.end <= last && self.is_free(*slot);
        (date(first).series(1.day()))
            .take_while(|&day| day <= date(last))
            .map(|day| self.slots_on(day).into_iter().filter(is_open).collect::<Vec<_>>())
            .filter(|free| !free.is_empty())
            .zip((0..3).cycle())
            .map(|(free, third)| free[free.len() * third / 3])
            .take(self.rules.offer)
            .collect()
    }

    /// Every slot in a day's working hours, at steps of half an hour.
    fn slots_on(&self, day: Date) -> Vec<Interval> {
        let is_working_day = self.rules.days.contains(&Day(day.weekday()));
        let at = |time| self.zone.to_timestamp(day.to_datetime(time)).ok();
        (self.rules.hours.iter())
            .filter(|_| is_working_day)
            .filter_map(|hours| at(hours.from).zip(at(hours.to)))
            .flat_map(|(from, to)| {
                from.series(30.minutes())
                    .map(|start| Interval { start, end: after(start, self.rules.length.0) })
                    .take_while(move |slot| slot.start < to && slot.end <= to)
            })
            .collect()
    }
}
