//! The guards that every revision of an article passes before it is released.
//!
//! Each is a pure function of the text. A finding is known to an approval by its place and its
//! `what`, so the same text always gives the same findings, and none repeats a secret.

mod chatter;
mod comments;
mod fences;
mod leftovers;
mod markers;
mod prose;
mod secrets;

use std::cell::LazyCell;

use url::Url;

use self::prose::Prose;
use super::pattern;
use crate::desk::settings::guards::Guards;
use crate::document::Document;
use crate::package::manifest::FILE as MANIFEST;
use crate::package::names::ARTICLE;
use crate::problem::Problem;
use crate::yaml;

/// The findings of one guard that are listed one by one. The rest are counted.
const LISTED: usize = 20;

/// An article as the guards see it.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    /// The text of `article.md`, with its front matter and comments.
    pub markdown: &'a str,
    /// That text as it would be published.
    pub document: &'a Document,
    /// The title, wherever it was given.
    pub title: &'a str,
    /// The description, wherever it was given.
    pub description: Option<&'a str>,
    /// The tags, wherever they were given.
    pub tags: &'a [String],
    /// The genre, which chooses the range of lengths.
    pub genre: Option<&'a str>,
    /// The text of `manifest.yaml`; empty if there is none.
    pub manifest: &'a str,
}

/// Everything that a person should see before the article goes out, credentials first.
pub fn inspect(subject: &Subject, guards: &Guards) -> Vec<Problem> {
    let prose = Prose::of(subject);
    [
        secrets::inspect(subject),
        comments::inspect(subject, &prose),
        chatter::inspect(subject.document),
        leftovers::inspect(subject.document, &prose),
        fences::inspect(subject),
        markers::inspect(subject.document, &prose),
        denied_links(subject.document, &prose, guards),
        length(subject, guards).into_iter().collect(),
    ]
    .into_iter()
    .flat_map(|findings| abridge(subject.within_file(findings)))
    .collect()
}

/// One guard's findings in the order of the files, as many as a person would read.
fn abridge(mut findings: Vec<Problem>) -> Vec<Problem> {
    findings.sort_by(|a, b| (&a.file, a.line, &a.what).cmp(&(&b.file, b.line, &b.what)));
    findings.dedup();
    let unlisted = findings.len().saturating_sub(LISTED);
    findings.truncate(LISTED + 1);
    if let Some(last) = findings.get_mut(LISTED).filter(|_| unlisted > 1) {
        last.what = format!("{} (and {} more findings after it)", last.what, unlisted - 1);
    }
    findings
}

fn finding(line: usize, what: impl Into<String>, remedy: impl Into<String>) -> Problem {
    Place::in_article(line).finding(what, remedy)
}

/// A line of `article.md` or of the manifest.
#[derive(Debug, Clone, Copy)]
struct Place {
    file: &'static str,
    line: usize,
}

impl Place {
    fn in_article(line: usize) -> Self {
        Self { file: ARTICLE, line }
    }

    fn finding(self, what: impl Into<String>, remedy: impl Into<String>) -> Problem {
        Problem::new(what, remedy).in_file(self.file).at_line(self.line)
    }
}

impl Subject<'_> {
    /// The title, the description and each tag, with the place that gives it.
    fn labels(&self) -> impl Iterator<Item = (Place, &str)> {
        let tags = self.tags.iter().map(String::as_str).collect();
        let description = self.description.into_iter().collect();
        [("title", vec![self.title]), ("description", description), ("tags", tags)]
            .into_iter()
            .flat_map(|(key, texts)| {
                let place = texts.first().map(|first| self.place_of(key, first));
                texts.into_iter().filter_map(move |text| Some((place?, text)))
            })
    }

    /// Lines are counted by rows and breaks, of which raw HTML can have several to a line.
    fn within_file(&self, mut findings: Vec<Problem>) -> Vec<Problem> {
        let last = LazyCell::new(|| self.markdown.lines().flat_map(|it| it.split('\r')).count());
        for finding in findings.iter_mut().filter(|it| it.file.as_deref() == Some(ARTICLE)) {
            finding.line = finding.line.map(|line| line.min(*last).max(1));
        }
        findings
    }

    fn place_of(&self, key: &str, value: &str) -> Place {
        match yaml::line_of(self.manifest, key) {
            Some(line) => Place { file: MANIFEST, line },
            None => {
                let index = self.markdown.lines().position(|line| line.contains(value));
                Place::in_article(index.unwrap_or(0) + 1)
            }
        }
    }
}

/// Links, cards and pictures on a denied host, and its addresses in text that a site would link.
fn denied_links(document: &Document, prose: &Prose, guards: &Guards) -> Vec<Problem> {
    if guards.deny_hosts.is_empty() {
        return Vec::new();
    }
    let links = document.links().into_iter().map(|link| (Place::in_article(link.line), link.url));
    let pictures =
        document.pictures().into_iter().map(|one| (Place::in_article(one.line), one.src));
    let mut finder = linkify::LinkFinder::new();
    finder.url_can_be_iri(false).kinds(&[linkify::LinkKind::Url]);
    let written = prose.lines().flat_map(|line| {
        finder.links(&line.text).map(|link| (line.place, link.as_str().to_owned()))
    });
    // A browser reads `//host/path` with the scheme of its page.
    let page = Url::parse("https://page.invalid/").expect("a valid address");
    (links.chain(pictures).chain(written))
        .filter_map(|(place, address)| {
            let url = page.join(&address).ok()?;
            let host = guards.deny_hosts.iter().find(|host| host.covers(&url))?;
            let what = format!("it links to {host}, which the desk's settings deny");
            Some(place.finding(what, "Remove the link"))
        })
        .collect()
}

fn length(subject: &Subject, guards: &Guards) -> Option<Problem> {
    let (genre, range) = guards.length_of(subject.genre);
    let characters = subject.document.characters();
    let (side, bound, remedy) = if characters < range.min {
        ("least", range.min, "Check that the text is complete")
    } else if characters > range.max {
        ("most", range.max, "Shorten or split the article")
    } else {
        return None;
    };
    let what = format!("the text has {characters} characters, and the {side} is {bound}");
    Some(finding(1, what, format!("{remedy}, or change `guards.length.{genre}` in the settings")))
}
