//! Front matter as each editor and generator writes it.

use henshubu::document;

use super::{assert_all, read};

fn summary(source: &str) -> String {
    let front = read(&format!("{source}\nbody")).front;
    let date = front.date.map(|when| when.date().to_string());
    let texts = [front.title, front.description, front.slug, front.author, front.cover, date];
    texts.into_iter().flatten().chain(front.tags).collect::<Vec<_>>().join("|")
}

#[test]
fn every_dialect_fills_the_same_keys() {
    assert_all(
        summary,
        &[
            (
                "---\ntitle: \"題\"\nemoji: 🦀\ntopics: [rust, 3.10]\npublished: true\npublished_at: 2027-01-05 07:00\n---",
                "題|2027-01-05|rust|3.10",
            ),
            (
                "---\ntitle: 2027\ntags:\n  - name: Rust\n  - name: CLI\nprivate: false\nid: null\nignorePublish: false\n---",
                "2027|Rust|CLI",
            ),
            (
                "+++\ntitle = 'T'\ndate = 2027-01-05\nauthors = ['me']\n[taxonomies]\ntags = ['a']\n[extra]\ncover = 'c.png'\n+++",
                "T|me|c.png|2027-01-05|a",
            ),
            (
                "---\nTitle: T\nsummary: S\nslug: 007\ncover:\n  image: c.png\ntags: a, b、a\n---",
                "T|S|007|c.png|a|b",
            ),
            (
                "\n---\ntitle: 1.10\npubDate: 'Jan 5, 2027'\nheroImage: ./c.png\n...",
                "1.10|./c.png|2027-01-05",
            ),
            ("---\ncover: \"[[c.png]]\"\ntags: ['#a']\nauthor: {}\ndate: someday\n---", "c.png|a"),
            ("---\n---", ""),
        ],
    );
}

#[test]
fn privacy_fails_closed() {
    let private = [
        "draft: true",
        "Draft: TRUE",
        "draft: 'yes'",
        "draft: maybe",
        "\"DRAFT\": 1",
        "draft：ｔｒｕｅ",
        "published: false",
        "published: No",
        "published:",
        "publish: off",
        "private: true",
        "status: Draft",
        "status: [下書き]",
        "ignorePublish: true",
    ];
    for line in private {
        let front = read(&format!("---\ntitle: a\n{line}\n---\nbody")).front;
        assert_eq!(front.private.and_then(|why| why.line), Some(3), "{line}");
    }
    for source in [
        "+++\nDraft = true\n+++\n",
        "<!-- a -->\n---\ndraft: true\n---\n",
        "--- \ndraft: true\n---- \n",
    ] {
        assert!(read(source).front.private.is_some(), "{source}");
    }
    for line in
        ["draft: false", "draft:", "published: True", "published: 2027-01-05", "status: done"]
    {
        assert_eq!(read(&format!("---\n{line}\n---\nbody")).front.private, None, "{line}");
    }
}

#[test]
fn broken_front_matter_is_an_error_at_its_line() {
    let line =
        |source: &str| format!("{:?}", document::parse(source).map(|_| ()).map_err(|it| it.line));
    assert_all(
        line,
        &[
            ("---\ntitle: a\ndraft: true\n\nbody", "Err(Some(1))"),
            ("---\ntitle: a: b\n---\nbody", "Err(Some(2))"),
            ("---\nslug: a\ntitle: 入門 #1\n---\nbody", "Err(Some(3))"),
            ("---\ntitle: [a]\n---\nbody", "Err(Some(2))"),
            ("+++\ntitle = 'a'\ndraft = yes\n+++\nbody", "Err(Some(3))"),
        ],
    );
    assert!(document::parse("---\ndraft: true\ndraft: false\n---\nbody").is_err());
}

#[test]
fn a_rule_at_the_top_is_not_front_matter() {
    assert_eq!(read("---\n\nFirst words.\n\n---\n\nMore.").plain_text(), "First words.\nMore.");
}
