//! Busy times from iCalendar text.

use henshubu::services::calendar::{Interval, Query, Unreadable, busy_in};
use jiff::tz::TimeZone;

pub fn tokyo() -> TimeZone {
    TimeZone::get("Asia/Tokyo").unwrap()
}

/// A calendar of events, each given by its properties.
pub fn feed(events: &[&str]) -> String {
    let events: String =
        events.iter().map(|event| format!("BEGIN:VEVENT\n{event}\nEND:VEVENT\n")).collect();
    let zone = "BEGIN:VTIMEZONE\nTZID:Tokyo Standard Time\nBEGIN:STANDARD\nTZOFFSETTO:+0900\nEND:STANDARD\nEND:VTIMEZONE";
    format!("BEGIN:VCALENDAR\nX-WR-CALNAME:owner@example.com\n{zone}\n{events}END:VCALENDAR\n")
        .replace('\n', "\r\n")
}

/// The busy times from 8 to 21 March 2027, on a clock in Tokyo.
fn busy_by(text: &str, all_day_busy: bool) -> Result<Vec<String>, Unreadable> {
    let [start, end] =
        ["08", "22"].map(|day| format!("2027-03-{day}T00:00+09:00").parse().unwrap());
    let query =
        Query { window: Interval { start, end }, zone: tokyo(), attendee: None, all_day_busy };
    let shown = |moment| tokyo().to_datetime(moment).strftime("%d %H:%M");
    Ok(busy_in(text, &query)?
        .iter()
        .map(|time| format!("{}-{}", shown(time.start), shown(time.end)))
        .collect())
}

fn busy(events: &[&str]) -> Vec<String> {
    busy_by(&feed(events), true).unwrap()
}

#[test]
fn times_are_read_in_their_own_zone_or_else_the_desks() {
    let events = [
        "DTSTART:20270307T140000Z\nDTEND:20270307T160000Z",
        "DTSTART:20270309T100000\nDURATION:PT1H30M",
        "DTSTART;TZID=\"Europe/Berlin\":20270310T100000\nDTEND;TZID=Asia/Tokyo:20270310T190000",
        "DTSTART;TZID=Tokyo Standard Time:20270311T1\n 00000\nDURATION:P1D",
        "DTSTART:20270401T100000\nDURATION:PT1H",
    ];
    assert_eq!(
        busy(&events),
        ["07 23:00-08 01:00", "09 10:00-09 11:30", "10 18:00-10 19:00", "11 10:00-12 10:00"]
    );
}

#[test]
fn a_series_follows_its_own_zones_daylight_saving() {
    let weekly =
        "DTSTART;TZID=America/New_York:20200106T090000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY;BYDAY=MO";
    assert_eq!(busy(&[weekly]), ["08 23:00-09 00:00", "15 22:00-15 23:00"]);
}

#[test]
fn exceptions_and_replacements_change_their_own_series_only() {
    let start = "DTSTART;TZID=Asia/Tokyo:20270301T100000\nDURATION:PT1H";
    let events = [
        &format!(
            "UID:a\n{start}\nRRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE\nEXDATE:20270309T010000Z,20270316T010000Z\nEXDATE;VALUE=DATE:20270317"
        ),
        "UID:a\nRECURRENCE-ID;TZID=Asia/Tokyo:20270308T100000\nDTSTART:20270401T100000\nDURATION:PT1H",
        "UID:a\nRECURRENCE-ID;TZID=Asia/Tokyo:20270301T100000\nDTSTART:20270312T150000\nDURATION:PT1H",
        "UID:a\nRECURRENCE-ID:20270310T010000Z\nDTSTART:20270310T100000\nDURATION:PT1H\nSTATUS:CANCELLED",
        "UID:orphan\nRECURRENCE-ID:20270315T010000Z\nDTSTART:20270318T090000\nDURATION:PT1H",
        &format!("UID:b\n{start}\nRDATE:20270319T100000\nRDATE;VALUE=PERIOD:20270320T010000Z/PT2H"),
    ];
    let expected = [
        "12 15:00-12 16:00",
        "15 10:00-15 11:00",
        "18 09:00-18 10:00",
        "19 10:00-19 11:00",
        "20 10:00-20 12:00",
    ];
    assert_eq!(busy(&events), expected);
}

#[test]
fn a_series_ends_where_google_means_it_to() {
    let days = |rule| {
        busy(&[&format!(
            "DTSTART;TZID=Asia/Tokyo:20270308T080000\nDURATION:PT1H\nRRULE:FREQ=DAILY;{rule}"
        )])
        .len()
    };
    assert_eq!(days("UNTIL=20270310"), 3);
    assert_eq!(days("UNTIL=20270309T230000Z"), 3);
    assert_eq!(days("UNTIL=20270309T225959Z"), 2);
    assert_eq!(days("UNTIL=20270101T000000Z"), 1);
    assert_eq!(days("UNTIL=99991231T235959Z"), 14);
    assert_eq!(days("COUNT=4;INTERVAL=2"), 4);
    assert_eq!(
        busy(&["DTSTART;VALUE=DATE:20270308\nRRULE:FREQ=DAILY;UNTIL=20270309T145959Z"]).len(),
        2
    );
}

#[test]
fn only_the_owners_own_refusal_frees_a_time() {
    let with =
        |property| busy(&[&format!("DTSTART:20270309T100000\nDURATION:PT1H\n{property}")]).len();
    assert_eq!(with("ATTENDEE;CN=\"Sato: H\";PARTSTAT=DECLINED:mailto:guest@example.com"), 1);
    assert_eq!(with("ATTENDEE;PARTSTAT=DECLINED:mailto:Owner@example.com"), 0);
    assert_eq!(with("TRANSP:TRANSPARENT"), 0);
}

#[test]
fn a_day_off_is_busy_unless_the_settings_trust_its_mark() {
    let holiday =
        feed(&["DTSTART;VALUE=DATE:20270309\nDTEND;VALUE=DATE:20270311\nTRANSP:TRANSPARENT"]);
    assert_eq!(busy_by(&holiday, true).unwrap(), ["09 00:00-11 00:00"]);
    assert_eq!(busy_by(&holiday, false).unwrap(), [""; 0]);
}

#[test]
fn line_ends_spaces_and_capitals_hide_no_event() {
    let whole = feed(&["DTSTART:20270309T100000\nDURATION:PT1H"]);
    for text in [
        format!("\u{FEFF}{}", whole.replace('\r', "")),
        whole.replace("VEVENT\r", "VEVENT \r"),
        whole.replace("VEVENT", "Vevent"),
    ] {
        assert_eq!(busy_by(&text, true).unwrap(), ["09 10:00-09 11:00"], "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_an_error_that_quotes_no_event() {
    let whole = feed(&["SUMMARY:secret\nDTSTART:20270309T100000\nDURATION:PT1H"]);
    let mut broken: Vec<_> = (0..whole.trim().len()).map(|cut| whole[..cut].to_owned()).collect();
    broken.extend([
        whole.replace("DTSTART", "DTSTART;TZID=Mars/Olympus"),
        whole.replace("20270309", "20271309"),
        whole.replace("PT1H", "PT1H\r\nRRULE:FREQ=SOMETIMES"),
        whole.replace("PT1H", "PT1H\r\nRRULE:FREQ=SECONDLY"),
        whole.replace("DURATION:PT1H", "DTEND:20270309T090000"),
        whole.replace("END:VEVENT\r\n", ""),
        whole.replace("VEVENT", "VFREEBUSY"),
    ]);
    for text in broken {
        let error = busy_by(&text, true).expect_err(&text);
        assert!(!error.to_string().contains("secret"));
    }
}
