//! What the built-in blog shows.

use std::assert_matches;
use std::fs;

use henshubu::readable;
use henshubu::stop::Stop;
use scraper::{Html, Selector};

use super::rig::{Rig, plain_picture};

#[test]
fn a_post_is_published_updated_and_withdrawn_at_one_address() {
    let rig = Rig::local();
    let mut article = rig.article("one");
    article.add_picture("a.png", plain_picture(1));
    article.revise("最初の版です。\n\n![図](a.png)");
    assert_eq!(rig.publish(&article).unwrap(), "/posts/one/");
    assert_eq!(rig.publish(&article).unwrap(), "/posts/one/");
    rig.served(&article, false).unwrap();
    let (expected, _) = rig.publisher().expect(article.post(), &rig.cx()).unwrap();
    assert_eq!(readable::over_http(&expected, &rig.cx()).unwrap().defects, []);

    let picture = article.revision.pictures.remove("a.png").unwrap().file;
    article.revision.slug = "renamed".into();
    article.revision.tags = vec!["Rust".into()];
    article.revise("二番目の版です。");
    assert_matches!(rig.served(&article, false), Err(Stop::Later(_)));
    assert_eq!(rig.publish(&article).unwrap(), "/posts/one/");
    rig.served(&article, false).unwrap();
    assert!(
        !rig.files().iter().any(|path| path.ends_with(&picture) || path.starts_with("tags/ai"))
    );
    for list in ["index.html", "feed.xml", "sitemap.xml", "tags/rust/index.html"] {
        assert!(rig.file(list).contains("posts/one/"), "{list}");
    }

    assert_matches!(rig.served(&article, true), Err(Stop::Later(_)));
    rig.withdraw(&article).unwrap();
    rig.withdraw(&article).unwrap();
    rig.served(&article, true).unwrap();
    for path in rig.files() {
        let text = path.clone() + &rig.file(&path);
        assert!(
            !text.contains("posts/one") && !text.contains("\"one\"") && !text.contains("記事 one"),
            "{path}"
        );
    }
    assert!(!rig.desk.local_site().join("posts").exists());

    assert_eq!(rig.publish(&article).unwrap(), "/posts/one/");
    assert_eq!(rig.log(), ["Publish one", "Withdraw one", "Update one", "Publish one"]);
    assert_eq!(rig.git(&["status", "--porcelain"]), "");
    rig.git(&["fsck", "--strict"]);
}

#[test]
fn titles_and_tags_stay_text() {
    const HOSTILE: &str = r#"[skip ci] "><script>alert(1)</script> {{ 7*7 }} &amp;"#;
    let rig = Rig::local();
    let mut article = rig.article("one");
    article.revision.title = HOSTILE.into();
    article.revision.description = Some(HOSTILE.into());
    article.revision.tags = vec![HOSTILE.into(), "../../x".into()];
    rig.publish(&article).unwrap();

    assert_eq!(rig.git(&["log", "--format=%B"]).trim(), "Publish one");
    for path in rig.files().iter().filter(|path| path.ends_with("ml")) {
        assert!(!rig.file(path).contains("<script"), "{path}");
        assert!(path.is_ascii() && *path == path.to_lowercase(), "{path}");
    }
    let page = Html::parse_document(&rig.file("posts/one/index.html"));
    let first = |css| page.select(&Selector::parse(css).unwrap()).next().unwrap();
    assert_eq!(first("h1").text().collect::<String>(), HOSTILE);
    assert_eq!(first("[property='og:title']").attr("content"), Some(HOSTILE));
}

#[test]
fn every_link_of_a_paged_site_leads_to_one_of_its_files() {
    let mut rig = Rig::remote("layout: site");
    rig.configure("blog: {repo: ../remote.git, url: 'https://example.com/notes', layout: site}");
    let articles: Vec<_> = (0..40).map(|n| rig.article(&format!("p{n}"))).collect();
    assert!(rig.publish_all(&articles).iter().all(Result::is_ok));
    let (site, files) = (rig.clone_to("clone"), rig.files());
    assert!(files.contains(&"archive/1/index.html".into()));
    assert!(files.len() <= 2 * articles.len() + 20, "{files:?}");

    let links = Selector::parse("[href], [src], [property='og:image']").unwrap();
    for path in files.iter().filter(|path| path.ends_with(".html")) {
        let here = url::Url::parse(&format!("https://example.com/notes/{path}")).unwrap();
        for link in
            Html::parse_document(&fs::read_to_string(site.join(path)).unwrap()).select(&links)
        {
            let link = ["href", "src", "content"].iter().find_map(|name| link.attr(name)).unwrap();
            let url = here.join(link).unwrap();
            let file = url.as_str().strip_prefix("https://example.com/notes/").unwrap();
            let found =
                files.contains(&file.into()) || files.contains(&format!("{file}index.html"));
            assert!(found, "{path} links to {link}");
        }
    }
}
