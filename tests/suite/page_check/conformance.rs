//! Real articles, on pages that another renderer made of them.

use std::collections::BTreeSet;
use std::fs;

use henshubu::readable::{self, Expected, Kind, Site};
use henshubu::{document, picture};
use regex::Regex;

use super::{chrome, cx, pages};
use crate::support::corpus;

/// An article as comrak renders it, with smart punctuation, and with every picture served here.
struct Page {
    name: String,
    html: String,
    source: String,
}

fn plain_pages() -> Vec<Page> {
    let mut options = comrak::Options::default();
    options.parse.smart = true;
    let extension = &mut options.extension;
    (extension.table, extension.strikethrough, extension.tasklist) = (true, true, true);
    (extension.footnotes, extension.cjk_friendly_emphasis) = (true, true);
    let unpublished = Regex::new(r"(?s)\A---.*?\n---|<!--.*?-->").unwrap();
    let picture = Regex::new(r#"<img src="[^"]*""#).unwrap();
    let style = "<style>main { overflow-wrap: anywhere } table { display: block; overflow-x: auto }</style>";
    let page = |article: corpus::Article| {
        let source = unpublished.replace_all(&article.text(), "").into_owned();
        let body = comrak::markdown_to_html(&source, &options);
        let body = picture.replace_all(&body, r#"<img loading="lazy" src="/figure.png""#);
        let main = format!("{style}<article>{}<h1>題名</h1>{body}</article>", pages::COVER);
        Page { name: article.path, html: pages::page("題名", &main), source }
    };
    corpus::articles().into_iter().filter(|article| article.plain).map(page).collect()
}

fn serve(articles: &[Page]) -> (impl Sized, Vec<Expected>) {
    let (host, at) = pages::serve(articles.iter().map(|page| page.html.clone()));
    let expect = |(page, at): (&Page, Expected)| {
        Expected::of(at.url, Site::article(), "題名", &document::parse(&page.source).unwrap())
    };
    (host, articles.iter().zip(at).map(expect).collect())
}

#[test]
#[ignore = "conformance"]
fn real_articles_raise_no_alarm() {
    let articles = plain_pages();
    let (_host, expected) = serve(&articles);
    let served = expected.iter().map(|page| readable::over_http(page, &cx()));
    let rendered = readable::check(&chrome(), &expected, &cx());
    let alarms: Vec<_> = (articles.iter().cycle().zip(served.chain(rendered)))
        .filter_map(|(page, report)| {
            Some(format!("{}: {}", page.name, report.unwrap().defects.first()?))
        })
        .collect();
    assert!(alarms.is_empty(), "{}", alarms.join("\n"));
}

#[test]
#[ignore = "conformance"]
fn a_paragraph_taken_from_the_middle_of_a_real_article_is_missed() {
    let paragraph = Regex::new("<p>[^<]{20,}</p>").unwrap();
    let mut articles = plain_pages();
    articles.retain_mut(|page| {
        let found: Vec<_> = paragraph.find_iter(&page.html).map(|it| it.range()).collect();
        found
            .get(found.len() / 2)
            .map(|middle| page.html.replace_range(middle.clone(), ""))
            .is_some()
    });
    assert!(articles.len() > 20);
    let (_host, expected) = serve(&articles);
    for (page, expected) in articles.iter().zip(&expected) {
        let defects = readable::over_http(expected, &cx()).unwrap().defects;
        assert_eq!(defects.first().map(|it| it.kind), Some(Kind::Truncated), "{}", page.name);
    }
}

#[test]
#[ignore = "conformance"]
fn real_pictures_are_fitted_for_the_web_and_refused_when_cut_short() {
    let articles = corpus::articles().into_iter();
    let paths: BTreeSet<_> = articles.flat_map(|article| article.pictures.into_values()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let file = fs::read(corpus::data("corpus").join(&path)).unwrap();
        let web = picture::for_web(&file).unwrap_or_else(|problem| panic!("{path}: {problem}"));
        let again = picture::inspect(&web.bytes).unwrap();
        assert!(again.width == web.width && web.width <= picture::WEB_WIDTH, "{path}");
        assert!(picture::inspect(&file[..file.len() * 9 / 10]).is_err(), "{path}");
    }
}
