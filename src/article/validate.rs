//! What makes an article fail: a key, a text or a picture that is wrong.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::source::Source;
use super::{ledger, slug};
use crate::desk::Desk;
use crate::limits;
use crate::package::manifest::Audience;
use crate::package::names::ARTICLE;
use crate::problem::Problem;
use crate::target::Target;

/// Proves that every picture that the article asks for from its folder is there.
pub fn pictures_exist(source: &Source) -> Result<(), Problem> {
    let mut local = source.references().into_iter().filter(|reference| reference.url().is_none());
    local.try_for_each(|reference| source.locate(&reference).map(drop))
}

/// Proves that every picture in the folder that the article asks for is there and whole.
pub fn pictures_are_whole(source: &Source) -> Result<(), Problem> {
    let references = source.references();
    let local = references.par_iter().filter(|reference| reference.url().is_none());
    local.find_map_first(|reference| source.inspect(reference).err()).map_or(Ok(()), Err)
}

/// Checks an article's keys and text against each other and against the desk's settings.
pub fn keys_and_text(desk: &Desk, source: &Source) -> Result<(), Problem> {
    let keys = &source.keys;
    let refuse = |key, what: String, remedy: &str| {
        Err(source.manifest.blame(key, Problem::new(what, remedy)))
    };
    match (&source.markdown, &keys.brief) {
        (None, None) => {
            return Err(Problem::new("it is missing", "Add it, or give the manifest a `brief`")
                .in_file(ARTICLE));
        }
        (None, Some(_)) if desk.settings().llm.is_none() => {
            return refuse(
                "brief",
                "this desk has no language model to write from a brief".into(),
                "Add article.md, or an `llm` section to the desk's settings",
            );
        }
        (Some(_), _) if source.document.is_empty() => {
            return Err(Problem::new("the body is empty", "Write the article there")
                .in_file(ARTICLE)
                .at_line(1));
        }
        (Some(_), None) if keys.title.is_none() => {
            return Err(Problem::new(
                "there is no title",
                "Add `title:` here, or open article.md with `# The title`",
            )
            .in_file(source.manifest.name())
            .at_line(1));
        }
        _ => {}
    }
    if source.title().chars().count() > limits::TITLE_CHARS {
        return refuse(
            "title",
            format!("the title is longer than {} characters", limits::TITLE_CHARS),
            "Shorten it",
        );
    }
    if source.tags().len() > limits::TAGS {
        return refuse(
            "tags",
            format!("there are more than {} tags", limits::TAGS),
            "Keep the most telling ones",
        );
    }
    if keys.slug.as_deref().is_some_and(|slug| slug::tidy(slug).is_none()) {
        return refuse(
            "slug",
            "the slug is not ASCII".into(),
            "Use letters a to z, digits and hyphens, or leave it out",
        );
    }
    targets(desk, source)?;
    illustrations(source)?;
    ledger::validate_genre(desk, source)
}

fn targets(desk: &Desk, source: &Source) -> Result<(), Problem> {
    let refuse = |key, what: String, remedy: &str| {
        Err(source.manifest.blame(key, Problem::new(what, remedy)))
    };
    let is_restricted = source
        .keys
        .substack
        .as_ref()
        .is_some_and(|substack| substack.audience != Audience::Everyone);
    let named = source.keys.targets.as_deref();
    let is_lacking = |target: &&Target| desk.settings().destination(**target).is_none();
    match (named, named.into_iter().flatten().find(is_lacking)) {
        (None, _) if is_restricted => refuse(
            "substack",
            "the audience is restricted, but the other targets would give the article away".into(),
            "Say where it goes, as in `targets: [substack]`",
        ),
        (Some([]), _) => refuse(
            "targets",
            "there are no targets".into(),
            "Name one, leave the key out for all, or write `state: held`",
        ),
        (_, Some(target)) => refuse(
            "targets",
            format!("this desk does not publish to {target}"),
            "Take it out, or add its section to the desk's settings",
        ),
        (_, None) => Ok(()),
    }
}

fn illustrations(source: &Source) -> Result<(), Problem> {
    let refuse = |what: String, remedy: &str| {
        Err(source.manifest.blame("illustrations", Problem::new(what, remedy)))
    };
    let Some(illustrations) = &source.keys.illustrations else { return Ok(()) };
    let (chapters, mut seen) = (source.document.chapters().len(), BTreeSet::new());
    for wanted in illustrations {
        let chapter = wanted.chapter;
        if chapter == 0 || (source.markdown.is_some() && chapter > chapters) {
            return refuse(
                format!("there is no chapter {chapter}; the article has {chapters}"),
                "Count its top headings from 1",
            );
        } else if !seen.insert(chapter) {
            return refuse(
                format!("chapter {chapter} has two illustrations"),
                "Keep one, and put further pictures in the text",
            );
        } else if wanted.file.is_some() && wanted.prompt.is_some() {
            return refuse(format!("chapter {chapter} has both `file` and `prompt`"), "Keep one");
        }
    }
    Ok(())
}
