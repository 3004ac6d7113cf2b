//! What the desk asks of a document, and the changes that it makes to one.

use henshubu::render::{Assets, render};
use henshubu::target::Target;

use super::{assert_all, read};

#[test]
fn a_leading_h1_is_the_title_unless_it_is_a_chapter() {
    assert_all(
        |source| read(source).leading_title().unwrap_or_default(),
        &[
            ("# The *title*\n\n## One", "The title"),
            ("![](cover.png)\n\n# Title", "Title"),
            ("# One\n\n# Two", ""),
            ("Words\n\n# Late", ""),
            ("## Small", ""),
        ],
    );
}

#[test]
fn the_title_and_the_cover_show_once() {
    let mut document = read("# Ｍac の話\n\n![](c.png)\n*撮影*\n\n本文\n\n![](c.png)");
    document.drop_title("別の題");
    assert_eq!(document.blocks.len(), 4);
    document.drop_title("Macの話");
    document.drop_leading_picture(|src| src == "other.png");
    assert_eq!(document.pictures().len(), 2);
    document.drop_leading_picture(|src| src == "c.png");
    document.drop_leading_picture(|src| src == "c.png");
    assert_eq!(document.plain_text(), "撮影\n本文");
    assert_eq!(document.pictures().iter().map(|picture| picture.line).collect::<Vec<_>>(), [8]);
}

#[test]
fn the_title_is_the_only_h1() {
    let mut document = read("# One\n\n## Part\n\n# Two");
    document.drop_title("Title");
    let toc = render(&document, Target::Blog, &Assets::default()).toc;
    let headings: Vec<_> = toc.iter().map(|entry| (entry.level, entry.id.as_str())).collect();
    assert_eq!(headings, [(2, "one"), (3, "part"), (2, "two")]);
}

#[test]
fn illustrations_go_under_the_headings_of_chapters() {
    let mut document = read("序\n\n## 一\n\nあ\n\n### 節\n\nい\n\n## 二\n\n![](own.png)");
    let chapters: Vec<_> =
        document.chapters().into_iter().map(|it| (it.number, it.title, it.text)).collect();
    assert_eq!(chapters, [(1, "一".into(), "あ\n節\nい".into()), (2, "二".into(), String::new())]);
    assert!(document.illustrate(2, "a.png", Some("絵")) && document.illustrate(2, "b.png", None));
    assert!(!document.illustrate(0, "c.png", None) && !document.illustrate(3, "c.png", None));
    let pictures: Vec<_> = document.pictures().into_iter().map(|picture| picture.src).collect();
    assert_eq!(pictures, ["a.png", "b.png", "own.png"]);
}

#[test]
fn counts_summaries_and_language_come_from_the_words() {
    let document =
        read("## 章\n\n**一つ**目。\n\n```\nlet lengthy_english_name = 1;\n```\n\n二つ目。");
    assert_eq!((document.summary(7).as_str(), document.language()), ("一つ目。二つ…", "ja"));
    assert_eq!(read("a b\n\n`c`").characters(), 3);
    assert_eq!(read("The word 編集 means editing, in plain English.").language(), "en");
    assert!(read("---\ntitle: a\n---\n<!-- b -->\n").is_empty() && !read("![](a.png)").is_empty());
}

#[test]
fn passages_stop_at_what_a_target_rewrites() {
    let document =
        read("a *b* $x$ c[^1] d\n\n:::details e\nhidden\n:::\n\n|h|\n|-|\n|f|\n\n[^1]: note");
    assert_eq!(document.passages(), ["a b", "c", "d", "e", "f"]);
}
