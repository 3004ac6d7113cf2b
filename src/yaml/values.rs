//! Values that people write in more than one way.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

use crate::{limits, text};

/// Reads any scalar as text and parses it. Failing inside the visitor keeps the value's line.
pub fn parsed<'de, T, D>(deserializer: D) -> Result<T, D::Error>
where
    T: FromStr<Err: fmt::Display>,
    D: Deserializer<'de>,
{
    struct Parse<T>(std::marker::PhantomData<T>);
    impl<T: FromStr<Err: fmt::Display>> Visitor<'_> for Parse<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a single value")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }
    deserializer.deserialize_str(Parse(std::marker::PhantomData))
}

/// A YAML list, or one comma-separated string. Blank and repeated items are dropped.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: FromStr<Err: fmt::Display> + PartialEq> List<T> {
    fn add<E: de::Error>(mut self, items: &str) -> Result<Self, E> {
        for item in items.split([',', '、', '，']).map(str::trim).filter(|item| !item.is_empty())
        {
            let item = item.parse().map_err(E::custom)?;
            if !self.0.contains(&item) {
                self.0.push(item);
            }
            if self.0.len() > limits::LIST_ITEMS {
                return Err(E::custom(format!("more than {} items", limits::LIST_ITEMS)));
            }
        }
        Ok(self)
    }
}

impl<'de, T: FromStr<Err: fmt::Display> + PartialEq> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListVisitor(Self::default()))
    }
}

struct ListVisitor<T>(List<T>);

impl<'de, T: FromStr<Err: fmt::Display> + PartialEq> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list, or words separated by commas")
    }

    fn visit_str<E: de::Error>(self, items: &str) -> Result<List<T>, E> {
        self.0.add(items)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<List<T>, E> {
        self.0.add(&number.to_string())
    }

    fn visit_unit<E: de::Error>(self) -> Result<List<T>, E> {
        Ok(self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<List<T>, A::Error> {
        let mut list = self.0;
        while let Some(item) = items.next_element::<Option<String>>()? {
            list = list.add(&item.unwrap_or_default())?;
        }
        Ok(list)
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("ListOf{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["array", "string"], "items": generator.subschema_for::<T>() })
    }
}

/// A length of time, such as `15s`, `30m`, `1h 30m` or `2d`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String")]
pub struct Period(pub Duration);

impl Period {
    /// So many seconds.
    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }
}

impl FromStr for Period {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        const LONGEST: SignedDuration = SignedDuration::from_hours(24 * 3650);
        let folded = text::fold(written.trim());
        let span = if folded == "0" { "0s" } else { &folded }.parse::<jiff::Span>();
        span.and_then(|span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()))
            .ok()
            .and_then(|duration| duration.min(LONGEST).try_into().ok())
            .map(Self)
            .ok_or_else(|| format!("`{written}` is not a length of time such as 15s, 30m or 24h"))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::clock::friendly(self.0))
    }
}

/// A date, perhaps with a time, perhaps with an offset. Without one it is in the desk's time zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct When {
    civil: DateTime,
    offset: Option<Offset>,
}

impl When {
    /// A moment as a clock in `zone` shows it, to the second.
    pub fn at(moment: Timestamp, zone: &TimeZone) -> Self {
        let moment = Timestamp::from_second(moment.as_second()).unwrap_or(moment);
        Self { civil: zone.to_datetime(moment), offset: Some(zone.to_offset(moment)) }
    }

    /// The day, as written.
    pub fn date(&self) -> Date {
        self.civil.date()
    }

    /// The moment, reading a time with no offset in `zone`.
    pub fn timestamp(&self, zone: &TimeZone) -> Timestamp {
        let zone = self.offset.map_or_else(|| zone.clone(), TimeZone::fixed);
        zone.to_timestamp(self.civil).unwrap_or(Timestamp::MAX)
    }

    /// The same moment with its offset spelt out, so that it no longer depends on `zone`.
    #[must_use]
    pub fn fixed(&self, zone: &TimeZone) -> Self {
        if self.offset.is_some() { *self } else { Self::at(self.timestamp(zone), zone) }
    }
}

impl FromStr for When {
    type Err = String;

    /// Takes the spellings that put the year first, and English month names. `01/02/2027` could be
    /// either of two days, so it is refused.
    fn from_str(written: &str) -> Result<Self, String> {
        static YEAR_FIRST: LazyLock<Regex> = LazyLock::new(|| {
            let date = r"([0-9]{4})[-/.年] ?([0-9]{1,2})[-/.月] ?([0-9]{1,2})日?";
            let time = r"(?:[t ]*([0-9]{1,2})[:時](?:([0-9]{2})分?)?(:[0-9]{2})?(?:\.[0-9]+)?)?";
            let offset = r" ?(z|utc|jst|[+-][0-9]{2}(?::?[0-9]{2})?)?";
            Regex::new(&format!("^{date}{time}{offset}$")).expect("a valid pattern")
        });
        let strict = |text: &str| {
            let pieces = jiff::fmt::temporal::Pieces::parse(text).ok()?;
            let civil = pieces.date().to_datetime(pieces.time().unwrap_or_default());
            let offset = pieces.to_numeric_offset();
            // A zone that is only named, as in `[Asia/Tokyo]`, must not pass for the desk's own.
            (offset.is_some() || pieces.time_zone_annotation().is_none())
                .then_some(Self { civil, offset })
        };
        let year_first = |text: &str| {
            let parts = YEAR_FIRST.captures(text)?;
            let part = |index| parts.get(index).map_or("", |part| part.as_str());
            let offset = match part(7) {
                "utc" => "z",
                "jst" => "+09",
                other => other,
            };
            let [year, month, day, hour, minute, second] = [1, 2, 3, 4, 5, 6].map(part);
            strict(&format!("{year}-{month:0>2}-{day:0>2}T{hour:0>2}:{minute:0>2}{second}{offset}"))
        };
        let month_named = |text: &str| {
            ["%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y", "%d-%b-%Y"]
                .into_iter()
                .find_map(|format| {
                    Date::strptime(format, text).ok().filter(|date| date.year() > 999)
                })
                .map(|date| Self { civil: date.into(), offset: None })
        };
        let folded = text::fold(written.trim());
        strict(&folded).or_else(|| year_first(&folded)).or_else(|| month_named(&folded)).ok_or_else(|| {
            format!("`{written}` is not a clear date; write it as 2027-01-05 or 2027-01-05T07:00+09:00")
        })
    }
}

impl fmt::Display for When {
    /// RFC 3339 when there is an offset.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            Some(offset) => self.timestamp(&TimeZone::UTC).display_with_offset(offset).fmt(f),
            None => self.civil.fmt(f),
        }
    }
}

macro_rules! serde_as_text {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                parsed(deserializer)
            }
        }
    )+};
}
serde_as_text!(Period, When);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_in_every_clear_spelling() {
        let tokyo = TimeZone::fixed(jiff::tz::offset(9));
        let read = |text: &str| text.parse::<When>().map(|when| when.fixed(&tokyo).to_string());
        for day in [
            "2027-01-05",
            "2027/1/5",
            "2027年1月5日",
            "２０２７．０１．０５",
            "Jan 5, 2027",
            "20270105",
        ] {
            assert_eq!(read(day).as_deref(), Ok("2027-01-05T00:00:00+09:00"), "{day}");
        }
        for time in [
            "2027-01-05T07:00+09:00",
            "2027-01-05 7:00",
            "2027/01/05 07:00:00 +0900",
            "2027年1月5日 7時",
        ] {
            assert_eq!(read(time).as_deref(), Ok("2027-01-05T07:00:00+09:00"), "{time}");
        }
        assert!(read("01/05/2027").is_err());
        assert!(read("2027-02-30").is_err());
        assert!(read("2027-01-05T07:00[America/New_York]").is_err());
    }

    #[test]
    fn a_list_may_be_one_string() {
        let read = |text| serde_yaml::from_str::<List<String>>(text).unwrap().0;
        assert_eq!(read("AI, 自動化、2027"), ["AI", "自動化", "2027"]);
        assert_eq!(read("[AI, 自動化, 2027, AI]"), ["AI", "自動化", "2027"]);
    }

    #[test]
    fn an_endless_list_is_refused() {
        let items: Vec<_> = (0..=limits::LIST_ITEMS).map(|item| item.to_string()).collect();
        let source = format!("tags: {}", items.join(","));
        let read = crate::yaml::read::<std::collections::BTreeMap<String, List<String>>>(&source);
        assert_eq!(
            read.unwrap_err().to_string(),
            "line 1: tags: more than 5000 items. Shorten the list"
        );
    }

    #[test]
    fn a_period_needs_its_unit() {
        assert_eq!("1h 30M".parse(), Ok(Period::seconds(5400)));
        assert!("15".parse::<Period>().is_err());
        assert!("-5s".parse::<Period>().is_err());
    }
}
