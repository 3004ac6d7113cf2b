//! Making a package out of sight, so that it appears whole or not at all.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::history::{self, Event};
use super::manifest::ManifestFile;
use super::progress::{self, Progress};
use crate::desk::Desk;
use crate::files::Doing;
use crate::{durable, record};

/// The folder in `packages/` where packages are made. Whatever a crash leaves there is rubbish.
pub const FOLDER: &str = ".staging";

/// A folder that is to become a package. It is removed if it is dropped first.
#[derive(Debug)]
pub struct Staging {
    folder: PathBuf,
}

impl Staging {
    /// An empty folder on the filesystem of the desk's packages.
    pub fn new(desk: &Desk) -> io::Result<Self> {
        let folder = desk.packages().join(FOLDER).join(uuid::Uuid::new_v4().to_string());
        fs::create_dir_all(&folder).doing("create", &folder)?;
        Ok(Self { folder })
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Adds a file.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        durable::write(&self.folder.join(path), bytes)
    }

    /// Makes the folder, which must hold a manifest, the package `progress.id`.
    pub fn commit(self, desk: &Desk, mut progress: Progress, events: &[Event]) -> io::Result<()> {
        let files = ManifestFile::read(&self.folder)
            .and_then(|manifest| progress.files.again(&self.folder, &manifest));
        progress.files = files.map_err(io::Error::other)?;
        history::append(&self.folder, events)?;
        record::write(&self.folder.join(progress::FILE), &progress)?;
        durable::rename(&self.folder, &desk.package(&progress.id))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // After a commit there is nothing here; any other leftover goes at the next start.
        let _ = fs::remove_dir_all(&self.folder);
    }
}
