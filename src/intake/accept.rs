//! What a complete drop becomes: nothing new, a new revision, or a new package.

use std::collections::{BTreeSet, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::readiness::Complete;
use super::replace;
use super::snapshot::Snapshot;
use crate::article::{self, route};
use crate::desk::index::Entry;
use crate::desk::{Desk, audit, secrets};
use crate::engine::Hub;
use crate::hash::Digest;
use crate::package::edits::Seen;
use crate::package::history::Event;
use crate::package::progress::{Article, Progress};
use crate::package::state::State;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::text;

/// Leaves room in a file name for a suffix.
const LONGEST_ID: usize = 200;

/// The package that a drop went to.
pub struct Accepted {
    pub id: String,
    /// Whether the package had these inputs already.
    pub is_repeat: bool,
    /// What its sender should know, beyond the package's state.
    pub remark: Option<String>,
}

/// Turns snapshots into packages.
#[derive(Default)]
pub struct Acceptor {
    /// The packages that people have deleted, read from the audit log when first needed.
    removed: Option<Vec<Progress>>,
}

impl Acceptor {
    /// Learns of packages that have changed, in case one has been deleted.
    pub fn notice(&mut self, hub: &Hub, changed: &BTreeSet<String>) {
        if changed.iter().any(|id| hub.desk().index().get(id).is_none()) {
            self.removed = None;
        }
    }

    /// Takes a drop. `None` means "not now": it has changed, or the package that it concerns is in use.
    pub fn accept(
        &mut self,
        hub: &Hub,
        name: &str,
        drop: &Complete,
    ) -> Result<Option<Accepted>, Stop> {
        Snapshot::take(hub.desk(), name, drop)?
            .map_or(Ok(None), |snapshot| self.place(hub, snapshot))
    }

    /// Finds a snapshot its package.
    pub fn place(&mut self, hub: &Hub, snapshot: Snapshot) -> Result<Option<Accepted>, Stop> {
        let index = hub.desk().index();
        if let Some(known) = index.filter(|entry| has_had(entry, snapshot.inputs)).first() {
            let remark = hub.edit(&known.id, |package| replace::note_repeat(package, &snapshot));
            let is_broken = || index.get(&known.id).is_some_and(|entry| entry.broken);
            let remark = remark.or_else(|| is_broken().then_some(None));
            return Ok(remark.map(|remark| Accepted {
                id: known.id.clone(),
                is_repeat: true,
                remark,
            }));
        }
        let mut doubt = None;
        if let Some(named) = snapshot.replaces.clone() {
            // A faulty correction must not take the place of files that are sound.
            if let Some(fault) = snapshot.fault {
                return Err(fault.into());
            }
            let target = index.get(&named).or_else(|| {
                index.filter(|entry| text::fold(&entry.id) == text::fold(&named)).pop()
            });
            let refusal = match &target {
                None => "there is no such package",
                Some(target) if target.broken => "its manifest or its records cannot be read",
                Some(target) => match hub
                    .edit(&target.id, |package| replace::on_request(package, &snapshot))
                    .transpose()?
                {
                    None => return Ok(None),
                    Some(Ok(())) => {
                        return Ok(Some(Accepted {
                            id: target.id.clone(),
                            is_repeat: false,
                            remark: None,
                        }));
                    }
                    Some(Err(refusal)) => refusal,
                },
            };
            doubt = Some(Problem::new(
                format!(
                    "it asks to replace {}, but {refusal}",
                    text::shorten(&text::one_line(&named), 80)
                ),
                "To replace that article, copy these files over its own and write `state: retry` there. `approved` publishes this one as an article of its own",
            ));
        }
        self.create(hub, snapshot, doubt).map(Some)
    }

    fn create(
        &mut self,
        hub: &Hub,
        snapshot: Snapshot,
        doubt: Option<Problem>,
    ) -> Result<Accepted, Stop> {
        let desk = hub.desk();
        let removed = self.removed.get_or_insert_with(|| audit::removed(desk));
        let had_these_inputs = |progress: &Progress| {
            progress
                .article
                .as_ref()
                .is_some_and(|article| article.identity.inputs.contains(&snapshot.inputs))
        };
        let mut progress = match removed
            .iter()
            .position(|old| had_these_inputs(old) && !desk.package(&old.id).exists())
        {
            Some(position) => revive(desk, removed.swap_remove(position), &snapshot)?,
            None => fresh(hub, &snapshot, doubt, removed),
        };
        progress.article.get_or_insert_default().drops.insert(snapshot.name.clone());
        replace::obey_hold(&mut progress, &snapshot);
        let arrival = Event {
            state: Some(State::Received),
            ..Event::new(hub.now(), snapshot.sender(), secrets::redact(&snapshot.arrival()))
        };
        let id = progress.id.clone();
        snapshot.staging.commit(desk, progress, std::slice::from_ref(&arrival))?;
        tracing::info!("{id}: {arrival}");
        // The next drop is compared with the index, so this one has to be in it by then.
        while !hub.take_up(&id) && desk.index().get(&id).is_none() && desk.package(&id).is_dir() {
            std::thread::yield_now();
        }
        Ok(Accepted { id, is_repeat: false, remark: None })
    }
}

/// Whether a package has accepted a revision with these inputs.
pub fn has_had(entry: &Entry, inputs: Digest) -> bool {
    entry.identity.as_ref().is_some_and(|identity| identity.inputs.contains(&inputs))
}

/// A deleted package that is dropped again gets its receipts back, so that it is not posted twice.
fn revive(desk: &Desk, mut progress: Progress, snapshot: &Snapshot) -> Result<Progress, Stop> {
    audit::restore_records(desk, &progress.id, &snapshot.staging)
        .map_err(|error| Stop::Later(error.to_string()))?;
    route::undo(&mut progress, route::MAKING.into_iter().chain(route::all_publishing()));
    Ok(Progress { state: State::Received, files: Seen::default(), obeyed: None, ..progress })
}

fn fresh(hub: &Hub, snapshot: &Snapshot, doubt: Option<Problem>, removed: &[Progress]) -> Progress {
    let settings = hub.desk().settings();
    let repeats = |old: &&Progress| {
        let day = || settings.zone().to_datetime(old.created).date();
        old.article.as_ref().is_some_and(|article| {
            article.identity.released && snapshot.identity.repeats(&article.identity, day)
        })
    };
    let doubt = doubt.or_else(|| {
        let what = format!(
            "it has the title or most of the text of {}, a package that has been deleted but may \
             still be public",
            removed.iter().find(repeats)?.id
        );
        Some(Problem::new(what, "`approved` publishes it all the same"))
    });
    let default_targets = settings.targets();
    let article = Article {
        identity: snapshot.identity.clone(),
        owner: snapshot.inputs.short(24),
        destinations: default_targets
            .iter()
            .filter_map(|&target| Some((target, settings.destination(target)?)))
            .collect(),
        default_targets,
        doubt,
        ..Article::default()
    };
    Progress {
        id: free_id(hub.desk(), &snapshot.name, removed),
        title: snapshot.title.clone(),
        author: snapshot.author.clone(),
        created: hub.now(),
        updated: hub.now(),
        article: Some(article),
        ..Progress::default()
    }
}

/// The drop's name, suffixed if any package has or had it in any letter case.
fn free_id(desk: &Desk, name: &str, removed: &[Progress]) -> String {
    let name: String = text::one_line(&secrets::redact(name)).replace('\\', "-").nfc().collect();
    let name = name[..name.floor_char_boundary(LONGEST_ID)].trim();
    // Git keeps this name for itself, since Windows shortens `.git` to it.
    let name = if name.is_empty() || name.starts_with('.') || text::fold(name).starts_with("git~1")
    {
        "article"
    } else {
        name
    };
    let folded = text::fold(name);
    let rivals = desk.index().filter(|entry| text::fold(&entry.id).starts_with(&folded));
    let taken: HashSet<_> = rivals
        .iter()
        .map(|entry| &entry.id)
        .chain(removed.iter().map(|old| &old.id))
        .map(|id| text::fold(id))
        .collect();
    article::suffixed(name, |id| taken.contains(&text::fold(id)) || desk.package(id).exists())
}
