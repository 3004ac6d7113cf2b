//! The two text guards, on the model-labelled sentences in `sentences/`.

use std::fs;
use std::path::{Path, PathBuf};

use henshubu::desk::templates::Templates;
use henshubu::guard::reply::{check_draft, find_date, screen};
use henshubu::reply::meeting::{Language, Phrases};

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

fn sentences() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/replies/sentences")
}

fn assert_right_on(prefix: &str, blocks: fn(&str) -> bool) {
    let tables = fs::read_dir(sentences()).unwrap().map(Result::unwrap);
    let tables = tables.filter(|table| table.file_name().to_string_lossy().starts_with(prefix));
    let wrong: Vec<_> = tables.map(|table| misjudged(&table.path(), blocks)).collect();
    assert!(!wrong.is_empty());
    assert!(wrong.concat().is_empty(), "misjudged:\n{}", wrong.concat().join("\n"));
}

#[test]
fn solicitations_are_told_from_harmless_messages() {
    assert_right_on("incoming", |message| screen(message).is_some());
}

/// A sentence that the guard has learnt moves to one of the `incoming` tables.
#[test]
fn the_list_of_known_mistakes_is_current() {
    let table = sentences().join("mistaken-incoming.tsv");
    let wrong = misjudged(&table, |message| screen(message).is_some());
    assert_eq!(wrong, Vec::from_iter(fs::read_to_string(table).unwrap().lines()));
}

#[test]
fn claims_and_promises_are_told_from_honest_drafts() {
    assert_right_on("draft", |draft| !check_draft(draft).is_empty());
}

#[test]
fn the_desks_own_sentences_about_meetings_pass() {
    for language in [Language::Japanese, Language::English] {
        let phrases = Phrases::load(&Templates::default(), language).unwrap();
        let Phrases { offer, taken, confirm, later, unapproved } = phrases;
        assert_eq!(check_draft(&[offer, taken, confirm, later, unapproved].join("\n")), []);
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
