//! Meeting times. Code reads the calendars, chooses the times and writes them; the model only says
//! whether the client wants a meeting, or which of the offered times they took.

mod slots;
mod wording;

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

pub use self::slots::Agenda;
pub use self::wording::{Language, Phrases, calendar_link, position_in, singles_out};
use super::Case;
use super::ledger::Ledger;
use super::thread::{Author, Thread};
use crate::clock::after;
use crate::cx::Cx;
use crate::desk::secrets::Secret;
use crate::desk::settings::replies::Meetings;
use crate::services::calendar::{self, Interval, Query};
use crate::stop::Stop;

/// A time that was offered with the full lead time may be sent or agreed until this long before it.
const SHORTEST_NOTICE: Duration = Duration::from_hours(2);

/// What a reply says about a meeting.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    /// Nothing.
    #[default]
    None,
    /// That the owner will name a time, since the desk cannot, for this reason.
    Later(String),
    /// These times are free.
    Offer(Vec<Interval>),
    /// The client's choice is no longer free, but these are.
    OfferInstead(Vec<Interval>),
    /// This time is agreed.
    Confirm(Interval),
}

impl Plan {
    /// Decides, and keeps the times from other clients. `chosen` is the time that the client took.
    pub(super) fn make(case: &Case<'_>, chosen: Option<Interval>, cx: &Cx) -> Result<Self, Stop> {
        let (rules, now) = (&case.settings.meetings, cx.now());
        let mut agenda = match read_agenda(rules, case.zone(), cx) {
            Ok(agenda) => agenda,
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
            Err(stop) => return Ok(Self::Later(stop.to_string())),
        };
        Ok(Ledger::update(case.desk, |ledger| {
            agenda.busy.extend(ledger.held_from(case.thread.number, now));
            let plan = match (chosen, agenda.offer(now)) {
                (Some(slot), _) if still_suits(&agenda, slot, now) => Self::Confirm(slot),
                (_, offer) if offer.is_empty() => Self::Later("no time is free".into()),
                (Some(_), offer) => Self::OfferInstead(offer),
                (None, offer) => Self::Offer(offer),
            };
            ledger.hold(&case.id, case.thread.number, plan.slots(), plan.is_agreed(), now);
            plan
        })?)
    }

    /// Reads the calendars again, and says whether the times that `text` still names are free. If so
    /// they are kept afresh from now.
    pub(super) fn renew(&self, case: &Case<'_>, text: &str, cx: &Cx) -> Result<bool, Stop> {
        let (slots, now) = (self.slots_in(text, &case.zone()), cx.now());
        if slots.is_empty() {
            Ledger::update(case.desk, |ledger| ledger.release(&case.id))?;
            return Ok(true);
        }
        let mut agenda = read_agenda(&case.settings.meetings, case.zone(), cx)?;
        Ok(Ledger::update(case.desk, |ledger| {
            agenda.busy.extend(ledger.held_from(case.thread.number, now));
            let are_free = slots.iter().all(|&slot| still_suits(&agenda, slot, now));
            if are_free {
                ledger.hold(&case.id, case.thread.number, &slots, self.is_agreed(), now);
            }
            are_free
        })?)
    }

    /// Those of its times that `text` names, which the owner may have edited.
    pub fn slots_in(&self, text: &str, zone: &TimeZone) -> Vec<Interval> {
        self.slots()
            .iter()
            .copied()
            .filter(|&slot| position_in(text, slot, zone).is_some())
            .collect()
    }

    /// Whether it confirms a time.
    pub fn is_agreed(&self) -> bool {
        matches!(self, Self::Confirm(_))
    }

    /// The paragraph that says it.
    pub fn paragraph(&self, phrases: &Phrases, thread: &Thread, zone: &TimeZone) -> Option<String> {
        let opening = match self {
            Self::None => return None,
            Self::Later(_) => return Some(phrases.later.clone()),
            Self::Offer(_) => &phrases.offer,
            Self::OfferInstead(_) => &phrases.taken,
            Self::Confirm(_) => &phrases.confirm,
        };
        let times = (1..).zip(self.slots()).map(|(number, &slot)| {
            let label = Language::of(thread).label(slot, zone);
            if self.is_agreed() { label } else { format!("{number}) {label}") }
        });
        let proviso = (!thread.outside_contact_approved).then(|| phrases.unapproved.clone());
        Some(
            [opening.clone()]
                .into_iter()
                .chain(times)
                .chain(proviso)
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    fn slots(&self) -> &[Interval] {
        match self {
            Self::None | Self::Later(_) => &[],
            Self::Offer(slots) | Self::OfferInstead(slots) => slots,
            Self::Confirm(slot) => std::slice::from_ref(slot),
        }
    }
}

/// The times in our latest offer that the client has really been shown, in its order.
pub fn offered(thread: &Thread, ledger: &Ledger, zone: &TimeZone) -> Vec<Interval> {
    let shown_in = |text: &str| {
        let offers =
            ledger.holds.iter().filter(|hold| hold.thread == thread.number && !hold.agreed);
        let mut shown: Vec<_> = offers
            .filter_map(|hold| Some((position_in(text, hold.slot, zone)?, hold.slot)))
            .collect();
        shown.sort();
        shown.dedup();
        shown.into_iter().map(|(_, slot)| slot).collect::<Vec<_>>()
    };
    let ours = thread.messages.iter().rev().filter(|message| message.author == Author::Owner);
    ours.map(|message| shown_in(&message.text)).find(|slots| !slots.is_empty()).unwrap_or_default()
}

/// The owner's calendars from now to the horizon. Having none is an error, like any other reason
/// for not knowing what is free.
pub fn read_agenda<'a>(rules: &'a Meetings, zone: TimeZone, cx: &Cx) -> Result<Agenda<'a>, Stop> {
    let unset = || Stop::Later(format!("{} names no calendar", Secret::Calendars.variable()));
    let addresses = Secret::Calendars.get()?.ok_or_else(unset)?;
    let query = Query {
        window: Interval {
            start: cx.now().checked_sub(rules.buffer.0).unwrap_or(Timestamp::MIN),
            end: after(cx.now(), rules.horizon.0 + rules.buffer.0),
        },
        zone: zone.clone(),
        attendee: rules.attendee.clone(),
        all_day_busy: rules.all_day_busy,
    };
    Ok(Agenda { rules, zone, busy: calendar::busy(&addresses, &query, cx)? })
}

fn still_suits(agenda: &Agenda<'_>, slot: Interval, now: Timestamp) -> bool {
    let Meetings { lead, horizon, .. } = agenda.rules;
    slot.start >= after(now, SHORTEST_NOTICE.min(lead.0))
        && slot.end <= after(now, horizon.0)
        && agenda.is_free(slot)
}
