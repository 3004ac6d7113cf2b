//! What the desk would make of an article, found by the desk's own code. Nothing is sent or fetched.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::gather::{self, Gathered, Reach};
use super::status::Outline;
use crate::article::source::Source;
use crate::article::{prepare, validate};
use crate::desk::settings::Settings;
use crate::desk::{Desk, secrets};
use crate::document::{Block, BlockKind, Document, Remark};
use crate::package::names::ARTICLE;
use crate::problem::Problem;
use crate::render::{self, Assets, Embed};
use crate::target::Target;
use crate::{limits, text};

/// The settings assumed away from any desk, where it is unknown which services the desk will have.
const EVERY_SERVICE: &str = "
note: {account: anyone}
substack: {publication: anyone}
llm: {base_url: 'https://llm.invalid/v1', model: any}
";

/// The verdict on an article. It never holds a credential.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Report {
    /// The title, if there is one.
    pub title: Option<String>,
    /// The characters of its text, white space apart, if it has a text that could be read.
    pub characters: Option<usize>,
    /// The titles of its chapters, in the order by which `illustrations` counts them.
    pub chapters: Vec<String>,
    /// Why it would fail.
    pub problems: Vec<Problem>,
    /// Why the guards would stop it for review.
    pub findings: Vec<Problem>,
    /// Why it would be held as a draft.
    pub held: Vec<Problem>,
    /// What was not understood or is left out, and the pictures that would be fetched.
    pub remarks: Vec<Remark>,
    /// What each target cannot show as written, and the form that it takes there.
    pub changes: BTreeMap<Target, Vec<Remark>>,
}

/// Checks a folder or a lone Markdown file, with its pictures gathered as `submit` gathers them.
pub fn check(desk: &Desk, path: &Path, reach: Reach) -> Report {
    match gather::gather(path, &std::env::temp_dir(), reach) {
        Ok(gathered) => match gathered.source() {
            Ok(source) => Report::on(desk, &gathered, &source),
            Err(problem) => problem.into(),
        },
        Err(problem) => problem.into(),
    }
}

impl Report {
    /// The report on an article that could be read.
    pub(super) fn on(desk: &Desk, gathered: &Gathered, source: &Source) -> Self {
        let located = |problems: Vec<Problem>| {
            problems.into_iter().map(|problem| redacted(gathered.locate(problem))).collect()
        };
        let mut local = source.references();
        local.retain(|picture| picture.url().is_none());
        let broken = local.par_iter().filter_map(|picture| source.inspect(picture).err());
        let validated =
            [source.manifest.refuse_other_kinds(), validate::keys_and_text(&assumed(desk), source)];
        let mut problems: Vec<_> = validated.into_iter().filter_map(Result::err).collect();
        problems.par_extend(broken);
        let assets = assumed_assets(desk, &source.document);
        let changes = |target| in_order(render::render(&source.document, target, &assets).changes);
        let Outline { characters, chapters } = Outline::of(source);
        let shown = |title: &str| text::shorten(&secrets::redact(title), limits::TITLE_CHARS);
        let targets = source.keys.targets.as_deref().unwrap_or(&Target::ALL);
        Self {
            title: source.keys.title.as_deref().map(shown),
            characters: source.markdown.as_ref().map(|_| characters),
            chapters: chapters.iter().map(|title| shown(title)).collect(),
            problems: located(problems),
            findings: located(prepare::findings(desk, source)),
            held: located(holds(source)),
            remarks: remarks(source),
            changes: targets.iter().map(|&target| (target, changes(target))).collect(),
        }
    }

    /// Whether the article would fail or wait for review. A draft is held on purpose.
    pub fn needs_attention(&self) -> bool {
        !(self.problems.is_empty() && self.findings.is_empty())
    }
}

/// The report on an article that could not be read.
impl From<Problem> for Report {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![redacted(problem)], ..Self::default() }
    }
}

/// The desk to validate against: the given one, unless its folder was never made a desk.
fn assumed(desk: &Desk) -> Desk {
    let root = desk.root();
    if desk.inbox().is_dir() || Settings::exists(root) {
        return desk.clone();
    }
    let settings = Settings::parse(EVERY_SERVICE).expect("valid settings");
    Desk::with_settings(root.to_owned(), settings)
}

fn holds(source: &Source) -> Vec<Problem> {
    let by_front = source.document.front.private.clone().map(|problem| problem.in_file(ARTICLE));
    source.manifest.held_in_drop().into_iter().chain(by_front).collect()
}

fn remarks(source: &Source) -> Vec<Remark> {
    let remote = source.pictures_in_text().into_iter().filter(|picture| picture.url().is_some());
    let remote: HashSet<_> = remote.map(|picture| picture.src).collect();
    let unchecked = (source.document.pictures().into_iter())
        .filter(|picture| remote.contains(&picture.src))
        .map(|picture| {
            Remark::new(picture.line, "the desk will fetch this picture; it is not checked here")
        });
    in_order(source.document.remarks.iter().cloned().chain(unchecked))
}

/// What the copies can count on by the time that they are sent: note will have registered the
/// cards, and a public blog will be there for relative links to lead to.
pub fn assumed_assets(desk: &Desk, document: &Document) -> Assets {
    let card = |block: &Block| match &block.kind {
        BlockKind::Card(url) => {
            Some((url.clone(), Embed { service: String::new(), key: String::new() }))
        }
        _ => None,
    };
    Assets {
        embeds: document.all_blocks().into_iter().filter_map(card).collect(),
        home: desk.settings().blog.as_ref().map(|blog| blog.url.0.clone()),
        ..Assets::default()
    }
}

fn in_order(remarks: impl IntoIterator<Item = Remark>) -> Vec<Remark> {
    let redacted = |remark: Remark| Remark::new(remark.line, secrets::redact(&remark.what));
    let mut remarks: Vec<_> = remarks.into_iter().map(redacted).collect();
    remarks.sort();
    remarks.dedup();
    remarks
}

fn redacted(problem: Problem) -> Problem {
    Problem { what: secrets::redact(&problem.what), ..problem }
}
