//! Writes that survive a crash: a file is the old one or the new one, never half of each.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::NamedTempFile;

use crate::files::Doing;
use crate::kill_point;

/// How the names of unfinished writes begin. A crash can leave one behind.
pub const TEMP_PREFIX: &str = ".henshubu-tmp-";

/// Replaces or creates a file, and any folders above it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_with_mode(path, bytes.as_ref(), 0o666)
}

/// Like [`write()`], for a file that only its owner may read.
pub fn write_private(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    write_with_mode(path, bytes.as_ref(), 0o600)
}

fn write_with_mode(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let staged = stage(path, bytes, mode).doing("write", path)?;
    staged.persist(path).map_err(|failed| failed.error).doing("write", path)?;
    commit(path)
}

/// Creates a file, unless one has appeared there meanwhile.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match stage(path, bytes, 0o666).doing("write", path)?.persist_noclobber(path) {
        Err(failed) if failed.error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(failed) => Err(failed.error).doing("write", path),
        Ok(_) => commit(path),
    }
}

/// Replaces a file that people also edit, if it still holds `expected`, and says whether it did.
///
/// The two files change places in one step, so a save that lands at the last moment is found in
/// the file that came out, and is put back.
pub fn replace_if_unchanged(path: &Path, expected: &[u8], bytes: &[u8]) -> io::Result<bool> {
    let staged = stage(path, bytes, 0o666).doing("write", path)?;
    let holds = |file: &Path, bytes: &[u8]| fs::read(file).is_ok_and(|found| found == bytes);
    let exchange = || renameat_with(CWD, staged.path(), CWD, path, RenameFlags::EXCHANGE);
    if !holds(path, expected) {
        return Ok(false);
    }
    let permissions = fs::metadata(path).doing("read", path)?.permissions();
    fs::set_permissions(&staged, permissions).doing("write", path)?;
    match exchange() {
        Ok(()) if holds(staged.path(), expected) => drop(staged),
        Ok(()) => {
            // If yet another save has replaced ours, that one is the newest and stays.
            if holds(path, bytes) {
                exchange().map_err(io::Error::from).doing("restore", path)?;
            }
            return Ok(false);
        }
        Err(rustix::io::Errno::NOENT) => return Ok(false),
        // Network filesystems cannot exchange; the comparison above is all that they allow.
        Err(_) => drop(staged.persist(path).map_err(|failed| failed.error).doing("write", path)?),
    }
    commit(path).map(|()| true)
}

/// Adds to the end of a file, creating it if need be.
pub fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new().create(true).append(true).open(path).doing("open", path)?;
    file.write_all(bytes).and_then(|()| file.sync_data()).doing("write", path)?;
    kill_point::pass(path.display());
    Ok(())
}

/// Moves a file or folder within one filesystem.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    create_folder(folder_of(to)).and_then(|()| fs::rename(from, to)).doing("move", from)?;
    commit(to)
}

/// Removes a file if it is there.
pub fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed.doing("remove", path).and_then(|()| commit(path)),
    }
}

/// Clears away the unfinished writes that a crash left in `folder`, down to `depth`. Only for a
/// folder that nobody is writing to. An unfinished folder may be another process's, and goes once it
/// is a day old.
pub fn remove_leftovers(folder: &Path, depth: usize) {
    let is_old = |entry: &walkdir::DirEntry| {
        let modified = entry.metadata().ok().and_then(|folder| folder.modified().ok());
        modified.is_some_and(|at| at.elapsed().is_ok_and(|age| age.as_secs() > 24 * 3600))
    };
    for entry in walkdir::WalkDir::new(folder).max_depth(depth).into_iter().flatten() {
        // One that cannot be removed does no harm.
        let _ = match entry.file_name().as_encoded_bytes().starts_with(TEMP_PREFIX.as_bytes()) {
            true if entry.file_type().is_file() => fs::remove_file(entry.path()),
            true if is_old(&entry) => fs::remove_dir_all(entry.path()),
            _ => Ok(()),
        };
    }
}

fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    create_folder(folder)?;
    let mut staged = tempfile::Builder::new()
        .prefix(TEMP_PREFIX)
        .permissions(fs::Permissions::from_mode(mode))
        .tempfile_in(folder)?;
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// A new folder is only as durable as its entry in the folder above.
fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    create_folder(folder_of(folder))?;
    fs::create_dir_all(folder)?;
    File::open(folder_of(folder))?.sync_all()
}

fn commit(path: &Path) -> io::Result<()> {
    File::open(folder_of(path)).and_then(|folder| folder.sync_all()).doing("flush", path)?;
    kill_point::pass(path.display());
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_made_since_the_read_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("manifest.yaml");
        write(&path, "theirs").unwrap();

        assert!(!replace_if_unchanged(&path, b"as read", b"ours").unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
        assert!(replace_if_unchanged(&path, b"theirs", b"ours").unwrap());
        assert_eq!(fs::read_to_string(&path).unwrap(), "ours");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
