//! What is wrong gets a file, a line and a remedy. What is only untidy simply works.

use std::fs;
use std::os::unix::fs::symlink;

use super::{MANIFEST, TEXT, drop_with_cover, page};
use crate::support::TestDesk;
use crate::support::samples::png;

#[test]
#[ignore = "slow"]
fn each_fault_is_named_and_stops_no_other_package() {
    let desk = TestDesk::new();
    let picture = png(64, 64, 1);
    fs::write(desk.outside("private.png"), &picture).unwrap();
    let faults: [(&str, &str, &[u8], &str); 11] = [
        ("yaml", "title: a\ntags: [x\n", b"a", "manifest.yaml:3"),
        (
            "key",
            "title: b\ntagets: [blog]\n",
            b"b",
            "manifest.yaml:2: unknown key `tagets`. Did you mean `targets`?",
        ),
        ("sjis", "title: c\n", b"line\n\x91\xe8\x96\xbc\n", "article.md:2: this is not Unicode"),
        ("missing", "title: d\n", b"d\n\n![](gone.png)\n", "article.md:3: the picture `gone.png`"),
        ("corrupt", "title: e\n", b"![](half.png)\n", "article.md:1: the picture `half.png`"),
        (
            "outside",
            "title: f\ncover: ../../../private.png\n",
            b"f",
            "manifest.yaml:2: the picture `../../../private.png`: it lies outside",
        ),
        ("empty", "title: g\n", b"<!-- nothing -->\n", "article.md:1: the body is empty"),
        ("untitled", "tags: [h]\n", b"h", "manifest.yaml:1: there is no title"),
        ("hash", "title: 入門 #1\n", b"i", "manifest.yaml:1: YAML takes `#1`"),
        (
            "reply",
            "title: j\nkind: reply\n",
            b"j",
            "manifest.yaml:2: a drop can only be an article",
        ),
        (
            "target",
            "title: k\ntargets: note\n",
            b"k",
            "manifest.yaml:2: this desk does not publish to note",
        ),
    ];
    for (name, manifest, text, _) in faults {
        desk.drop_files(
            name,
            &[
                ("manifest.yaml", manifest.as_bytes()),
                ("article.md", text),
                ("half.png", &picture[..picture.len() / 2]),
            ],
        );
    }
    desk.write("inbox/link/manifest.yaml", "title: l\ncover: cover.png\n");
    symlink(desk.outside("private.png"), desk.path("inbox/link/cover.png")).unwrap();
    desk.write("inbox/loose.md", "# A file, not a folder\n");
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    desk.run().exits(1);

    for (name, _, text, problem) in faults {
        desk.expect(name, "failed", problem);
        let kept = ["packages", "inbox"]
            .map(|place| fs::read(desk.path(&format!("{place}/{name}/article.md"))).ok());
        assert!(kept.contains(&Some(text.to_vec())), "{name} was lost");
    }
    desk.expect("link", "failed", "cover.png: this is a symbolic link");
    desk.expect("loose.md", "failed", "must be a folder");
    assert_eq!(desk.posts(), ["walk"]);

    desk.write("packages/missing/gone.png", &picture);
    desk.henshubu(&["retry", "missing"]).exits(0);
    desk.run();
    desk.expect("missing", "done", "");
}

#[test]
fn files_as_people_save_them_simply_work() {
    let desk = TestDesk::new();
    let manifest = "\u{FEFF}# 私のメモ\r\nTitle：2027\r\ntags: AI, 自動化\r\nState: Retry\r\n";
    let text = "\u{FEFF}## 見出し\r\n\r\n図を見る。\r\n\r\n![図](ガイド%201.png)\r\n";
    desk.drop_files(
        "今日の 記事",
        &[
            ("Manifest.yml", manifest.as_bytes()),
            ("article.md", text.as_bytes()),
            ("カ\u{3099}イト\u{3099} 1.png", &png(40, 40, 1)),
        ],
    );
    desk.run().exits(0);

    desk.expect("今日の 記事", "done", "");
    assert_eq!(desk.status("今日の 記事")["title"], "2027");
    let kept = desk.read("packages/今日の 記事/Manifest.yml");
    assert!(
        kept.starts_with(
            "\u{FEFF}# 私のメモ\r\nTitle：2027\r\ntags: AI, 自動化\r\nstate: done\r\n"
        ),
        "{kept:?}"
    );
    assert_eq!(desk.read("packages/今日の 記事/article.md"), text);
    assert!(page(&desk, &desk.posts()[0]).contains(">自動化<"));
}

#[test]
fn an_authors_words_stay_text_in_pages_and_commits() {
    let desk = TestDesk::new();
    let manifest = "title: \"[skip ci] </title><script>alert(1)</script>\"\nauthor: \"a\\n\\n[CI Skip] <b>\"\ntags: ['\"><img src=x onerror=alert(2)>']\n";
    desk.drop_article(
        "[skip ci]",
        manifest,
        "本文。<script>alert(3)</script> [押す](javascript:alert(4))\n",
    );
    desk.run();
    desk.henshubu(&["approve", "[skip ci]"]).exits(0);
    desk.run().exits(0);

    for html in [page(&desk, "skip-ci"), desk.read("site/index.html")] {
        let page = scraper::Html::parse_document(&html);
        assert_eq!(
            page.select(
                &scraper::Selector::parse(
                    "script:not([type='application/ld+json']), [onerror], a[href^=javascript]"
                )
                .unwrap()
            )
            .count(),
            0,
            "{html}"
        );
    }
    for repository in ["site", "packages"] {
        let messages = desk.git(repository, &["log", "--format=%B"]).to_lowercase();
        assert!(!messages.contains("[skip") && !messages.contains("[ci"), "{messages}");
    }
}

#[test]
fn a_desk_that_has_run_goes_on_under_its_old_settings_and_says_so() {
    let desk = TestDesk::with_settings("review: hermes-1");
    desk.run().exits(0);
    desk.configure("reveiw: hermes-2");
    drop_with_cover(&desk, "walk", MANIFEST, TEXT);
    assert!(desk.run().exits(2).stderr.contains("the old settings stay in force"));
    desk.expect("walk", "needs_review", "hermes-1");
    desk.henshubu(&["hold", "walk"]).exits(2);
    desk.expect("walk", "held", "");
}

#[test]
fn wrong_settings_are_a_usage_error_that_names_the_line() {
    let desk = TestDesk::new();
    desk.write("henshubu.yaml", "settle: 5s\nreveiw: [a]\n");
    assert!(
        desk.run()
            .exits(2)
            .stderr
            .contains("henshubu.yaml:2: unknown key `reveiw`. Did you mean `review`?")
    );
}
