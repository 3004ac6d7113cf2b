//! The `replies` section of the settings.

use std::str::FromStr;

use jiff::civil::{Time, Weekday};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::production::Address;
use crate::text;
use crate::yaml::values::{List, Period, parsed};

/// The site whose profile is built in.
pub const DEFAULT_SITE: &str = "crowdworks";

/// Answering clients' messages on a crowdsourcing site.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replies {
    /// The owner's display name on the site, by which their own messages are known.
    #[serde(deserialize_with = "filled")]
    pub name: String,
    /// A few lines about the owner. They are all that the model knows, and clients may be told them.
    #[serde(deserialize_with = "filled")]
    pub profile: String,
    /// Whether a draft waits for approval.
    #[serde(default)]
    pub send: Sending,
    /// A line that ends every reply, such as one saying that a machine wrote it.
    pub disclosure: Option<String>,
    /// The site's profile: `templates/replies/<site>.yaml`.
    #[serde(default = "default_site")]
    pub site: String,
    /// Where the site is. Default: as its profile says.
    pub base_url: Option<Address>,
    /// The time between two patrols of the message list.
    #[serde(default = "minutes::<15>")]
    pub every: Period,
    /// How many replies go out in 24 hours without approval.
    #[serde(default)]
    pub cap: Cap,
    /// The mailbox that gets the site's notifications, as a hint to look sooner.
    pub mail: Option<Mailbox>,
    /// Which times are offered for a meeting.
    #[serde(default)]
    pub meetings: Meetings,
}

/// Whether a draft waits for approval.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sending {
    /// Every draft does.
    #[default]
    #[serde(alias = "Approve", alias = "APPROVE")]
    Approve,
    /// Only one that a guard or a cap has stopped.
    #[serde(alias = "Auto", alias = "AUTO")]
    Auto,
}

/// How many replies go out in 24 hours without approval.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cap {
    /// In one thread.
    pub thread: usize,
    /// In all.
    pub day: usize,
}

impl Default for Cap {
    fn default() -> Self {
        Self { thread: 3, day: 20 }
    }
}

/// A mailbox. Its password is the secret `HENSHUBU_IMAP_PASSWORD`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mailbox {
    /// The name to log in with, usually the address.
    pub user: String,
    /// Default: `imaps://imap.gmail.com`.
    #[serde(default, deserialize_with = "parsed")]
    #[schemars(with = "Option<String>")]
    pub server: ImapServer,
    /// The folder that notifications arrive in.
    #[serde(default = "default_folder")]
    pub folder: String,
    /// The time between two looks.
    #[serde(default = "minutes::<2>")]
    pub every: Period,
}

/// Where an IMAP server listens.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct ImapServer {
    /// Its name.
    pub host: String,
    /// Its port.
    pub port: u16,
    /// Whether it speaks TLS, which only one on this machine need not.
    pub tls: bool,
}

impl Default for ImapServer {
    fn default() -> Self {
        Self { host: "imap.gmail.com".into(), port: 993, tls: true }
    }
}

impl FromStr for ImapServer {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        const MALFORMED: &str = "this is not a server such as imaps://imap.gmail.com";
        let scheme = if written.contains("://") { "" } else { "imaps://" };
        let url = Url::parse(&format!("{scheme}{}", written.trim())).map_err(|_| MALFORMED)?;
        let host = url.host_str().filter(|_| url.password().is_none()).ok_or(MALFORMED)?;
        let (tls, usual_port) = match (url.scheme(), host) {
            ("imaps", _) => (true, 993),
            ("imap", "127.0.0.1" | "localhost") => (false, 143),
            ("imap", _) => {
                return Err("imap:// would send the password in the clear; use imaps://");
            }
            _ => return Err(MALFORMED),
        };
        Ok(Self { host: host.to_owned(), port: url.port().unwrap_or(usual_port), tls })
    }
}

/// Which times are offered for a meeting. The calendars are the secret `HENSHUBU_CALENDARS`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Meetings {
    /// The working days, such as `[mon, tue]`.
    pub days: List<Day>,
    /// The working hours in the desk's time zone, such as `[10:00-12:00, 13:00-18:00]`.
    pub hours: List<Hours>,
    /// How long a meeting is.
    pub length: Period,
    /// The free time that is kept before and after one.
    pub buffer: Period,
    /// How far ahead the first offer lies at least.
    pub lead: Period,
    /// How far ahead the last lies at most.
    pub horizon: Period,
    /// How many times are offered.
    pub offer: usize,
    /// Whether an all-day event takes its day even if it is marked as free, as Google's are at first.
    pub all_day_busy: bool,
    /// The owner's address in invitations, so that declined ones count as free.
    pub attendee: Option<String>,
}

impl Default for Meetings {
    fn default() -> Self {
        let hours = |from, to| Hours {
            from: Time::constant(from, 0, 0, 0),
            to: Time::constant(to, 0, 0, 0),
        };
        Self {
            days: List(Weekday::Monday.cycle_forward().take(5).map(Day).collect()),
            hours: List(vec![hours(10, 12), hours(13, 18)]),
            length: minutes::<30>(),
            buffer: minutes::<15>(),
            lead: Period::seconds(24 * 3600),
            horizon: Period::seconds(14 * 24 * 3600),
            offer: 3,
            all_day_busy: true,
            attendee: None,
        }
    }
}

/// A day of the week, in English or Japanese.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Day(pub Weekday);

impl Day {
    /// The day's kanji.
    pub fn kanji(self) -> char {
        ['月', '火', '水', '木', '金', '土', '日'][self.0.to_monday_zero_offset() as usize]
    }
}

impl FromStr for Day {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let word = text::fold(written.trim());
        let is_named = |day: &Self| {
            let names = [format!("{:?}", day.0).to_lowercase(), format!("{}曜日", day.kanji())];
            word.len() >= 3 && names.iter().any(|name| name.starts_with(&word))
        };
        let mut week = Weekday::Monday.cycle_forward().take(7).map(Self);
        week.find(is_named).ok_or_else(|| format!("`{written}` is not one day, such as mon"))
    }
}

/// A stretch of a day, such as `10:00-12:00`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Hours {
    /// When it begins.
    pub from: Time,
    /// When it ends.
    pub to: Time,
}

impl FromStr for Hours {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
        text::fold(written)
            .split_once(['-', '~', '〜', '–'])
            .and_then(|(from, to)| Some(Self { from: time(from)?, to: time(to)? }))
            .filter(|hours| hours.from < hours.to)
            .ok_or_else(|| format!("`{written}` is not a part of one day, such as 10:00-18:00"))
    }
}

fn filled<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    match text.trim() {
        "" => Err(serde::de::Error::custom("`name` and `profile` must not be empty")),
        text => Ok(text.to_owned()),
    }
}

fn minutes<const N: u64>() -> Period {
    Period::seconds(N * 60)
}

fn default_site() -> String {
    DEFAULT_SITE.into()
}

fn default_folder() -> String {
    "INBOX".into()
}
