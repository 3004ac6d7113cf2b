//! Reading an article's files: what is wrong with them, what the guards find, and what they need.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::source::Source;
use super::{illustrate, ledger, lookalike, slug, write};
use crate::cx::Cx;
use crate::desk::{Desk, secrets};
use crate::guard::article::{self as guard, Subject};
use crate::package::Package;
use crate::package::manifest::Audience;
use crate::package::names::ARTICLE;
use crate::problem::Problem;
use crate::services::fetch;
use crate::stop::Stop;
use crate::target::Target;
use crate::{durable, limits, picture, text};

/// The `prepare` step.
pub(super) fn run(desk: &Desk, package: &mut Package) -> Result<(), Stop> {
    let source = Source::read(package.folder())?;
    take_in(desk, package, &source)?;
    inspect_pictures(&source)?;
    pass_guards(desk, package, &source, None)
}

/// The `fetch` step: each picture that is given by its address is fetched once.
pub(super) fn fetch(desk: &Desk, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
    let source = Source::read(package.folder())?;
    for reference in source.references() {
        let Some(url) = reference.url().filter(|url| !source.fetched(url).exists()) else {
            continue;
        };
        let bytes = fetch::picture(&url, &desk.settings().guards.allow_hosts, cx).map_err(
            |stop| match stop {
                Stop::Invalid(problem) => Stop::Invalid(reference.blame(problem)),
                other => other,
            },
        )?;
        picture::inspect(&bytes).map_err(|problem| reference.blame(problem))?;
        durable::write(&source.fetched(&url), bytes)?;
        package.log(format!("fetched {url}"));
    }
    Ok(())
}

/// Checks everything but the pictures, and records what the revision in hand needs.
pub(super) fn take_in(desk: &Desk, package: &mut Package, source: &Source) -> Result<(), Stop> {
    if !source.title().is_empty() {
        package.progress.title =
            text::shorten(&secrets::redact(source.title()), limits::TITLE_CHARS);
    }
    let inputs = package.progress.files.in_listing(&source.listing, &source.manifest)?.inputs();
    let private = source.document.front.private.iter().map(|problem| {
        let remedy = "Take that out and write `state: retry`; `approved` publishes it as it is";
        Problem::new(&problem.what, remedy).in_file(ARTICLE).at_line(problem.line)
    });
    if let Some(review) = package.progress.approvals.outstanding(inputs, private.collect()) {
        return Err(Stop::Private(review));
    }
    validate(desk, source)?;
    let (needs_writing, checkpoint) =
        (write::is_needed(desk, package, source), illustrate::checkpoint(desk, package, source)?);
    let article = super::record(package);
    source.mark(&mut article.identity);
    article.targets = source.keys.targets.as_deref().unwrap_or(&article.default_targets).to_vec();
    for &target in &article.targets {
        article.destinations.extend(
            desk.settings()
                .destination(target)
                .filter(|_| !article.destinations.contains_key(&target))
                .map(|to| (target, to)),
        );
    }
    article.needs_fetching = source.references().iter().any(|reference| reference.url().is_some());
    (article.needs_writing, article.checkpoint) = (needs_writing, checkpoint);
    article.publish_at = source.keys.publish_at.map(|when| when.timestamp(&desk.settings().zone()));
    Ok(())
}

/// Stops for review unless every finding has been approved for the files as `source` has them.
pub(super) fn pass_guards(
    desk: &Desk,
    package: &Package,
    source: &Source,
    also: Option<Problem>,
) -> Result<(), Stop> {
    let progress = &package.progress;
    let doubt = progress.article.as_ref().and_then(|article| article.doubt.clone());
    let mut found = findings(desk, source);
    if let Some(last) = found.last_mut().filter(|last| !last.remedy.contains("approved")) {
        last.remedy = format!(
            "{}. Then write `state: retry`; `approved` publishes it as it is",
            last.remedy.trim_end_matches('.')
        );
    }
    let all =
        doubt.or_else(|| lookalike::find(desk, progress)).into_iter().chain(found).chain(also);
    progress.approvals.require(
        progress.files.in_listing(&source.listing, &source.manifest)?.inputs(),
        all.collect(),
    )
}

/// What the guards find in an article.
pub fn findings(desk: &Desk, source: &Source) -> Vec<Problem> {
    let manifest = source
        .manifest
        .without(&crate::package::manifest::DESK_KEYS[2..])
        .unwrap_or_else(|_| source.manifest.text().to_owned());
    let subject = Subject {
        markdown: source.markdown.as_deref().unwrap_or_default(),
        document: &source.document,
        title: source.title(),
        description: source.keys.description.as_deref(),
        tags: source.tags(),
        genre: source.keys.genre.as_deref(),
        manifest: &manifest,
    };
    let own_secret = [(ARTICLE, subject.markdown), (source.manifest.name(), &manifest)]
        .into_iter()
        .filter_map(|(file, text)| {
            let line = text::line_at(text, secrets::find_in(text)?);
            Some(
                Problem::new(
                    "one of the desk's own secrets stands here",
                    "Take it out and replace the secret",
                )
                .in_file(file)
                .at_line(line),
            )
        });
    own_secret.chain(guard::inspect(&subject, &desk.settings().guards)).collect()
}

/// Proves that every picture that the article asks for from its folder is there.
pub fn locate_pictures(source: &Source) -> Result<(), Problem> {
    let mut local = source.references().into_iter().filter(|reference| reference.url().is_none());
    local.try_for_each(|reference| source.locate(&reference).map(drop))
}

/// Proves that every picture in the folder that the article asks for is there and whole.
pub fn inspect_pictures(source: &Source) -> Result<(), Problem> {
    let references = source.references();
    let local = references.par_iter().filter(|reference| reference.url().is_none());
    local.find_map_first(|reference| source.inspect(reference).err()).map_or(Ok(()), Err)
}

/// Checks an article's keys and text against each other and against the desk's settings.
pub fn validate(desk: &Desk, source: &Source) -> Result<(), Problem> {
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
    validate_targets(desk, source)?;
    validate_illustrations(source)?;
    ledger::validate_genre(desk, source)
}

fn validate_targets(desk: &Desk, source: &Source) -> Result<(), Problem> {
    let refuse = |key, what: String, remedy: &str| {
        Err(source.manifest.blame(key, Problem::new(what, remedy)))
    };
    let is_restricted = source
        .keys
        .substack
        .as_ref()
        .is_some_and(|substack| substack.audience != Audience::Everyone);
    match source.keys.targets.as_deref() {
        None if is_restricted => refuse(
            "substack",
            "the audience is restricted, but the other targets would give the article away".into(),
            "Say where it goes, as in `targets: [substack]`",
        ),
        Some([]) => refuse(
            "targets",
            "there are no targets".into(),
            "Name one, leave the key out for all, or write `state: held`",
        ),
        targets => match targets
            .unwrap_or_default()
            .iter()
            .find(|&&target: &&Target| desk.settings().destination(target).is_none())
        {
            Some(target) => refuse(
                "targets",
                format!("this desk does not publish to {target}"),
                "Take it out, or add its section to the desk's settings",
            ),
            None => Ok(()),
        },
    }
}

fn validate_illustrations(source: &Source) -> Result<(), Problem> {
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
