//! The audit log: `packages/` as a git repository with one writer.
//!
//! Commits are built from trees directly, which takes the same time however many packages there
//! are. Git's own index is brought up to date later, when the desk is idle.

mod message;
mod snapshot;
mod upkeep;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use git2::{
    Commit, ErrorCode, ObjectType, Repository, RepositoryInitOptions, Signature, Time, Tree,
    TreeWalkMode, TreeWalkResult,
};
use jiff::Timestamp;

use self::message::Story;
use self::snapshot::Snapshots;
use super::Desk;
use crate::files::Doing;
use crate::hash::Digest;
use crate::package::progress::{self, Progress};
use crate::package::staging::Staging;
use crate::problem::Problem;
use crate::{durable, kill_point, record};

const BRANCH: &str = "refs/heads/main";
/// Holds the last tree of each package that was deleted, so that it is still known after that.
const REMOVED: &str = "refs/removed/";

/// A failure of the audit repository or of the files that go into it.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// From git.
    #[error("{}", .0.message())]
    Git(#[from] git2::Error),
    /// From the filesystem.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let remedy = match error {
            Error::Git(_) => {
                "Publishing goes on. If the disk has room, mend it (`git -C packages fsck`), restore it from a backup, or move packages/.git away to start a new log"
            }
            Error::Io(_) => "It catches up by itself once that is mended",
        };
        Self::new(format!("the audit log cannot be written: {error}"), remedy)
    }
}

/// The writer of the audit log. Only the holder of the desk's lock has one.
pub struct Audit {
    repository: Repository,
    packages: PathBuf,
    snapshots: Snapshots,
}

impl Audit {
    /// Opens the desk's audit log, making it if need be. An enclosing repository is never touched.
    pub fn open(desk: &Desk) -> Result<Self, Error> {
        let packages = desk.packages();
        if !packages.join(".git").exists() {
            create(desk)?;
        }
        let repository = open_repository(&packages)?;
        // Only this writer moves the branch, so a lock on it was left by a crash.
        durable::remove(&repository.path().join(format!("{BRANCH}.lock")))?;
        durable::remove_leftovers(repository.path(), 1);
        Ok(Self { repository, packages, snapshots: Snapshots::default() })
    }

    /// Commits the packages `ids` as they are now, if any has changed, and says whether one had.
    pub fn commit(&mut self, ids: &BTreeSet<String>, now: Timestamp) -> Result<bool, Error> {
        let repository = &self.repository;
        let parent = head(repository)?;
        let root = parent.as_ref().map(Commit::tree).transpose()?;
        let mut builder = repository.treebuilder(root.as_ref())?;
        let mut stories = Vec::new();
        for id in ids {
            let before = root
                .as_ref()
                .and_then(|root| root.get_name(id))
                .map(|entry| repository.find_tree(entry.id()))
                .transpose()?;
            let after =
                self.snapshots.take(repository, &self.packages.join(id), before.as_ref())?;
            match (&before, &after) {
                _ if before.as_ref().map(Tree::id) == after.as_ref().map(Tree::id) => continue,
                (_, Some(after)) => {
                    drop(builder.insert(id, after.id(), git2::FileMode::Tree.into())?)
                }
                (Some(before), None) => {
                    durable::write(
                        &repository.path().join(removed_ref(id)),
                        format!("{}\n", before.id()),
                    )?;
                    builder.remove(id)?;
                }
                (None, None) => continue,
            }
            stories.push(Story::between(repository, id, before.as_ref(), after.as_ref())?);
        }
        if stories.is_empty() {
            return Ok(false);
        }
        let time =
            Time::new(now.as_second(), jiff::tz::TimeZone::system().to_offset(now).seconds() / 60);
        let sign = |name: &str| Signature::new(name, "desk@henshubu.invalid", &time);
        let committer = sign("henshubu")?;
        let author = message::sole_actor(&stories)
            .and_then(|name| sign(name).ok())
            .unwrap_or_else(|| committer.clone());
        let tree = repository.find_tree(builder.write()?)?;
        let parents: Vec<_> = parent.iter().collect();
        repository.commit(
            Some(BRANCH),
            &author,
            &committer,
            &message::compose(&stories),
            &tree,
            &parents,
        )?;
        kill_point::pass("an audit commit");
        Ok(true)
    }
}

/// The last sound copy of a file of the package in `folder`.
pub fn last_copy(folder: &Path, relative: &str) -> Option<Vec<u8>> {
    let repository = Repository::open(folder.parent()?.join(".git")).ok()?;
    let tree = last_tree(&repository, folder.file_name()?.to_str()?)?;
    blob_at(&repository, &tree, relative)
}

/// The last progress of every package that has been deleted.
pub fn removed(desk: &Desk) -> Vec<Progress> {
    let Ok(repository) = Repository::open(desk.packages().join(".git")) else { return Vec::new() };
    let references =
        repository.references_glob(&format!("{REMOVED}*")).into_iter().flatten().flatten();
    let recorded = references.filter_map(|reference| reference.peel_to_tree().ok());
    // A deletion may not have been committed yet.
    let root = head(&repository).ok().flatten().and_then(|commit| commit.tree().ok());
    let present: BTreeSet<_> = crate::package::ids(desk).unwrap_or_default().into_iter().collect();
    let gone = root
        .iter()
        .flat_map(Tree::iter)
        .filter(|entry| !present.contains(&*String::from_utf8_lossy(entry.name_bytes())));
    gone.filter_map(|entry| repository.find_tree(entry.id()).ok())
        .chain(recorded)
        .filter_map(|tree| {
            record::decode::<Progress>(&blob_at(&repository, &tree, progress::FILE)?).ok()
        })
        .filter(|progress| !present.contains(&progress.id))
        .collect()
}

/// Puts the desk's records of the deleted package `id` into a package that is being made.
pub fn restore_records(desk: &Desk, id: &str, staging: &Staging) -> Result<(), Error> {
    let repository = Repository::open(desk.packages().join(".git"))?;
    let Some(tree) = last_tree(&repository, id) else { return Ok(()) };
    for (path, blob) in
        blobs(&tree)?.into_iter().filter(|(path, _)| crate::package::names::is_record(path))
    {
        staging.write(&path, repository.find_blob(blob)?.content())?;
    }
    Ok(())
}

fn open_repository(packages: &Path) -> Result<Repository, Error> {
    let repository = Repository::open(packages.join(".git"))?;
    // The `git` program objects to this setting, so it is kept out of the repository's own file.
    let flushing = repository.path().join("henshubu.config");
    if !flushing.exists() {
        durable::write(&flushing, "[core]\n\tfsyncObjectFiles = true\n")?;
    }
    repository.config()?.add_file(&flushing, git2::ConfigLevel::App, true)?;
    Ok(repository)
}

/// The repository is made aside and moved into place, so that a crash leaves none or a whole one.
fn create(desk: &Desk) -> Result<(), Error> {
    let staging = Staging::new(desk)?;
    let repository = Repository::init_opts(
        staging.folder(),
        RepositoryInitOptions::new().initial_head(BRANCH)?.external_template(false),
    )?;
    let mut config = repository.config()?;
    for (key, value) in [
        ("core.quotePath", "false"),
        ("core.fileMode", "false"),
        ("core.excludesFile", "/dev/null"),
        ("gc.auto", "2000"),
        ("gc.autoDetach", "false"),
    ] {
        config.set_str(key, value)?;
    }
    let info = repository.path().join("info");
    fs::create_dir_all(&info).doing("create", &info)?;
    durable::write(&info.join("exclude"), snapshot::EXCLUDED)?;
    durable::write(&info.join("attributes"), "* -text -filter -ident -working-tree-encoding\n")?;
    Ok(durable::rename(repository.path(), &desk.packages().join(".git"))?)
}

fn head(repository: &Repository) -> Result<Option<Commit<'_>>, git2::Error> {
    match repository.find_reference(BRANCH) {
        Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
        found => found?.peel_to_commit().map(Some),
    }
}

fn removed_ref(id: &str) -> String {
    format!("{REMOVED}{}", Digest::of(id).short(16))
}

fn last_tree<'r>(repository: &'r Repository, id: &str) -> Option<Tree<'r>> {
    let committed =
        || repository.find_tree(head(repository).ok()??.tree().ok()?.get_name(id)?.id()).ok();
    committed().or_else(|| repository.find_reference(&removed_ref(id)).ok()?.peel_to_tree().ok())
}

fn blob_at(repository: &Repository, tree: &Tree<'_>, path: &str) -> Option<Vec<u8>> {
    Some(repository.find_blob(tree.get_path(path.as_ref()).ok()?.id()).ok()?.content().to_vec())
}

/// Every file in a tree, by path.
fn blobs(tree: &Tree<'_>) -> Result<std::collections::BTreeMap<String, git2::Oid>, git2::Error> {
    let mut blobs = std::collections::BTreeMap::new();
    tree.walk(TreeWalkMode::PreOrder, |folder, entry| {
        if entry.kind() == Some(ObjectType::Blob) {
            blobs.insert(
                format!("{folder}{}", String::from_utf8_lossy(entry.name_bytes())),
                entry.id(),
            );
        }
        TreeWalkResult::Ok
    })?;
    Ok(blobs)
}
