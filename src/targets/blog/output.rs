//! A plain folder that a site is built into, again and again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::files::{Doing, optional};
use crate::record;
use crate::services::git;
use crate::stop::Stop;

/// Marks a folder as a build's, and names what the last one wrote.
const INVENTORY: &str = ".henshubu-build.json";

#[derive(Default, Serialize, Deserialize)]
struct Inventory {
    files: BTreeSet<String>,
}

/// The folder. Threads may write to it side by side.
pub struct Output {
    folder: PathBuf,
    before: Inventory,
    written: Mutex<Inventory>,
}

impl Output {
    /// Opens a folder that is new, empty or an earlier build's.
    pub fn open(folder: &Path) -> Result<Self, Stop> {
        let before = record::read(&folder.join(INVENTORY))?;
        if before.is_none() {
            let entries = optional(fs::read_dir(folder)).doing("read", folder)?;
            if entries.is_some_and(|mut entries| entries.next().is_some()) {
                return Err(Stop::invalid(
                    format!("{} holds files that no build wrote", folder.display()),
                    "Give --out a new or empty folder",
                ));
            }
            record::write(&folder.join(INVENTORY), &Inventory::default())?;
        }
        let (before, written) = (before.unwrap_or_default(), Mutex::default());
        Ok(Self { folder: folder.to_owned(), before, written })
    }

    /// Writes a file. It is not flushed, since a build can always be run again.
    pub fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let file = self.folder.join(path);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all);
        written.and_then(|()| fs::write(&file, bytes)).doing("write", &file)?;
        self.written.lock().files.insert(path.to_owned());
        Ok(())
    }

    /// Removes what the last build wrote and this one did not, and counts this one's files.
    pub fn close(self) -> io::Result<usize> {
        let written = self.written.into_inner();
        for path in self.before.files.difference(&written.files) {
            git::remove_file(&self.folder, path)?;
        }
        record::write(&self.folder.join(INVENTORY), &written)?;
        Ok(written.files.len())
    }
}
