use super::*;
use crate::desk::templates::Templates;

fn drawn(title: &str, genre: Option<&str>) -> Drawn {
    let template = Templates::default().text(TEMPLATE).unwrap();
    draw(&Card { title, genre, byline: Some("夜の編集部") }, &template).unwrap()
}

fn broken(title: &str) -> Vec<String> {
    lines::set(&glyphs::of(title).unwrap()).lines.into_iter().map(|line| line.text).collect()
}

#[test]
fn titles_break_between_phrases() {
    assert_eq!(broken("一台のMacを編集部にする"), ["一台のMacを", "編集部にする"]);
    assert_eq!(
        broken("「読める」まで確かめる：ヘッドレスChromeで記事を検品する方法"),
        ["「読める」まで確かめる：", "ヘッドレスChromeで", "記事を検品する方法"]
    );
    let english = "Why a 200 Proves Nothing: Checking Pages in a Real Browser";
    assert_eq!(broken(english).join(" "), english);
}

#[test]
fn no_line_begins_with_a_stop_or_ends_with_an_opening_bracket() {
    for repeats in [2, 5, 9, 20] {
        let title = "ニュース「ジャーナル」、（チェック）。"
            .repeat(repeats)
            .chars()
            .take(300)
            .collect::<String>();
        let lines = broken(&title);
        assert_eq!(lines.concat(), title);
        for line in lines {
            assert!(!line.starts_with(['、', '。', '」', '）', 'ー', 'ュ', 'ャ', 'ッ']), "{line}");
            assert!(!line.ends_with(['「', '（']), "{line}");
        }
    }
}

#[test]
fn the_shortest_and_longest_titles_are_drawn_inside_the_margins() {
    for title in ["余白".to_owned(), "題".repeat(300), "W".repeat(300), "office ".repeat(42)] {
        let card = drawn(&title, Some("news"));
        assert_eq!(card.lines.concat().replace(' ', ""), title.replace(' ', ""));
        let pixels = image::load_from_memory(&card.png).unwrap().into_rgb8();
        assert_eq!(pixels.dimensions(), COVER_SIZE);
        let ink: Vec<_> = pixels.enumerate_pixels().filter(|(.., it)| it[2] > 0xE0).collect();
        assert!(ink.len() > 1000, "{title}");
        assert!(ink.iter().all(|(x, y, _)| (100..1180).contains(x) && (140..505).contains(y)));
    }
}

#[test]
fn what_cannot_be_drawn_is_left_out() {
    assert_eq!(broken("🎉 公開 👨‍👩‍👧 ©\u{10FFFD}\u{7}1️⃣"), ["公開 © 1"]);
    assert_eq!(broken("カ\u{3099}イド"), ["ガイド"]);
    assert_eq!(drawn("🎉", None).lines, ["＊ ＊ ＊"]);
}

#[test]
fn a_title_stays_text() {
    let title = "</text>&{{ x }}";
    assert_eq!(drawn(title, Some("<b>")).lines.concat(), title);
}

#[test]
fn the_genre_chooses_the_colours_and_a_card_is_repeatable() {
    let palette = |genre| Palette::of(Some(genre)).name;
    assert_eq!(palette("Photo"), palette("cinematic"));
    let named = ["news", "draft", "editorial", "anime"].map(palette);
    assert_eq!(named, ["indigo", "pencil", "vermilion", "plum"]);
    assert_eq!(drawn("題名", Some("随筆")), drawn("題名", Some("随筆")));
}

#[test]
fn a_faulty_template_is_named() {
    let card = Card { title: "題名", genre: None, byline: None };
    let problem = draw(&card, "<svg>\n{{ titel }}</svg>").unwrap_err();
    assert_eq!((problem.file.as_deref(), problem.line), (Some("templates/card.svg"), Some(2)));
}

#[test]
fn a_right_to_left_title_keeps_its_order() {
    let (title, shown) = ("שלום עולם", broken("שלום עולם").join(" "));
    // A machine with no Hebrew font leaves it out.
    assert!(shown == title || shown.is_empty(), "{shown}");
}
