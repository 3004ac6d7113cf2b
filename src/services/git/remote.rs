//! Talking to a remote, and saying in its own words why it refused.

use std::path::{Path, PathBuf};
use std::process::Output;

use git2::{Oid, Repository, Signature};

use super::{EMAIL, NAME, program, unusable};
use crate::cx::Cx;
use crate::desk::secrets;
use crate::desk::settings::blog::Address;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{child, text};

/// The address reaches git through this variable, since it may hold a password.
const ADDRESS: &str = "GIT_HENSHUBU_REMOTE";

/// What git, ssh and the big hosts say when they do not let this machine in.
const NOT_LET_IN: [&str; 8] = [
    "permission denied (",
    "permission to ",
    "authentication failed",
    "could not read username",
    "could not read password",
    "host key verification failed",
    "marked as read only",
    "returned error: 403",
];

/// Reasons for a rejection that are the server's trouble, not its decision.
const PASSING: [&str; 4] = ["lock", "failed to update ref", "unpacker error", "server error"];

/// A branch of a repository elsewhere.
#[derive(Debug, Clone)]
pub struct Remote {
    /// Where the repository is.
    pub address: Address,
    /// The branch's name.
    pub branch: String,
    /// The folder that a relative address starts from.
    pub base: PathBuf,
}

impl Remote {
    /// Proves that the branch can be read and that pushes are let in, changing nothing. A server's
    /// hooks and branch rules see only real pushes.
    pub fn probe(&self, cx: &Cx) -> Result<(), Stop> {
        let scratch = tempfile::tempdir()?;
        let commit = Repository::init_bare(&scratch).and_then(|repository| {
            let tree = repository.find_tree(repository.treebuilder(None)?.write()?)?;
            let author = Signature::now(NAME, EMAIL)?;
            repository.commit(None, &author, &author, "", &tree, &[])
        });
        let commit = commit.map_err(|error| unusable(scratch.path(), &error))?;
        self.head(scratch.path(), cx)?;
        let unused = format!("{commit}:refs/heads/henshubu-{commit}");
        let push = ["push", "--dry-run", "--no-verify", NAME, &unused];
        self.succeeded("push to", self.run(scratch.path(), &push, cx)?).map(drop)
    }

    /// The branch's head, or `None` if the repository is empty.
    pub(super) fn head(&self, git_dir: &Path, cx: &Cx) -> Result<Option<Oid>, Stop> {
        let listed = self.run(git_dir, &["ls-remote", "--heads", NAME], cx)?;
        let listed = self.succeeded("read", listed)?;
        let heads: Vec<_> =
            listed.lines().filter_map(|line| line.split_once("\trefs/heads/")).collect();
        match heads.iter().find(|(_, name)| *name == self.branch) {
            Some((id, _)) => id.parse().map(Some).map_err(|error| unusable(git_dir, &error)),
            None if heads.is_empty() => Ok(None),
            // A new branch beside the real one would take every push and never be deployed.
            None => {
                let names: Vec<_> = heads.iter().map(|(_, name)| *name).collect();
                let names = text::shorten(&names.join(", "), 200);
                Err(Stop::Handover(Problem::new(
                    format!("{} has no branch {}, only {names}", self.address, self.branch),
                    "Correct `branch` in the settings, or create that branch",
                )))
            }
        }
    }

    /// Copies the branch to the reference `into`.
    pub(super) fn fetch(&self, git_dir: &Path, into: &str, cx: &Cx) -> Result<(), Stop> {
        let refspec = format!("+refs/heads/{}:{into}", self.branch);
        let quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance"];
        let fetch = [&["fetch"], &quietly[..], &[NAME, &refspec]].concat();
        self.succeeded("fetch from", self.run(git_dir, &fetch, cx)?).map(drop)
    }

    /// Asks the remote to fast-forward the branch to `commit`.
    pub(super) fn push(&self, git_dir: &Path, commit: Oid, cx: &Cx) -> Result<(), Stop> {
        let refspec = format!("{commit}:refs/heads/{}", self.branch);
        let output = self.run(git_dir, &["push", "--porcelain", NAME, &refspec], cx)?;
        let report = String::from_utf8_lossy(&output.stdout);
        let rejection = report.lines().find_map(|line| line.split_once("[remote rejected] "));
        let Some((_, reason)) = rejection else {
            return self.succeeded("push to", output).map(drop);
        };
        let said = String::from_utf8_lossy(&output.stderr);
        let said = said.lines().filter_map(|line| line.strip_prefix("remote:"));
        let words = self.printable(said.chain([reason]));
        let what = format!("{} refused the push: {words}", self.address);
        let reason = reason.to_lowercase();
        Err(if PASSING.iter().any(|sign| reason.contains(sign)) && !reason.contains("declined") {
            Stop::outage(what)
        } else {
            Stop::invalid(what, "Nothing was published. Mend that, then write `state: retry`")
        })
    }

    fn run(&self, git_dir: &Path, arguments: &[&str], cx: &Cx) -> Result<Output, Stop> {
        let mut git = program::git(git_dir);
        git.current_dir(&self.base).env(ADDRESS, self.address.with_credentials());
        child::run(git.arg(format!("--config-env=remote.{NAME}.url={ADDRESS}")).args(arguments), cx)
    }

    fn succeeded(&self, verb: &str, output: Output) -> Result<String, Stop> {
        if output.status.success() {
            return Ok(String::from_utf8_lossy_owned(output.stdout));
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let words = self.printable(said.lines().filter(|line| !line.starts_with("hint:")));
        let what = format!("cannot {verb} {}: {words}", self.address);
        let said = said.to_lowercase();
        Err(if NOT_LET_IN.iter().any(|sign| said.contains(sign)) {
            let remedy = "Do not resend it. Set git up so that this user can push with no prompt";
            Stop::Login(Problem::new(what, remedy))
        } else {
            Stop::outage(what)
        })
    }

    fn printable<'a>(&self, lines: impl Iterator<Item = &'a str>) -> String {
        let words = text::one_line(&lines.collect::<Vec<_>>().join(" "));
        text::shorten(&secrets::redact(&self.address.scrub(&words)), 800)
    }
}
