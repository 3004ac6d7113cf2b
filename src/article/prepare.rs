//! Reading an article's files: what they need, and what the guards find in them.

use super::source::Source;
use super::{illustrate, lookalike, validate, write};
use crate::cx::Cx;
use crate::desk::{Desk, secrets};
use crate::guard::article::{self as guard, Subject};
use crate::package::Package;
use crate::package::names::ARTICLE;
use crate::problem::Problem;
use crate::services::fetch;
use crate::stop::Stop;
use crate::{durable, limits, picture, text};

/// The keys in which the desk quotes findings and addresses, which the guards must not find again.
const UNGUARDED_KEYS: [&str; 3] = ["problem", "retry_at", "urls"];

/// The `prepare` step.
pub(super) fn run(desk: &Desk, package: &mut Package) -> Result<(), Stop> {
    let source = Source::read(package.folder())?;
    take_in(desk, package, &source)?;
    validate::pictures_are_whole(&source)?;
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
    let inputs = source.inputs(&package.progress.files)?;
    let private = source.document.front.private.iter().map(|problem| {
        let remedy = "Take that out and write `state: retry`; `approved` publishes it as it is";
        Problem::new(&problem.what, remedy).in_file(ARTICLE).at_line(problem.line)
    });
    if let Some(review) = package.progress.approvals.outstanding(inputs, private.collect()) {
        return Err(Stop::Private(review));
    }
    validate::keys_and_text(desk, source)?;
    let (needs_writing, checkpoint) =
        (write::is_needed(desk, package, source), illustrate::checkpoint(desk, package, source)?);
    let article = super::record(package);
    source.mark(&mut article.identity);
    article.targets = source.keys.targets.as_deref().unwrap_or(&article.default_targets).to_vec();
    for &target in &article.targets {
        if let Some(destination) = desk.settings().destination(target) {
            article.destinations.entry(target).or_insert(destination);
        }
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
    let all = doubt.into_iter().chain(lookalike::find(desk, progress)).chain(found).chain(also);
    progress.approvals.require(source.inputs(&progress.files)?, all.collect())
}

/// What the guards find in an article.
pub fn findings(desk: &Desk, source: &Source) -> Vec<Problem> {
    let manifest = source
        .manifest
        .without(&UNGUARDED_KEYS)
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
