//! The `git` program, run so that it asks no questions, and the upkeep that is left to it.

use std::path::Path;
use std::process::Command;

use git2::Oid;

use crate::child;
use crate::cx::Cx;
use crate::stop::Stop;

/// Variables that would point git at another repository, as when the desk runs from a hook.
const REDIRECTIONS: [&str; 7] = [
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_DIR",
];

/// `git` for the repository in `git_dir` and no other, speaking English and never prompting.
pub(super) fn git(git_dir: &Path) -> Command {
    let mut command = Command::new("git");
    for name in REDIRECTIONS {
        command.env_remove(name);
    }
    command.envs([
        ("LC_ALL", "C"),
        ("GIT_TERMINAL_PROMPT", "0"),
        ("GCM_INTERACTIVE", "never"),
        // Unlike `BatchMode`, this leaves the owner's own ssh command alone.
        ("SSH_ASKPASS", "false"),
        ("SSH_ASKPASS_REQUIRE", "force"),
    ]);
    command.arg("--git-dir").arg(git_dir);
    command
}

/// Packs the repository once it has many loose objects, which libgit2 never does. They take
/// hundreds of commits to gather, so git is asked after one `commit` in sixteen.
pub(super) fn tidy(git_dir: &Path, commit: Oid, cx: &Cx) {
    if !commit.to_string().starts_with('0') {
        return;
    }
    let mut gc = git(git_dir);
    gc.args(["-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"]);
    match child::run(&mut gc, &cx.within(cx.remaining() / 2)) {
        Ok(output) if output.status.success() => {}
        Ok(output) => tracing::warn!("git gc: {}", String::from_utf8_lossy(&output.stderr)),
        Err(stop) => tracing::warn!("git gc: {stop}"),
    }
}

/// Whether every object is there and whole.
pub(super) fn is_sound(git_dir: &Path, cx: &Cx) -> Result<bool, Stop> {
    let output = child::run(git(git_dir).args(["fsck", "--no-dangling", "--no-progress"]), cx)?;
    Ok(output.status.success())
}

/// Removes the locks that a killed process has left on what the desk writes.
pub(super) fn clear_stale_locks(git_dir: &Path, reference: &str, cx: &Cx) -> Result<(), Stop> {
    for name in [reference, "HEAD", "index", "packed-refs"] {
        child::clear_git_lock(&git_dir.join(format!("{name}.lock")), cx)?;
    }
    Ok(())
}
