//! Where Chrome keeps its files, and how none of them is left behind.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::desk::secrets;
use crate::durable;
use crate::files::{Doing, optional};

const PREFIX: &str = "henshubu-chrome-";

/// Where Chrome keeps its cookies.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Profile {
    /// In a folder that goes when Chrome does.
    #[default]
    Throwaway,
    /// In this folder, which is made readable by its owner alone.
    Kept(PathBuf),
}

impl Profile {
    /// The one in which the owner logs in. It lies beside the secrets, never in the desk.
    pub fn owners() -> Self {
        Self::Kept(secrets::folder().join("browser"))
    }
}

/// One Chrome's temporary folder. It is locked while in use, so a folder that is not locked was
/// left by a desk that was killed.
#[derive(Debug)]
pub(super) struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    /// Makes a folder in `parent`, and removes those that were left there.
    pub fn new(parent: &Path) -> io::Result<Self> {
        for entry in fs::read_dir(parent).doing("list", parent)?.flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes()) {
                // One that is in use, or is another user's, stays.
                let _ = remove_if_abandoned(&entry.path());
            }
        }
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let lock = File::open(folder.path())?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The folder for `profile`, ready for Chrome.
    pub fn prepare(&self, profile: &Profile) -> io::Result<PathBuf> {
        let folder = match profile {
            Profile::Throwaway => self.path().join("profile"),
            Profile::Kept(folder) => std::path::absolute(folder)?,
        };
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).doing("create", &folder)?;
        fs::set_permissions(&folder, Permissions::from_mode(0o700)).doing("protect", &folder)?;
        if *profile != Profile::Throwaway {
            keep_logins(&folder)?;
        }
        Ok(folder)
    }
}

/// Has Chrome "continue where you left off", since it otherwise forgets any login whose cookie has
/// no date. The record of its tabs goes, or each start would open those of all earlier ones.
fn keep_logins(profile: &Path) -> io::Result<()> {
    let folder = profile.join("Default");
    if !folder.exists() {
        fs::create_dir(&folder).doing("create", &folder)?;
        durable::write(&folder.join("Preferences"), r#"{"session": {"restore_on_startup": 1}}"#)?;
    }
    for tabs in ["Sessions", "Sessions_Encrypted"].map(|name| folder.join(name)) {
        optional(fs::remove_dir_all(&tabs)).doing("remove", &tabs)?;
    }
    Ok(())
}

fn remove_if_abandoned(folder: &Path) -> io::Result<()> {
    // An empty one has only just been made, and is about to be locked.
    if fs::read_dir(folder)?.next().is_some() {
        let lock = File::open(folder)?;
        lock.try_lock()?;
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launch_removes_abandoned_folders_and_no_others() {
        let parent = tempfile::tempdir().unwrap();
        let live = Scratch::new(parent.path()).unwrap();
        live.prepare(&Profile::Throwaway).unwrap();
        let abandoned = parent.path().join(format!("{PREFIX}killed"));
        let foreign = parent.path().join("other/profile");
        fs::create_dir_all(abandoned.join("profile")).unwrap();
        fs::create_dir_all(&foreign).unwrap();

        drop(Scratch::new(parent.path()).unwrap());

        assert!(!abandoned.exists());
        assert!(live.path().exists() && foreign.exists());
        assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 2);
    }
}
