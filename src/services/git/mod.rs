//! One branch of a git repository, read and extended without a working tree of its own.
//!
//! Objects are read and written with libgit2. Whatever crosses the network goes through the `git`
//! program, which honours the owner's ssh and credential set-up.

mod checkout;
mod program;
mod remote;
mod snapshot;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

pub use git2::Oid;
use git2::{ErrorCode, ObjectType, Repository, RepositoryInitOptions, Signature, Time};

pub use self::checkout::remove_file;
pub use self::remote::Remote;
pub use self::snapshot::{Found, Snapshot};
use crate::cx::Cx;
use crate::files::{Doing, optional};
use crate::stop::Stop;

const NAME: &str = "henshubu";
const EMAIL: &str = "desk@henshubu.invalid";
/// Where a mirror keeps the remote branch's head.
const MIRRORED: &str = "refs/heads/mirrored";

/// The new content of some paths. `None` deletes one.
pub type Changes = BTreeMap<String, Option<Oid>>;

/// A branch that commits are added to. Whoever changes it must hold a lock on it.
pub struct Branch {
    repository: Repository,
    home: Home,
    damaged: Cell<bool>,
}

enum Home {
    /// The repository is a disposable mirror of this remote.
    Remote(Remote),
    /// The repository is the original, checked out in this folder.
    Checkout(PathBuf),
}

/// How an attempt to add a commit ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Advance {
    /// The commit is the branch's head.
    Done,
    /// Someone else moved the branch first. The next snapshot shows their work.
    Overtaken,
}

impl Branch {
    /// The branch of `remote`, mirrored in `folder` and brought up to date. A mirror that is missing
    /// or damaged is made afresh.
    pub fn mirror(folder: &Path, remote: Remote, cx: &Cx) -> Result<Self, Stop> {
        let fetched = || {
            let mut options = RepositoryInitOptions::new();
            options.bare(true).external_template(false);
            let repository = Repository::open_bare(folder).or_else(|_| {
                optional(fs::remove_dir_all(folder)).doing("remove", folder)?;
                Repository::init_opts(folder, &options).map_err(|error| unusable(folder, &error))
            })?;
            program::clear_stale_locks(folder, MIRRORED, cx)?;
            let branch = Self::new(repository, Home::Remote(remote.clone()));
            let fetched = branch.fetch(&remote, cx);
            Ok::<_, Stop>((branch, fetched))
        };
        let (mut branch, mut outcome) = fetched()?;
        if branch.is_discarded() {
            drop(branch);
            (branch, outcome) = fetched()?;
        }
        outcome.map(|()| branch)
    }

    /// The mirror in `folder` as last fetched, if there is one. It needs neither lock nor network.
    pub fn mirror_as_last_seen(folder: &Path, remote: Remote) -> Option<ReadOnly> {
        Some(ReadOnly(Self::new(Repository::open_bare(folder).ok()?, Home::Remote(remote))))
    }

    /// The branch that is checked out in `folder`, which becomes a repository if it is none.
    pub fn checkout(folder: &Path, cx: &Cx) -> Result<Self, Stop> {
        if !folder.join(".git").exists() {
            checkout::create(folder)?;
        }
        let repository = Repository::open(folder).map_err(|error| unusable(folder, &error))?;
        let branch = Self::new(repository, Home::Checkout(folder.to_owned()));
        checkout::recover(&branch, folder, cx)?;
        Ok(branch)
    }

    fn new(repository: Repository, home: Home) -> Self {
        Self { repository, home, damaged: Cell::new(false) }
    }

    /// The files at the branch's head.
    pub fn snapshot(&self) -> Result<Snapshot<'_>, Stop> {
        Snapshot::of(self, self.head()?)
    }

    /// Commits `changes` on top of `base` and makes that the branch's head, unless the branch has
    /// moved. Nothing is ever forced, and no changes make no commit.
    pub fn advance(
        &self,
        base: &Snapshot<'_>,
        changes: &Changes,
        message: &str,
        cx: &Cx,
    ) -> Result<Advance, Stop> {
        if changes.is_empty() {
            return Ok(Advance::Done);
        }
        let mut objects = Vec::new();
        let tree = base.write_tree(changes, &mut objects)?;
        let commit = self.checked((|| {
            let author = Signature::new(NAME, EMAIL, &Time::new(cx.now().as_second(), 0))?;
            let tree = self.repository.find_tree(tree)?;
            let parents: Vec<_> = base.commit().into_iter().collect();
            self.repository.commit(None, &author, &author, message, &tree, &parents)
        })())?;
        let parent = base.commit().map(git2::Commit::id);
        match &self.home {
            Home::Remote(remote) => self.push(remote, parent, commit, cx),
            Home::Checkout(folder) => {
                objects.extend(changes.values().flatten().chain([&commit]));
                checkout::flush_objects(self, &objects)?;
                checkout::advance(self, folder, parent, commit, changes, cx)
            }
        }
    }

    /// Whether this mirror was found damaged. It is deleted on being dropped, so opening it again
    /// is worth a try.
    pub fn is_discarded(&self) -> bool {
        self.damaged.get() && matches!(self.home, Home::Remote(_))
    }

    fn head(&self) -> Result<Option<Oid>, Stop> {
        let name = match self.home {
            Home::Remote(_) => MIRRORED,
            Home::Checkout(_) => "HEAD",
        };
        match self.repository.refname_to_id(name) {
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            other => self.checked(other).map(Some),
        }
    }

    fn fetch(&self, remote: &Remote, cx: &Cx) -> Result<(), Stop> {
        let theirs = remote.head(self.repository.path(), cx)?;
        match (theirs, self.head()?) {
            (theirs, ours) if theirs == ours => {}
            (None, _) => self
                .checked(self.repository.find_reference(MIRRORED).and_then(|mut it| it.delete()))?,
            (Some(_), _) => {
                let fetched = remote.fetch(self.repository.path(), MIRRORED, cx);
                fetched.inspect_err(|stop| self.examine(stop, cx))?;
            }
        }
        self.snapshot().map(drop)
    }

    fn push(
        &self,
        remote: &Remote,
        parent: Option<Oid>,
        commit: Oid,
        cx: &Cx,
    ) -> Result<Advance, Stop> {
        let Err(stop) = remote.push(self.repository.path(), commit, cx) else {
            self.checked(self.repository.reference(MIRRORED, commit, true, "push"))?;
            program::tidy(self.repository.path(), commit, cx);
            return Ok(Advance::Done);
        };
        // Whatever the push reported, the remote's head says what became of it.
        match self.fetch(remote, cx).and_then(|()| self.head()) {
            Ok(head) if head == Some(commit) => Ok(Advance::Done),
            Ok(head) if head != parent => Ok(Advance::Overtaken),
            _ => {
                self.examine(&stop, cx);
                Err(stop)
            }
        }
    }

    /// Finds out whether a failed transfer was this repository's fault.
    fn examine(&self, failure: &Stop, cx: &Cx) {
        if matches!(failure, Stop::Outage { .. })
            && program::is_sound(self.repository.path(), cx) == Ok(false)
        {
            self.damaged.set(true);
        }
    }

    /// libgit2 is asked only for what must be there, so any error casts doubt on the repository.
    fn checked<T>(&self, result: Result<T, git2::Error>) -> Result<T, Stop> {
        result.map_err(|error| {
            self.damaged.set(true);
            unusable(self.repository.path(), &error)
        })
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        if self.is_discarded()
            && let Err(error) = fs::remove_dir_all(self.repository.path())
        {
            tracing::warn!("cannot remove {}: {error}", self.repository.path().display());
        }
    }
}

/// A mirror opened without its lock, which is therefore neither changed nor discarded.
pub struct ReadOnly(Branch);

impl ReadOnly {
    /// The files at the branch's head.
    pub fn snapshot(&self) -> Result<Snapshot<'_>, Stop> {
        self.0.snapshot()
    }
}

impl Drop for ReadOnly {
    fn drop(&mut self) {
        self.0.damaged.set(false);
    }
}

/// The name that git gives to a file with this content.
pub fn blob_id(bytes: &[u8]) -> Oid {
    Oid::hash_object(ObjectType::Blob, bytes).expect("any bytes make a blob")
}

fn unusable(folder: &Path, error: &git2::Error) -> Stop {
    Stop::Later(format!("cannot use the git repository {}: {}", folder.display(), error.message()))
}
