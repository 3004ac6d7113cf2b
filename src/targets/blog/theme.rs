//! The built-in blog's templates, and what each is given.

use minijinja::value::{Serde, Value};
use minijinja::{AutoEscape, Environment, Error, context};
use serde::Serialize;
use url::Url;

use super::lists::{Card, Sheet, Tag, View};
use crate::desk::settings::blog::Site;
use crate::desk::templates::Templates;
use crate::problem::Problem;
use crate::render::TocEntry;
use crate::yaml::values::When;

const FOLDER: &str = "site";
/// What is in this folder goes to the site's root as it is.
const STATIC: &str = "site/static";
/// Templates that make one file each, of the same name.
const FIXED: [&str; 2] = ["404.html", "robots.txt"];

/// The templates, ready to render.
pub struct Theme {
    environment: Environment<'static>,
    templates: Templates,
    url: Url,
}

/// A post as its own page shows it.
#[derive(Debug, Serialize)]
pub struct Page<'a> {
    /// What the lists show too.
    #[serde(flatten)]
    pub card: &'a Card,
    /// The author's description, if there is one.
    pub description: Option<&'a str>,
    /// Whether the cover is a title card.
    pub cover_is_card: bool,
    /// Its tags, with an empty slug for those that have no page.
    pub tags: &'a [Tag],
    /// Its headings.
    pub toc: &'a [TocEntry],
    /// `ja` or `en`.
    pub language: &'a str,
    /// The time that it takes to read.
    pub minutes: usize,
    /// The text that tells this revision's page from any other.
    pub marker: &'a str,
}

impl Theme {
    /// The theme for the site at `url`.
    pub fn load(templates: Templates, site: &Site, url: &Url) -> Result<Self, Problem> {
        let mut environment = Environment::new();
        environment.set_formatter(|out, state, value| match value.as_str() {
            // The default would spell every slash of an address as an entity.
            Some(text) if !value.is_safe() && *state.auto_escape() == AutoEscape::Html => {
                // XML forbids these two, even as entities.
                let text = text.replace(['\u{FFFE}', '\u{FFFF}'], "");
                Ok(out.write_str(&html_escape::encode_quoted_attribute(&text))?)
            }
            _ => minijinja::escape_formatter(out, state, value),
        });
        let japanese = site.language.to_ascii_lowercase().split(['-', '_']).next() == Some("ja");
        let pattern = if japanese { "%Y年%-m月%-d日" } else { "%B %-d, %Y" };
        environment
            .add_filter("day", move |date: Serde<When>| date.date().strftime(pattern).to_string());
        let Site { title, description, author, language } = site;
        let title = title.as_deref().or(url.domain()).unwrap_or("henshubu");
        environment.add_global(
            "site",
            context! {
                title, japanese, url => url.as_str(), language => language.as_str(),
                description => description.as_deref(), author => author.as_deref(),
            },
        );
        for path in templates.list(FOLDER).iter().filter(|path| below(path, STATIC).is_none()) {
            let name = below(path, FOLDER).unwrap_or(path);
            if [".html", ".xml", ".txt"].iter().any(|kind| name.ends_with(kind)) {
                let source = templates.text(path)?;
                environment.add_template_owned(name.to_owned(), source).map_err(problem)?;
            }
        }
        Ok(Self { environment, templates, url: url.clone() })
    }

    /// A post's page, around its `body`.
    pub fn post(&self, page: &Page<'_>, body: &str) -> Result<String, Problem> {
        let body = Value::from_safe_string(body.to_owned());
        let values = context! { body, post => Value::from(Serde(page)) };
        let html = self.render("post.html", &post_address(&page.card.slug), values)?;
        if html.contains(page.marker) {
            return Ok(html);
        }
        Err(Problem::new(
            "it leaves out the marker by which the desk knows that a deploy has arrived",
            r#"Put <meta name="henshubu" content="{{ post.marker }}"> in its head"#,
        )
        .in_file("templates/site/post.html"))
    }

    /// A list's page, the feed or a sitemap.
    pub fn sheet(&self, sheet: &Sheet, view: &View) -> Result<String, Problem> {
        self.render(sheet.template(), &sheet.address(), Serde(view).into())
    }

    /// The files that depend on no post, by path.
    pub fn furniture(&self) -> Result<Vec<(String, Vec<u8>)>, Problem> {
        let mut files = Vec::new();
        for name in FIXED {
            // The page for missing addresses is served at any depth.
            let values = context! { root => self.url.path() };
            files.push((name.to_owned(), self.render(name, name, values)?.into_bytes()));
        }
        for path in self.templates.list(STATIC) {
            let name = below(&path, STATIC).unwrap_or(&path).to_owned();
            files.retain(|(fixed, _)| *fixed != name);
            files.push((name, self.templates.bytes(&path)?.into_owned()));
        }
        Ok(files)
    }

    fn render(&self, template: &str, address: &str, values: Value) -> Result<String, Problem> {
        let up = "../".repeat(address.matches('/').count());
        let place = context! {
            root => if up.is_empty() { "./".into() } else { up },
            url => format!("{}{address}", self.url),
        };
        let template = self.environment.get_template(template).map_err(problem)?;
        let text = template.render(minijinja::value::merge_maps([place, values]));
        Ok(text.map_err(problem)? + "\n")
    }
}

/// The address of a post below the site's, which is also its folder.
pub fn post_address(slug: &str) -> String {
    format!("posts/{slug}/")
}

fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

fn problem(error: Error) -> Problem {
    let what = format!("{}: {}", error.kind(), error.detail().unwrap_or("see that line"));
    Problem::new(what, "Correct the template, or remove it to use the built-in one")
        .in_file(format!("templates/{FOLDER}/{}", error.name().unwrap_or_default()))
        .at_line(error.line())
}
