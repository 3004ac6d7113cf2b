//! A repository that is the only copy, and whose checked-out files are served as they are.
//!
//! Only the files that a commit changes are written, so the cost does not grow with their number.
//! A note in `.git` names the commit until they are all in place, for a restart to finish the job.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{io, thread};

use git2::{ErrorCode, Oid};

use super::{Advance, Branch, Changes, Found, blob_id, program};
use crate::cx::Cx;
use crate::files::{Doing, optional};
use crate::stop::Stop;
use crate::{child, durable, kill_point, text};

const UNFINISHED: &str = "henshubu-unfinished";
const STAGED: &str = "henshubu-staged";
/// Flushes that wait side by side share the disk's round trips.
const FLUSHERS: usize = 8;
/// So many paths fit on any command line.
const PATHS_A_CALL: usize = 1000;

/// Finishes what a killed process left undone.
pub(super) fn recover(branch: &Branch, folder: &Path, cx: &Cx) -> Result<(), Stop> {
    let repository = &branch.repository;
    program::clear_stale_locks(repository.path(), &checked_out(branch)?, cx)?;
    durable::remove_leftovers(repository.path(), 1);
    let note = repository.path().join(UNFINISHED);
    let Some(noted) = optional(fs::read_to_string(&note)).doing("read", &note)? else {
        return Ok(());
    };
    let Some(head) = branch.head()?.filter(|head| head.to_string() == noted) else {
        return Ok(durable::remove(&note)?);
    };
    let changes = branch.checked((|| {
        let commit = repository.find_commit(head)?;
        let before = commit.parents().next().map(|parent| parent.tree()).transpose()?;
        let diff = repository.diff_tree_to_tree(before.as_ref(), Some(&commit.tree()?), None)?;
        let changes = diff.deltas().map(|delta| delta.new_file()).filter_map(|file| {
            Some((file.path()?.to_str()?.to_owned(), file.exists().then(|| file.id())))
        });
        Ok(changes.collect())
    })())?;
    finish(branch, folder, &changes, cx)
}

/// Moves the branch from `parent` to `commit`, and the files with it.
pub(super) fn advance(
    branch: &Branch,
    folder: &Path,
    parent: Option<Oid>,
    commit: Oid,
    changes: &Changes,
    cx: &Cx,
) -> Result<Advance, Stop> {
    let (repository, name) = (&branch.repository, checked_out(branch)?);
    durable::write(&repository.path().join(UNFINISHED), commit.to_string())?;
    let moved = match parent {
        Some(parent) => repository.reference_matching(&name, commit, true, parent, "commit"),
        None => repository.reference(&name, commit, false, "commit"),
    };
    match moved {
        Err(error) if matches!(error.code(), ErrorCode::Modified | ErrorCode::Exists) => {
            return Ok(Advance::Overtaken);
        }
        other => branch.checked(other)?,
    };
    flush(repository.path(), [name])?;
    finish(branch, folder, changes, cx)?;
    program::tidy(repository.path(), commit, cx);
    Ok(Advance::Done)
}

/// Makes new objects durable, which libgit2 does not. One that was packed already has no file.
pub(super) fn flush_objects(branch: &Branch, objects: &[Oid]) -> io::Result<()> {
    let loose = objects.iter().map(Oid::to_string).map(|id| format!("{}/{}", &id[..2], &id[2..]));
    flush(&branch.repository.path().join("objects"), loose)
}

/// What stands at `path` in the checked-out files.
pub(super) fn find(folder: &Path, path: &str) -> io::Result<Found> {
    let mut found = (folder.to_owned(), Found::Folder);
    for name in path.split('/') {
        let (above, Found::Folder) = found else { return Ok(Found::Obstacle) };
        let here = above.join(name);
        let kind = match optional(here.symlink_metadata()).doing("read", &here)? {
            None => return Ok(Found::Nothing),
            Some(file) if file.is_dir() => Found::Folder,
            Some(file) if file.is_file() => {
                Found::File(blob_id(&fs::read(&here).doing("read", &here)?))
            }
            Some(_) => Found::Obstacle,
        };
        found = (here, kind);
    }
    Ok(found.1)
}

/// Removes the file `path` below `root` as git would: with the folders that it leaves empty.
pub fn remove_file(root: &Path, path: &str) -> io::Result<()> {
    let file = root.join(path);
    optional(fs::remove_file(&file)).doing("remove", &file)?;
    // The first folder that is not empty refuses, which ends the climb.
    let _ = file.ancestors().skip(1).take_while(|it| *it != root).try_for_each(fs::remove_dir);
    Ok(())
}

fn checked_out(branch: &Branch) -> Result<String, Stop> {
    let head = branch.checked(branch.repository.find_reference("HEAD"))?;
    Ok(branch.checked(head.symbolic_target())?.unwrap_or("HEAD").to_owned())
}

fn finish(branch: &Branch, folder: &Path, changes: &Changes, cx: &Cx) -> Result<(), Stop> {
    let git_dir = branch.repository.path();
    // A post's page goes last, so that whoever finds it also finds its pictures.
    let mut ordered: Vec<_> = changes.iter().collect();
    ordered.sort_by_key(|(path, _)| path.ends_with(".html"));
    for (path, id) in ordered {
        let file = folder.join(path);
        match id {
            Some(id) => {
                let blob = branch.checked(branch.repository.find_blob(*id))?;
                replace(&file, blob.content(), &git_dir.join(STAGED)).doing("write", &file)?;
            }
            None => remove_file(folder, path)?,
        }
    }
    // The one waits for the disk, while the other rewrites an index as long as the site.
    thread::scope(|scope| {
        let flushing = scope.spawn(|| flush(folder, changes.keys()));
        update_index(git_dir, folder, changes, cx)?;
        Ok::<_, Stop>(flushing.join().expect("flushing does not panic")?)
    })?;
    Ok(durable::remove(&git_dir.join(UNFINISHED))?)
}

fn update_index(git_dir: &Path, folder: &Path, changes: &Changes, cx: &Cx) -> Result<(), Stop> {
    for paths in changes.keys().collect::<Vec<_>>().chunks(PATHS_A_CALL) {
        let mut git = program::git(git_dir);
        git.current_dir(folder).args(["--work-tree=.", "update-index", "--add", "--remove", "--"]);
        let output = child::run(git.args(paths), cx)?;
        if !output.status.success() {
            let said = text::one_line(&String::from_utf8_lossy(&output.stderr));
            return Err(Stop::Later(format!("git cannot index {}: {said}", folder.display())));
        }
    }
    Ok(())
}

fn replace(file: &Path, bytes: &[u8], staged: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(staged, bytes)?;
    fs::rename(staged, file)
}

/// Flushes those of `files` that exist, and the folders between them and `root`.
fn flush(root: &Path, files: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<()> {
    let mut paths = BTreeSet::new();
    for file in files {
        paths.extend(file.as_ref().ancestors().map(|path| root.join(path)));
    }
    let paths = Vec::from_iter(paths);
    let flush_one = |path: &PathBuf| {
        optional(File::open(path).and_then(|file| file.sync_all())).doing("flush", path).map(drop)
    };
    thread::scope(|scope| {
        let flushers: Vec<_> = paths
            .chunks(paths.len().div_ceil(FLUSHERS).max(1))
            .map(|share| scope.spawn(|| share.iter().try_for_each(flush_one)))
            .collect();
        flushers.into_iter().try_for_each(|it| it.join().expect("flushing does not panic"))
    })?;
    kill_point::pass(root.display());
    Ok(())
}

/// Makes `folder` a repository. It is made aside, since a crash halfway would leave locks in it.
pub(super) fn create(folder: &Path) -> Result<(), Stop> {
    let aside = folder.join(format!("{}repository", durable::TEMP_PREFIX));
    optional(fs::remove_dir_all(&aside)).doing("remove", &aside)?;
    let mut options = git2::RepositoryInitOptions::new();
    let made = options
        .external_template(false)
        .initial_head("main")
        .and_then(|options| git2::Repository::init_opts(&aside, options));
    durable::rename(
        made.map_err(|error| super::unusable(folder, &error))?.path(),
        &folder.join(".git"),
    )?;
    Ok(fs::remove_dir(&aside).doing("remove", &aside)?)
}
