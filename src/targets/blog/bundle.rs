//! A post as the Markdown bundle that the owner's own generator builds.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, context};
use serde::de::IgnoredAny;

use super::content::Content;
use crate::desk::settings::{self, blog::Blog, blog::Layout};
use crate::problem::Problem;
use crate::render::Generator;
use crate::yaml::values::When;

const HUGO: &str = "---
title: {{ title }}
slug: {{ slug }}
date: {{ date }}
description: {{ description }}
tags: {{ tags }}
images: [{{ cover }}]
---";

/// Zola refuses a taxonomy that the site has not declared, so the tags are extras.
const ZOLA: &str = "+++
title = {{ title }}
slug = {{ slug }}
date = {{ date | safe }}
description = {{ description }}

[extra]
tags = {{ tags }}
cover = {{ cover }}
+++";

const ASTRO: &str = "---
title: {{ title }}
description: {{ description }}
pubDate: {{ date | safe }}
tags: {{ tags }}
heroImage: {{ './' ~ cover }}
---";

/// How far the clock of the machine that builds the site may be behind this one.
const SKEW: Duration = Duration::from_mins(2);

/// Where and how one site wants its bundles.
#[derive(Debug, Clone, Copy)]
pub struct Bundles<'a> {
    /// The program that builds the site.
    pub generator: Generator,
    /// The folder that holds a folder for each post.
    pub folder: &'a str,
    /// The template of the front matter.
    pub front_matter: &'a str,
    /// The CSS selector of the article on a page.
    pub selector: &'a str,
    pattern: Option<&'a str>,
}

impl<'a> Bundles<'a> {
    /// The settings with that generator's defaults, or `None` for the built-in blog.
    pub fn of(blog: &'a Blog) -> Option<Self> {
        let (generator, folder, front_matter) = match blog.layout {
            Layout::Site => return None,
            Layout::Hugo => (Generator::Hugo, "content/posts", HUGO),
            Layout::Zola => (Generator::Zola, "content/posts", ZOLA),
            Layout::Astro => (Generator::Astro, "src/content/blog", ASTRO),
        };
        Some(Self {
            generator,
            folder: blog.folder.as_ref().map_or(folder, |folder| &folder.0),
            front_matter: blog.front_matter.as_deref().unwrap_or(front_matter),
            selector: blog.selector.as_ref().map_or("article", |selector| &selector.0),
            pattern: blog.url_pattern.as_ref().map(|pattern| pattern.0.as_str()),
        })
    }

    /// A post's address below the site's. By default it follows the folder below `content/`.
    pub fn address(&self, slug: &str, date: When) -> String {
        let Some(pattern) = self.pattern else {
            let parts = self.folder.split('/').rev().take_while(|part| *part != "content");
            return parts.fold(format!("{slug}/"), |below, part| format!("{part}/{below}"));
        };
        [("{year}", "%Y"), ("{month}", "%m"), ("{day}", "%d")].into_iter().fold(
            pattern.replace("{slug}", slug),
            |address, (field, format)| {
                address.replace(field, &date.date().strftime(format).to_string())
            },
        )
    }

    /// The date to give a post that asks for `wanted` and has been given `had` before. Hugo leaves
    /// out what is dated in the future, and a date that is part of the address must not change.
    pub fn date(&self, wanted: When, had: Option<When>, now: Timestamp, zone: &TimeZone) -> When {
        let (moment, latest) = (wanted.timestamp(zone), now - SKEW);
        let moves = |had: &When| self.address("", *had) != self.address("", wanted);
        had.filter(|had| moves(had) || moment > latest).unwrap_or(if moment > latest {
            When::at(latest, zone)
        } else {
            wanted
        })
    }

    /// The bundle's `index.md`.
    pub fn index(&self, content: &Content, slug: &str, date: When) -> Result<String, Problem> {
        let card = &content.card;
        let tags: Vec<_> = content.tags.iter().map(|tag| &tag.name).collect();
        let values = context! {
            slug,
            title => card.title.as_str(),
            description => content.description.as_deref().unwrap_or(&card.summary),
            cover => card.cover.as_str(),
            date => date.to_string(),
            tags => Serde(tags),
        };
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        // Under this name every value is written as JSON, which YAML and TOML both read.
        let front = environment.render_named_str("front_matter.json", self.front_matter, values);
        let front = front.map_err(|error| wrong(&error.to_string()))?;
        check(front.trim()).map_err(|why| wrong(&why))?;
        Ok(format!("{}\n\n{}", front.trim(), content.body))
    }
}

/// Front matter that does not parse would break the build of the whole site.
fn check(front: &str) -> Result<(), String> {
    let between = |fence| front.strip_circumfix(fence, fence);
    match (between("---"), between("+++")) {
        (Some(yaml), _) => {
            serde_yaml::from_str(yaml).map(|IgnoredAny| ()).map_err(|e| e.to_string())
        }
        (_, Some(toml)) => toml.parse::<toml::Table>().map(drop).map_err(|e| e.message().into()),
        _ => Err("it must begin and end with a line of `---` or `+++`".into()),
    }
}

fn wrong(why: &str) -> Problem {
    Problem::new(
        format!("`front_matter` does not give valid front matter: {why}"),
        "Correct it. It can use title, slug, date, description, tags and cover, which bring their \
         own quotes",
    )
    .in_file(settings::FILE)
}
