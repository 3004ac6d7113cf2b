//! Offering, keeping and confirming meeting times.

use henshubu::desk::settings::Settings;
use henshubu::reply::meeting::{Agenda, Language, position_in, singles_out};
use henshubu::services::calendar::Interval;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::calendar::{feed, tokyo};
use super::scene::{self, ANSWER, AUTO, Outside, answer, latest, patrol};
use crate::support::TestDesk;

const REQUEST: &str = "一度お打ち合わせをお願いできますか。";

fn slot(start: &str, minutes: i64) -> Interval {
    let start: Timestamp = format!("2027-01-{start}+09:00").parse().unwrap();
    Interval { start, end: start + minutes.minutes() }
}

fn offer(rules: &str, busy: &[Interval]) -> Vec<String> {
    let settings =
        Settings::parse(&format!("replies: {{name: a, profile: b, meetings: {{{rules}}}}}"));
    let agenda = Agenda {
        rules: &settings.unwrap().replies.unwrap().meetings,
        zone: tokyo(),
        busy: busy.into(),
    };
    let thursday_afternoon = slot("07T15:10", 0).start;
    agenda
        .offer(thursday_afternoon)
        .into_iter()
        .map(|it| Language::Japanese.label(it, &tokyo()))
        .collect()
}

#[test]
fn offers_keep_to_working_hours_lead_time_and_buffers() {
    assert_eq!(
        offer("", &[]),
        ["1月8日(金) 15:30〜16:00", "1月11日(月) 13:00〜13:30", "1月12日(火) 15:30〜16:00"]
    );
    assert_eq!(offer("offer: 1", &[slot("08T15:00", 60)]), ["1月8日(金) 16:30〜17:00"]);
    assert_eq!(
        offer("days: [土, Sunday], hours: ９：００〜10:00, length: 1h, horizon: 3d", &[]),
        ["1月9日(土) 09:00〜10:00", "1月10日(日) 09:00〜10:00"]
    );
    assert_eq!(offer("", &[slot("01T00:00", 60 * 24 * 30)]), [""; 0]);
}

#[test]
fn a_label_names_its_zone_unless_both_it_and_the_language_are_japans() {
    let london = TimeZone::get("Europe/London").unwrap();
    assert_eq!(
        Language::Japanese.label(slot("08T19:00", 30), &london),
        "1月8日(金) 10:00〜10:30 GMT"
    );
    assert_eq!(
        Language::English.label(slot("08T19:00", 30), &tokyo()),
        "Fri 8 Jan, 19:00-19:30 JST"
    );
}

#[test]
fn a_time_is_known_in_an_edited_draft_whatever_its_punctuation() {
    let is_in = |text| position_in(text, slot("08T15:30", 30), &tokyo()).is_some();
    assert!(
        ["1) 1月8日(金) 15:30〜16:00", "・１月８日（金）15:30～16:00", "1月8日 金 15:30-16:00"]
            .map(is_in)
            == [true; 3]
    );
    assert!(!is_in("1月8日(金) 16:30〜17:00"));
}

#[test]
fn a_choice_must_be_borne_out_by_the_clients_words() {
    let offered = [slot("08T15:30", 30), slot("11T13:00", 30), slot("12T15:30", 30)];
    let meant =
        |said| Vec::from_iter((0..3).filter(|&index| singles_out(said, &offered, index, &tokyo())));
    for said in [
        "2番でお願いします",
        "②で",
        "二つ目が良いです",
        "1/11で",
        "1月11日(月) 13:00〜13:30",
        "月曜日に",
        "Monday works",
        "the second one",
        "1pm please",
    ] {
        assert_eq!(meant(said), [1], "{said}");
    }
    for said in ["15時半で", "どれでも大丈夫です", "金曜か月曜で"] {
        assert_eq!(meant(said), [0; 0], "{said}");
    }
}

/// A desk whose model wants a meeting, and takes the second time once some have been offered.
fn meeting_scene(keys: &str) -> (TestDesk, Outside) {
    let (desk, outside) = scene::started(keys);
    outside.llm.rescript(|asked| {
        answer(ANSWER, true, if asked.user.contains("were offered") { 2 } else { 0 })
    });
    *outside.calendar.lock() = feed(&["DTSTART:20200101T000000Z\nSUMMARY:極秘の予定"]);
    (desk, outside)
}

/// The times in a thread's latest reply.
fn times(outside: &Outside, thread: u64) -> Vec<String> {
    let reply = outside.site.posted(thread).pop().unwrap();
    reply
        .lines()
        .filter(|line| line.contains('〜'))
        .map(|line| line.split_at(line.find('月').unwrap()).1.to_owned())
        .collect()
}

/// Fills the calendar on the day of a time that was offered for a thread.
fn take_day(desk: &TestDesk, outside: &Outside, thread: u64, index: usize) {
    let record = desk.read(&format!("packages/{}/generated/reply.json", latest(desk, thread)));
    let record: serde_json::Value = serde_json::from_str(&record).unwrap();
    let start: Timestamp =
        record["meeting"]["offer"][index]["start"].as_str().unwrap().parse().unwrap();
    let day = tokyo().to_datetime(start).strftime("%Y%m%d");
    *outside.calendar.lock() = feed(&[&format!("DTSTART;VALUE=DATE:{day}")]);
}

#[test]
#[ignore = "needs Chrome"]
fn a_time_is_kept_for_one_client_and_confirmed_with_a_calendar_link() {
    let (mut desk, outside) =
        meeting_scene("send: auto, meetings: {hours: 10:00-10:30, lead: 5d, horizon: 30d}");
    outside.hear(2, REQUEST);
    patrol(&desk).exits(0);
    outside.hear(3, "お打ち合わせは可能ですか。");
    patrol(&desk).exits(0);
    let (first, second) = (times(&outside, 2), times(&outside, 3));
    assert!(
        first.len() == 3 && second.len() == 3 && first.iter().all(|time| !second.contains(time))
    );

    let reported = scene::listen(&mut desk);
    outside.hear(2, "2番でお願いします。");
    patrol(&desk).exits(0);
    assert_eq!(times(&outside, 2), first[1..2]);
    let id = latest(&desk, 2);
    desk.expect(&id, "done", "A meeting is agreed");
    assert!(desk.status(&id)["urls"]["calendar"].as_str().unwrap().contains("T010000Z%2F"));
    assert!(reported().contains("calendar.google.com/calendar/render"), "{}", reported());

    // After 48 hours the other client's times are free again, but never the agreed one.
    desk.set_env("HENSHUBU_TEST_CLOCK", "49h");
    desk.configure(
        &outside.settings("send: auto, meetings: {hours: 10:00-10:30, horizon: 30d, offer: 15}"),
    );
    outside.hear(4, "面談をお願いします。");
    patrol(&desk).exits(0);
    let third = times(&outside, 4);
    assert!(
        second.iter().all(|time| third.contains(time)) && !third.contains(&first[1]),
        "{third:?}"
    );
    assert!(outside.llm.asked().iter().all(|asked| !asked.body.to_string().contains("極秘")));
}

#[test]
#[ignore = "needs Chrome"]
fn a_time_that_has_been_taken_is_neither_offered_nor_confirmed() {
    let (desk, outside) = meeting_scene("");
    outside.hear(2, REQUEST);
    patrol(&desk).exits(1);
    let id = latest(&desk, 2);
    let stale = desk.read(&format!("packages/{id}/reply.txt"));
    take_day(&desk, &outside, 2, 0);
    desk.henshubu(&["approve", &id]).exits(0);
    desk.run().exits(1);
    assert_ne!(desk.read(&format!("packages/{id}/reply.txt")), stale);
    assert_eq!(outside.site.posted(2), [""; 0]);

    desk.configure(&outside.settings(AUTO));
    desk.steer(&id, "retry");
    desk.run().exits(0);
    let chosen = times(&outside, 2).remove(1);
    take_day(&desk, &outside, 2, 1);
    outside.hear(2, "2番でお願いします。");
    patrol(&desk).exits(0);
    assert!(
        outside.site.posted(2)[1].contains("都合がつかなく")
            && !times(&outside, 2).contains(&chosen)
    );

    outside.hear(2, "検討します。");
    patrol(&desk).exits(1);
    desk.expect(&latest(&desk, 2), "needs_review", "do not bear out");
}

#[test]
#[ignore = "needs Chrome"]
fn a_calendar_that_cannot_be_read_gives_no_times() {
    let (desk, outside) = meeting_scene(AUTO);
    *outside.calendar.lock() = "<html>Sign in</html>".into();
    outside.hear(2, REQUEST);
    patrol(&desk).exits(0);
    assert_eq!(
        outside.site.posted(2),
        [format!("{ANSWER}\n\n面談の日時につきましては、改めてご連絡いたします。")]
    );
    let id = latest(&desk, 2);
    desk.expect(&id, "done", "calendar 1 cannot be read");
    assert!(!desk.git("packages", &["log", "-p"]).contains(scene::CALENDAR_KEY));
}
