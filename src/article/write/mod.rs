//! The `write` step: the language model supplies what is missing, and nothing else.

mod compose;
mod fill;
mod length;
mod notebook;
mod prose;
mod scribe;

use std::time::Duration;

use self::fill::Gaps;
pub use self::notebook::{Filled, Notebook};
pub use self::scribe::{Scribe, Verdict};
use super::route::Task;
use super::source::Source;
use super::{illustrate, validate};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::production;
use crate::hash::Digest;
use crate::package::Package;
use crate::package::names::ARTICLE;
use crate::stop::Stop;
use crate::yaml::values::List;

/// An article that came with its text waits for a silent model this many times `retry.first`.
const PATIENCE: u32 = 4;

/// Whether the article needs the language model. Asked by `prepare`, and again by `release`.
pub fn is_needed(desk: &Desk, package: &Package, source: &Source) -> bool {
    let has_gaps = || -> Result<bool, Stop> {
        let notebook = Notebook::read(package.folder())?;
        Ok(Gaps::of(desk, package, source, &notebook)? != Gaps::default())
    };
    // Records that cannot be read fail the step, with the reason.
    source.markdown.is_none() || (desk.settings().llm.is_some() && has_gaps().unwrap_or(true))
}

/// The step.
pub fn run(desk: &Desk, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
    let mut source = Source::read(package.folder())?;
    // The files or the settings may have changed since `prepare`.
    validate::keys_and_text(desk, &source)?;
    let Some(settings) = &desk.settings().llm else { return Ok(()) };
    if let (None, Some(brief)) = (&source.markdown, &source.keys.brief) {
        let needed = source.keys.illustrations.iter().flatten().map(|it| it.chapter).max();
        compose::check_brief(brief, needed)
            .map_err(|problem| source.manifest.blame("brief", problem))?;
        let mut scribe = Scribe::new(settings, desk, package, cx)?;
        let markdown = compose::article(&mut scribe, brief, source.keys.title.as_deref(), needed)?;
        hand_over(package, &markdown)?;
        source = Source::read(package.folder())?;
    }
    fill_gaps(settings, desk, package, &source, cx)?;
    super::record(package).checkpoint = illustrate::checkpoint(desk, package, &source)?;
    Ok(())
}

/// Puts what the model has written into the keys that the author left out. Its genre stays out: it
/// chooses the pictures' model, and must not count as an edit of their keys.
pub fn fill_in(package: &Package, source: &mut Source) -> Result<(), Stop> {
    let Filled { description, tags, .. } = Notebook::read(package.folder())?.filled;
    source.keys.description = source.keys.description.take().or(description);
    source.keys.tags = source.keys.tags.take().or(tags.map(List));
    Ok(())
}

/// Stops for review if words of the model's claim what the brief does not report, or are chat that
/// the guards would miss in the middle of an article. What the author writes later is the author's.
pub fn pass_guards(package: &Package, source: &Source) -> Result<(), Stop> {
    let Some(draft) = Notebook::read(package.folder())?.draft else { return Ok(()) };
    let brief = source.keys.brief.as_ref().unwrap_or(&draft.brief);
    let markdown = source.markdown.as_deref().unwrap_or_default();
    let findings = prose::still_standing(draft.pieces(), markdown, brief);
    package.progress.approvals.require(Digest::of(markdown), findings)
}

/// Writes `article.md`, unless a person has meanwhile. From here on it is the author's.
fn hand_over(package: &mut Package, markdown: &str) -> Result<(), Stop> {
    if Source::read(package.folder())?.markdown.is_none() {
        package.log(format!("the model wrote {ARTICLE} from the brief"));
        package.write_own(ARTICLE, markdown.as_bytes())?;
    }
    Ok(())
}

/// An article can do without all of this, so the model's failure does not stop it for long.
fn fill_gaps(
    settings: &production::Llm,
    desk: &Desk,
    package: &Package,
    source: &Source,
    cx: &Cx,
) -> Result<(), Stop> {
    let notebook = Notebook::read(package.folder())?;
    let gaps = Gaps::of(desk, package, source, &notebook)?;
    let tried = package.progress.halts.get(&Task::Write.name()).map_or(0, |halt| halt.tried_ms);
    // An article that waited for the model to write it may as well wait to be finished.
    let is_patient = notebook.draft.is_some()
        || Duration::from_millis(tried) < desk.settings().retry.first.0 * PATIENCE;
    let optional = |what: &str, ask: &dyn Fn(&mut Scribe<'_>) -> Result<(), Stop>| {
        match Scribe::new(settings, desk, package, cx).and_then(|mut scribe| ask(&mut scribe)) {
            // An outage would pause the model, and so hold back every article behind this one.
            Err(Stop::Outage { reason, .. }) if is_patient => Err(Stop::Later(reason)),
            Err(stop @ (Stop::Outage { .. } | Stop::Login(_) | Stop::Invalid(_))) => {
                package.log(format!("going on without the model's {what}: {stop}"));
                Ok(())
            }
            other => other,
        }
    };
    optional("genre, description and tags", &|scribe| gaps.ask_details(scribe, desk, source))?;
    optional("prompts", &|scribe| gaps.ask_prompts(scribe, source))
}
