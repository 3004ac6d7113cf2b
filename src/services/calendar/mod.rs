//! Busy times from iCalendar addresses. Only times leave this module, never what an event is about,
//! and a calendar that cannot be read to its end is an error, never an empty one.

mod event;
mod feed;
mod moment;

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::feed::busy_in;
use super::http;
use crate::cx::Cx;
use crate::stop::Stop;

const TIMEOUT: Duration = Duration::from_mins(1);

/// A stretch of time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Interval {
    /// Its first moment.
    pub start: Timestamp,
    /// The first moment after it.
    pub end: Timestamp,
}

impl Interval {
    /// Whether the two share a moment.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// What is asked of a calendar.
#[derive(Debug, Clone)]
pub struct Query {
    /// The time of interest.
    pub window: Interval,
    /// The zone of dates, and of times that name none.
    pub zone: TimeZone,
    /// The owner's address as a guest. Default: the calendar's name, which at Google is that address.
    pub attendee: Option<String>,
    /// Whether an all-day event is busy even if it is marked as free.
    pub all_day_busy: bool,
}

/// Why a calendar cannot be relied on. It quotes nothing of an event but its times.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(String);

/// The busy times in all the calendars at `addresses`, which are separated by spaces.
pub fn busy(addresses: &SecretString, query: &Query, cx: &Cx) -> Result<Vec<Interval>, Stop> {
    let mut busy = Vec::new();
    for (number, address) in (1..).zip(addresses.expose_secret().split_whitespace()) {
        let name = format!("calendar {number}");
        let unreadable = |why: &str| Stop::Later(format!("{name} cannot be read: {why}"));
        let url = Url::parse(&address.replacen("webcal://", "https://", 1))
            .ok()
            .filter(|url| url.scheme() == "https" || http::is_loopback(url))
            .ok_or_else(|| unreadable("its address does not begin with https://"))?;
        let reply = http::send(&name, http::request(Method::GET, url)?, TIMEOUT, cx)?;
        if !reply.status.is_success() {
            return Err(unreadable(&format!("its server answered {}", reply.status)));
        }
        busy.extend(busy_in(&reply.text(), query).map_err(|why| unreadable(&why.0))?);
    }
    Ok(busy)
}
