//! Looking at the HTML that a host serves, with no browser.

use std::time::Duration;

use ego_tree::iter::Edge;
use reqwest::Method;
use scraper::{ElementRef, Html, Selector};
use url::Url;

use super::page::{Article, Heading, Page, Picture, Run};
use super::{Expected, Report, Site, Viewport, judge};
use crate::cx::Cx;
use crate::services::browser::Landing;
use crate::services::http::{self, Reply};
use crate::stop::Stop;

const TIMEOUT: Duration = Duration::from_secs(30);
const REDIRECTS: usize = 10;

const UNSEEN: &str = "script, style, noscript, template, rt, rp, [hidden]";
const VERBATIM: &str = "pre, code, kbd, samp, math, .katex, a[href^='#'], a[href*=tag]";
const BLOCKS: &str = "p, div, li, br, h1, h2, h3, h4, h5, h6, pre, td, th, dt, dd, figcaption";

/// The part of the check that needs no browser: the right page, with all its text and picture
/// tags. It knows nothing of styles or scripts and fetches no picture, so it can tell that a deploy
/// has arrived, but not that it is readable.
pub fn over_http(expected: &Expected, cx: &Cx) -> Result<Report, Stop> {
    let (url, reply) = fetch(&expected.url, cx)?;
    let html = Html::parse_document(&reply.text());
    let title = html.select(&selector("title")?).next().map(|title| title.text().collect());
    let landing = Landing { url, status: reply.status.as_u16(), title: title.unwrap_or_default() };
    let page = read(&html, &expected.site)?;
    Ok(Report::new(judge::page(expected, &landing, &page, Viewport::Desktop)?, None))
}

/// Gets a page as a stranger, with no cookies, and says where its redirects led. A challenge is
/// [`Stop::Login`], and no answer is [`Stop::Later`].
pub fn fetch(start: &Url, cx: &Cx) -> Result<(Url, Reply), Stop> {
    let mut url = start.clone();
    for _ in 0..=REDIRECTS {
        let request = http::request(Method::GET, url.clone())?.header("accept", "text/html");
        let reply = http::send(&url.origin().ascii_serialization(), request, TIMEOUT, cx);
        let reply = reply.map_err(|stop| match stop {
            Stop::Outage { reason, .. } => Stop::Later(reason),
            other => other,
        })?;
        if reply.header("cf-mitigated") == Some("challenge") {
            return Err(judge::challenge(start));
        }
        let location = reply.header("location").filter(|_| reply.status.is_redirection());
        match location.and_then(|location| url.join(location).ok()) {
            Some(next) => url = next,
            None => return Ok((url, reply)),
        }
    }
    Err(Stop::Later(format!("{start} redirects without end")))
}

fn read(html: &Html, site: &Site) -> Result<Page, Stop> {
    let parts = Parts::of(site)?;
    let articles = html.select(&parts.article).filter(|found| !is_in(*found, &parts.article));
    let heading = |element: ElementRef<'_>| Heading {
        text: element.text().collect(),
        top: element.value().name() == "h1" || parts.title.matches(&element),
        linked: is_in(element, &parts.link) || element.select(&parts.link).any(|a| has_words(&a)),
        shown: true,
    };
    let headings = html.select(&parts.heading).chain(html.select(&parts.title));
    Ok(Page {
        headings: headings.map(heading).collect(),
        articles: articles.map(|article| parts.read_article(article)).collect(),
        paywall: html.select(&parts.paywall).next().is_some(),
        layout: None,
    })
}

/// A site's selectors, and those for every site, compiled.
struct Parts {
    article: Selector,
    title: Selector,
    body: Selector,
    cover: Selector,
    paywall: Selector,
    unseen: Selector,
    verbatim: Selector,
    block: Selector,
    heading: Selector,
    link: Selector,
}

impl Parts {
    fn of(site: &Site) -> Result<Self, Stop> {
        const NOTHING: &str = ":not(*)";
        let optional = |css: Option<&str>| selector(css.unwrap_or(NOTHING));
        Ok(Self {
            article: selector(&site.article)?,
            title: optional(site.title)?,
            body: optional(site.body)?,
            cover: optional(site.cover)?,
            paywall: optional(site.paywall)?,
            unseen: selector(&format!("{UNSEEN}, {}", site.ignore.unwrap_or(NOTHING)))?,
            verbatim: selector(VERBATIM)?,
            block: selector(BLOCKS)?,
            heading: selector("h1, h2, h3")?,
            link: selector("a[href]")?,
        })
    }

    fn read_article(&self, element: ElementRef<'_>) -> Article {
        let body = element.select(&self.body).next().unwrap_or(element);
        let picture = |img: ElementRef<'_>, after| Picture {
            source: img.attr("src").unwrap_or_default().to_owned(),
            after,
            large: img
                .attr("width")
                .and_then(|width| width.parse().ok())
                .is_none_or(|w: u32| w >= 120),
            cover: self.cover.matches(&img),
            ..Picture::default()
        };
        let covers = element.select(&self.cover).filter(|_| body != element);
        let mut article =
            Article { pictures: covers.map(|img| picture(img, 0)).collect(), ..Article::default() };
        // How many unseen and how many verbatim elements are open.
        let (mut unseen, mut verbatim) = (0, 0);
        for edge in body.traverse() {
            let (node, step) = match edge {
                Edge::Open(node) => (node, 1),
                Edge::Close(node) => (node, -1),
            };
            if let Some(element) = ElementRef::wrap(node) {
                unseen += step * i32::from(self.unseen.matches(&element));
                verbatim += step * i32::from(self.verbatim.matches(&element));
                if self.block.matches(&element) {
                    article.runs.push(Run { text: "\n".into(), verbatim: false });
                } else if element.value().name() == "img" && step == 1 && unseen == 0 {
                    article.pictures.push(picture(element, article.runs.len()));
                }
            } else if let Some(text) = node.value().as_text().filter(|_| step == 1 && unseen == 0) {
                article.runs.push(Run { text: text.to_string(), verbatim: verbatim > 0 });
            }
        }
        article
    }
}

fn selector(css: &str) -> Result<Selector, Stop> {
    Selector::parse(css)
        .map_err(|_| Stop::invalid(format!("`{css}` is not a CSS selector"), "Correct it"))
}

fn is_in(element: ElementRef<'_>, outer: &Selector) -> bool {
    element.ancestors().filter_map(ElementRef::wrap).any(|ancestor| outer.matches(&ancestor))
}

/// A link with no words, such as the `#` beside a heading, does not make it a link.
fn has_words(link: &ElementRef<'_>) -> bool {
    link.text().any(|text| text.chars().any(char::is_alphanumeric))
}
