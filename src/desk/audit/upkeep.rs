//! What the audit log needs when the desk is idle. It goes through the `git` program, which has
//! repacking and honours the owner's ssh and credential set-up.

use std::collections::BTreeSet;
use std::process::Command;

use super::snapshot::WITHHELD;
use super::{Audit, BRANCH, REMOVED};
use crate::cx::Cx;
use crate::desk::secrets;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{child, durable, text};

impl Audit {
    /// Brings git's index up to the last commit, so that `git status` tells the truth.
    pub fn refresh_index(&self, cx: &Cx) -> Result<(), Stop> {
        child::clear_git_lock(&self.repository.path().join("index.lock"), cx)?;
        if self.repository.find_reference(BRANCH).is_ok()
            && self.git(&["diff-index", "--cached", "--quiet", BRANCH], cx).is_err()
            && self.git(&["read-tree", "--reset", BRANCH], cx).is_err()
        {
            // The index holds nothing that the commit does not, so a damaged one can go.
            durable::remove(&self.repository.path().join("index"))?;
            self.git(&["read-tree", "--reset", BRANCH], cx)?;
        }
        Ok(())
    }

    /// The packages that differ from the last commit. That finds edits at any depth, and whatever a
    /// crash left uncommitted.
    pub fn uncommitted(&self, cx: &Cx) -> Result<BTreeSet<String>, Stop> {
        self.refresh_index(cx)?;
        let status = self.git(
            &["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"],
            cx,
        )?;
        Ok(status
            .split('\0')
            .filter_map(|line| Some(line.get(3..)?.split_once('/')?.0.to_owned()))
            .collect())
    }

    /// Leaves out of `ids` the packages that git can vouch for, which spares reading their files.
    pub fn sift(&self, ids: &mut BTreeSet<String>, cx: &Cx) -> Result<(), Stop> {
        let uncommitted = self.uncommitted(cx)?;
        ids.retain(|id| uncommitted.contains(id) || self.packages.join(id).join(WITHHELD).exists());
        Ok(())
    }

    /// Packs loose objects, if there are many.
    pub fn pack(&mut self, cx: &Cx) -> Result<(), Stop> {
        self.snapshots.forget();
        self.git(&["gc", "--auto", "--quiet"], cx)?;
        // libgit2 keeps every pack that it has read mapped, even one that git has since deleted.
        self.repository = super::open_repository(&self.packages).map_err(Problem::from)?;
        Ok(())
    }

    /// Pushes the log to a backup remote. The branch is never forced.
    pub fn back_up(&self, remote: &str, cx: &Cx) -> Result<(), Stop> {
        if self.repository.find_reference(BRANCH).is_err() {
            return Ok(());
        }
        // A relative path in the settings is relative to the desk.
        let beside = self.packages.with_file_name(remote);
        let remote = if beside.exists() { beside.to_string_lossy() } else { remote.into() };
        self.git(
            &["push", "--quiet", "--", &remote, BRANCH, &format!("+{REMOVED}*:{REMOVED}*")],
            cx,
        )
        .map(drop)
    }

    fn git(&self, arguments: &[&str], cx: &Cx) -> Result<String, Stop> {
        let mut git = Command::new("git");
        git.current_dir(&self.packages).args(["--git-dir=.git", "--work-tree=."]).args(arguments);
        let output =
            child::run(git.env("GIT_TERMINAL_PROMPT", "0").env_remove("GIT_INDEX_FILE"), cx)?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy_owned(output.stdout));
        }
        let said = text::one_line(&secrets::redact(&String::from_utf8_lossy(&output.stderr)));
        Err(Stop::Later(format!("`git {}` failed in the audit log: {said}", arguments[0])))
    }
}
