//! Markdown bundles for the owner's own generator. The conformance tests build them.

use std::assert_matches;

use henshubu::stop::Stop;
use henshubu::{document, durable};
use jiff::tz::TimeZone;

use super::rig::{Rig, plain_picture};

#[test]
fn each_layout_gets_a_bundle_and_no_pages() {
    const TITLE: &str = r#"a: "b" \ #c --- 'd' {{ e }}"#;
    for (layout, folder, address) in [
        ("hugo", "content/posts", "/posts/a/"),
        ("zola", "content/posts", "/posts/a/"),
        ("astro", "src/content/blog", "/blog/a/"),
    ] {
        let rig = Rig::remote(&format!("layout: {layout}"));
        let mut article = rig.article("a");
        article.revision.title = TITLE.into();
        article.revise("本文です。<!-- 内緒 -->");
        assert_eq!(rig.publish(&article).unwrap(), address);

        let mut files = rig.files();
        files.retain(|path| !path.starts_with(".henshubu/"));
        assert_eq!(
            files,
            [&article.revision.cover.file, "index.md"].map(|it| format!("{folder}/a/{it}"))
        );
        let bundle = rig.file(&files[1]);
        let front = document::parse(&bundle).unwrap().front;
        assert_eq!((front.title.unwrap(), front.date), (TITLE.into(), Some(article.revision.date)));
        assert!(!bundle.contains("内緒"));
    }
}

#[test]
fn a_dated_address_outlives_a_change_of_date() {
    let rig = Rig::remote(
        "layout: hugo, folder: content/ja/log, url_pattern: '/{year}/{month}/{slug}.html'",
    );
    let mut article = rig.article("a");
    assert_eq!(rig.publish(&article).unwrap(), "/2026/05/a.html");
    article.revision.date = "2026-07-01T00:00Z".parse().unwrap();
    assert_eq!(rig.publish(&article).unwrap(), "/2026/05/a.html");
    assert!(rig.file("content/ja/log/a/index.md").contains("2026-05-01"));
}

#[test]
fn a_bundle_is_never_dated_in_the_future() {
    let rig = Rig::remote("layout: hugo");
    let mut article = rig.article("a");
    article.revision.date = "2999-01-01T00:00+09:00".parse().unwrap();
    rig.publish(&article).unwrap();
    let front = document::parse(&rig.file("content/posts/a/index.md")).unwrap().front;
    assert!(front.date.unwrap().timestamp(&TimeZone::UTC) < rig.clock.now());
}

#[test]
fn a_lone_markdown_file_of_that_name_takes_the_slug() {
    let rig = Rig::remote("layout: hugo");
    rig.owner_pushes(&[("content/posts/a.md", "mine")]);
    assert_matches!(rig.publish(&rig.article("a")), Err(Stop::Review(_)));
}

#[test]
fn front_matter_is_checked_and_a_corrected_one_is_pushed() {
    let mut rig = Rig::remote("layout: astro");
    let article = rig.article("a");
    rig.publish(&article).unwrap();
    let mut with = |lines: &str| {
        let blog = "repo: ../remote.git, url: example.com, layout: astro";
        rig.configure(&format!("blog: {{{blog}, front_matter: \"---\\n{lines}\\n---\"}}"));
        rig.publish(&article).map(|_| rig.file("src/content/blog/a/index.md"))
    };
    for wrong in ["title: {{ titel }}", "title: [{{ title }}"] {
        assert!(with(wrong).unwrap_err().to_string().contains("`front_matter`"), "{wrong}");
    }
    assert!(with("headline: {{ title }}").unwrap().starts_with("---\nheadline: \"記事 a\"\n---\n"));
}

#[test]
fn a_revision_that_only_takes_something_away_waits_for_its_deploy() {
    const KEPT: &str = "この段落は、どの版にも残ります。";
    const DROPPED: &str = "この段落には書いてはいけないことがありました。";
    let rig = Rig::remote("layout: hugo");
    let mut article = rig.article("a");
    article.add_picture("x.png", plain_picture(1));
    let picture = format!("<img src=/_astro/{}.webp>", article.revision.pictures["x.png"].file);
    let deploy = |rest: &str| {
        let page = format!("<article><h1>記事 a</h1><p>{KEPT}</p>{rest}</article>");
        durable::write(&rig.path("host/site/posts/a/index.html"), page).unwrap();
    };
    for (markdown, html) in [
        (format!("![](x.png)\n\n{DROPPED}"), format!("{picture}{DROPPED}")),
        ("![](x.png)".into(), picture),
        (String::new(), String::new()),
    ] {
        article.revision.pictures.retain(|src, _| markdown.contains(src));
        article.revise(&format!("{KEPT}\n\n{markdown}"));
        rig.publish(&article).unwrap();
        assert!(matches!(rig.served(&article, false), Err(Stop::Later(_))), "{markdown}");
        deploy(&html);
        rig.served(&article, false).unwrap();
    }
}
