//! How the desk writes about meeting times, and how a client refers to one.

use jiff::tz::TimeZone;
use regex::Regex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::desk::settings::replies::Day;
use crate::desk::templates::Templates;
use crate::problem::Problem;
use crate::reply::thread::Thread;
use crate::services::calendar::Interval;
use crate::{text, yaml};

const FILE: &str = "replies/wording.yaml";

/// The language of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Language {
    /// Japanese.
    Japanese,
    /// English.
    English,
}

impl Language {
    /// English if the client writes words and no kana or kanji.
    pub fn of(thread: &Thread) -> Self {
        let said: String = thread.incoming().map(|message| message.text.as_str()).collect();
        let is_japanese = said.contains(|c| matches!(c, 'ぁ'..='ヿ' | '一'..='鿿' | 'ｦ'..='ﾟ'));
        if is_japanese || said.split_whitespace().count() < 2 {
            Self::Japanese
        } else {
            Self::English
        }
    }

    /// A slot as a reply shows it.
    pub fn label(self, slot: Interval, zone: &TimeZone) -> String {
        let start = slot.start.to_zoned_datetime(zone.clone());
        let end = zone.to_datetime(slot.end).strftime("%H:%M");
        match self {
            Self::Japanese => {
                let (day, time) = (start.strftime("%-m月%-d日"), start.strftime("%H:%M"));
                let is_in_japan = start.offset() == jiff::tz::offset(9);
                let zone =
                    if is_in_japan { String::new() } else { start.strftime(" %Z").to_string() };
                format!("{day}({}) {time}〜{end}{zone}", Day(start.weekday()).kanji())
            }
            Self::English => {
                format!("{}-{end} {}", start.strftime("%a %-d %b, %H:%M"), start.strftime("%Z"))
            }
        }
    }
}

/// Where a text shows a slot, in either language. Only letters and digits count, since an editor or
/// the owner may write `〜` as `～` or `-`.
pub fn position_in(text: &str, slot: Interval, zone: &TimeZone) -> Option<usize> {
    let squeezed = |text: &str| text::fold(text).replace(|c: char| !c.is_alphanumeric(), "");
    let text = squeezed(text);
    [Language::Japanese, Language::English]
        .into_iter()
        .find_map(|it| text.find(&squeezed(&it.label(slot, zone))))
}

/// Whether a client's words single out the offered slot with this index: by its number in the list,
/// its day or its hour, and no other slot by more of these.
pub fn singles_out(said: &str, offered: &[Interval], index: usize, zone: &TimeZone) -> bool {
    const ORDINALS: [&str; 5] = [
        "first|最初|一[つ番]",
        "second|二[つ番]",
        "third|三[つ番]",
        "fourth|四[つ番]",
        "fifth|五[つ番]",
    ];
    let said = text::fold(said);
    let signs = |index: usize| {
        let (start, number) = (zone.to_datetime(offered[index].start), index + 1);
        let (day, hour, kanji) = (start.day(), start.hour(), Day(start.weekday()).kanji());
        let (weekday, month) = (start.strftime("%a"), start.strftime("%b"));
        let ordinal = ORDINALS.get(index).map_or_default(|words| format!("|{words}"));
        let clock_hour = (hour + 11) % 12 + 1;
        [
            format!(r"(^|[^0-9/:月]){number}($|[つ番でのをがに.,)。、 ])|第{number}{ordinal}"),
            format!(r"(^|\D){day}(日|st|nd|rd|th| {month})|(/|{month}\w* ){day}($|\D)"),
            format!(r"{kanji}曜|\({kanji}\)|\b{weekday}(\w*day)?\b"),
            format!(r"(^|\D)({hour}[時:]|{clock_hour}(時| ?[ap]\.?m))"),
        ]
        .iter()
        .filter(|sign| Regex::new(&format!("(?i){sign}")).is_ok_and(|sign| sign.is_match(&said)))
        .count()
    };
    let chosen = signs(index);
    chosen > 0 && (0..offered.len()).all(|other| other == index || signs(other) < chosen)
}

/// A link that opens Google Calendar with the meeting filled in.
pub fn calendar_link(slot: Interval, thread: &Thread) -> Url {
    let [start, end] = [slot.start, slot.end].map(|moment| moment.strftime("%Y%m%dT%H%M%SZ"));
    let fields = [
        ("action", "TEMPLATE".to_owned()),
        ("text", format!("Meeting with {}", thread.client())),
        ("dates", format!("{start}/{end}")),
        ("details", thread.url.to_string()),
    ];
    Url::parse_with_params("https://calendar.google.com/calendar/render", fields)
        .expect("a valid address")
}

/// The desk's own sentences in one language.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrases {
    /// Before the offered times.
    pub offer: String,
    /// Before the times that replace one that is no longer free.
    pub taken: String,
    /// Before the agreed time.
    pub confirm: String,
    /// In place of times.
    pub later: String,
    /// After times, until the platform has approved outside contact.
    pub unapproved: String,
}

impl Phrases {
    /// Reads them from the templates.
    pub fn load(templates: &Templates, language: Language) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            japanese: Phrases,
            english: Phrases,
        }
        let file: File = yaml::read(&templates.text(FILE)?)
            .map_err(|it| it.in_file(format!("templates/{FILE}")))?;
        Ok(match language {
            Language::Japanese => file.japanese,
            Language::English => file.english,
        })
    }
}
