//! The settings of notifications. Where they go is a secret, and so is not said here.

use std::str::FromStr;

use clap::ValueEnum;
use jiff::civil::Time;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::text;
use crate::yaml::values::{List, Period, parsed};

/// Which notifications are sent, and when.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Notify {
    /// What to be told of. Default: everything.
    pub events: List<Event>,
    /// The time of day of the digest, in the desk's time zone.
    pub digest_at: TimeOfDay,
    /// How long something may wait before it counts as stuck.
    pub stuck_after: Period,
    /// How long a service may be down before the owner is told.
    pub outage_after: Period,
    /// Notifications that follow each other within this time share a message.
    pub fold: Period,
}

impl Default for Notify {
    fn default() -> Self {
        Self {
            events: List(Event::value_variants().to_vec()),
            digest_at: TimeOfDay(jiff::civil::time(9, 0, 0, 0)),
            stuck_after: Period::seconds(10 * 60),
            outage_after: Period::seconds(30 * 60),
            fold: Period::seconds(5),
        }
    }
}

/// What a notification is about, with the most urgent first.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Event {
    /// A login has expired, or a site shows a challenge.
    Login,
    /// A package has failed, or a drop was refused.
    Failed,
    /// A package waits for a person's decision.
    NeedsReview,
    /// A service has been down for long.
    Outage,
    /// A drop, a package or the desk itself has been waiting for long.
    Stuck,
    /// The blog has used 80% of its host's files or builds.
    Limits,
    /// The daily summary, which also shows that the desk is alive.
    Digest,
    /// A client's message was answered, or skipped.
    Reply,
    /// An article can be read at every address.
    Done,
}

impl Event {
    /// The word for it in the settings.
    pub fn word(self) -> String {
        self.to_possible_value().map_or_default(|value| value.get_name().to_owned())
    }
}

impl FromStr for Event {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let word = text::fold(written).replace(['-', ' '], "_");
        ValueEnum::from_str(&word, false).map_err(|_| {
            let known = Self::value_variants().iter().map(|event| format!("`{}`", event.word()));
            let known = Vec::from_iter(known).join(", ");
            format!("unknown event `{written}`, expected one of {known}")
        })
    }
}

/// A time on the clock, such as `09:00`.
#[derive(Debug, Clone, Copy, JsonSchema)]
#[schemars(with = "String")]
pub struct TimeOfDay(pub Time);

impl FromStr for TimeOfDay {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        Time::strptime("%H:%M", text::fold(written.trim()))
            .map(Self)
            .map_err(|_| format!("`{written}` is not a time of day such as 09:00 or 21:30"))
    }
}

impl<'de> Deserialize<'de> for TimeOfDay {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml;

    #[test]
    fn values_are_read_as_typed_or_refused_with_a_suggestion() {
        let notify: Notify = yaml::read("events: Done, needs-review\ndigest_at: ７：３０").unwrap();
        assert_eq!(*notify.events, [Event::Done, Event::NeedsReview]);
        assert_eq!(notify.digest_at.0, jiff::civil::time(7, 30, 0, 0));

        let slip = yaml::read::<Notify>("events: [faild]").unwrap_err();
        assert_eq!(slip.remedy, "Did you mean `failed`?");
        assert!(yaml::read::<Notify>("digest_at: 9:00 pm").is_err());
    }
}
