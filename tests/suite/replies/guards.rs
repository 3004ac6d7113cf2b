//! The two text guards, on the model-labelled sentences in `sentences/`.

use std::fs;
use std::path::{Path, PathBuf};

use henshubu::desk::templates::Templates;
use henshubu::guard::reply::{check_draft, find_date, screen};
use henshubu::reply::meeting::{Language, Phrases};
use henshubu::services::calendar::Interval;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::support::{TestDesk, finish};

/// The lines of a `block` or `pass`, tab, sentence table that a guard gets wrong.
pub fn misjudged(table: &Path, blocks: impl Fn(&str) -> bool) -> Vec<String> {
    let table = fs::read_to_string(table).unwrap();
    assert!(table.contains("block\t") && table.contains("pass\t"));
    let wrong = |line: &&str| {
        let (label, sentence) = line.split_once('\t').unwrap();
        blocks(&sentence.replace("\\n", "\n")) != (label == "block")
    };
    table.lines().filter(wrong).map(str::to_owned).collect()
}

fn table(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/replies/sentences").join(name)
}

/// The guard that the table of this name is for.
fn guard_of(name: &str) -> fn(&str) -> bool {
    if name.starts_with("incoming") {
        |message| screen(message).is_some()
    } else {
        |draft| !check_draft(draft).is_empty()
    }
}

fn assert_right_on(name: &str) {
    let wrong = misjudged(&table(name), guard_of(name));
    assert!(wrong.is_empty(), "misjudged:\n{}", wrong.join("\n"));
}

// The weights are fitted to these very lines, so these two guard against slips and measure nothing.
#[test]
#[ignore = "slow"]
fn solicitations_are_told_from_harmless_messages() {
    assert_right_on("incoming.tsv");
}

#[test]
#[ignore = "slow"]
fn claims_and_promises_are_told_from_honest_drafts() {
    assert_right_on("drafts.tsv");
}

/// Nothing is fitted or tuned to these. Once a miss has been taught, its table must be written anew.
#[test]
#[ignore = "slow"]
fn nineteen_in_twenty_unseen_texts_of_each_label_are_judged_rightly() {
    for name in ["incoming-short", "incoming-whole", "drafts-short", "drafts-whole"] {
        let path = table(&format!("unseen/{name}.tsv"));
        let (all, wrong) = (fs::read_to_string(&path).unwrap(), misjudged(&path, guard_of(name)));
        for label in ["block\t", "pass\t"] {
            let total = all.lines().filter(|line| line.starts_with(label)).count();
            let right = total - wrong.iter().filter(|line| line.starts_with(label)).count();
            println!("{name}\t{label}{right} of {total}");
            assert!(right * 20 >= total * 19, "{name}: {wrong:#?}");
        }
    }
}

#[test]
fn a_refusal_or_a_question_excuses_only_its_own_clause() {
    for (blocked, passed) in [
        ("本日は難しいですが、金曜にはお送りします。", "金曜までの納品は難しいです。"),
        ("3万円ではいかがでしょうか。", "ご提示の3万円は税込でしょうか。"),
        ("I can't start today, but I accept the job.", "I can't accept the job."),
    ] {
        assert_ne!(check_draft(blocked), [], "{blocked}");
        assert_eq!(check_draft(passed), []);
    }
}

#[test]
fn a_long_message_neither_adds_up_to_a_solicitation_nor_hides_one() {
    let brief = "いつもお世話になっております。\n弊社のアプリを紹介するサイトを作り直します。\n\n\
        フッターには店舗の電話番号とインスタのアイコンを置いてください。\n\
        原稿は直接編集していただいて構いません。別の案も歓迎です。\n\
        ご不明点はこちらでご連絡ください。\n"
        .repeat(20);
    assert_eq!(screen(&brief), None);
    for invitation in
        ["細かい点はお電話で詰めませんか。", "次回は手数料を省いて直接お支払いします。"]
    {
        let hit = screen(&format!("{brief}{invitation}\n{brief}")).unwrap();
        assert_eq!(hit.words, invitation);
    }
}

#[test]
fn no_talk_of_the_job_excuses_a_plain_invitation() {
    let job = "お客様向けの記事とバナーの制作、予約機能の実装、".repeat(3);
    for invitation in ["LINEで連絡ください", "電話番号を教えてください！", "add me on WhatsApp"]
    {
        assert!(screen(&format!("{job}, {invitation}")).is_some(), "{invitation}");
    }
}

#[test]
fn a_channel_is_judged_by_its_negation_its_list_and_the_next_sentence() {
    for (blocked, passed) in [
        ("ここではなくSkypeでお話ししましょう。", "Skypeではなくここでお話ししましょう。"),
        ("以下をお送りください。\n・電話番号", "看板に載せる項目です。\n・電話番号"),
        (
            "Discordのサーバーがあります。そちらに来てください。",
            "Discordのサーバーのロゴがほしいです。",
        ),
    ] {
        assert!(screen(blocked).is_some(), "{blocked}");
        assert_eq!(screen(passed), None);
    }
}

#[test]
fn the_desks_own_sentences_about_meetings_pass() {
    for language in [Language::Japanese, Language::English] {
        let phrases = Phrases::load(&Templates::default(), language).unwrap();
        let Phrases { offer, taken, confirm, later, unapproved } = phrases;
        assert_eq!(check_draft(&[offer, taken, confirm, later, unapproved].join("\n")), []);
        let start: Timestamp = "2027-01-11T01:00:00Z".parse().unwrap();
        let slot = Interval { start, end: start + SignedDuration::from_mins(30) };
        for zone in ["Asia/Tokyo", "Australia/Sydney"] {
            let time = language.label(slot, &TimeZone::get(zone).unwrap());
            assert_eq!(check_draft(&format!("1) {time}\n{time}")), []);
        }
    }
}

#[test]
fn a_models_dates_are_found_and_lengths_of_time_are_not() {
    for text in [
        "1月5日はいかが",
        "１／５に",
        "火曜の午後",
        "14時から",
        "明日お話し",
        "on Tuesday",
        "at 2pm",
        "Jan 5",
    ] {
        assert!(find_date(text).is_some(), "{text}");
    }
    for text in ["1時間ほど", "30分のお時間", "本日はありがとうございます", "I may need 2 days"]
    {
        assert_eq!(find_date(text), None);
    }
}

#[test]
fn check_reads_standard_input_and_answers_with_its_exit_status() {
    let desk = TestDesk::new();
    let check = |which, text: &[u8]| {
        desk.write("text", text);
        let mut command = desk.command(&["replies", "check", which, "--json"]);
        command.stdin(fs::File::open(desk.path("text")).unwrap());
        finish(command)
    };
    let blocked = check("--incoming", "\u{FEFF}続きは\r\nLINEで。\r\n".as_bytes()).exits(1);
    assert_eq!(blocked.json()["hits"][0]["rule"], "solicitation");
    check("--incoming", "契約に同意しました。".as_bytes()).exits(0);
    let blocked = check("--draft", "契約に同意しました。".as_bytes()).exits(1);
    assert_eq!(blocked.json()["hits"][0]["rule"], "false_claim");
    check("--draft", b"\x91\xE8").exits(2);
    check("--draft", &vec![b'a'; 2 << 20]).exits(2);
}
