//! A package: one folder in `packages/`, holding everything about one article or reply.

pub mod edits;
pub mod history;
pub mod identity;
pub mod listing;
pub mod manifest;
pub mod names;
pub mod progress;
pub mod receipt;
pub mod revision;
pub mod staging;
pub mod state;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::{DeserializeOwned, IgnoredAny};

use self::history::Event;
use self::manifest::ManifestFile;
use self::progress::Progress;
use self::receipt::{Receipt, ReceiptFile};
use self::state::State;
use crate::clock::Clock;
use crate::desk::lock::Held;
use crate::desk::{Desk, audit, secrets};
use crate::files::{Doing, Stamp, optional};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::target::Target;
use crate::{durable, record};

/// An open package. Its lock is held until this is dropped.
#[derive(Debug)]
pub struct Package {
    /// The desk's record of it. Changes are stored by [`Self::save`].
    pub progress: Progress,
    saved: Progress,
    folder: PathBuf,
    events: RefCell<Vec<Event>>,
    clock: Clock,
    _lock: Held,
}

impl Package {
    /// Opens the package `id`, or returns `None` if someone else has it open.
    pub fn open(desk: &Desk, id: &str, clock: &Clock) -> Result<Option<Self>, Problem> {
        let folder = desk.package(id);
        let lock = Held::try_take(&folder.join(names::LOCK))
            .map_err(|error| Problem::new(error.to_string(), "Make the folder writable"))?;
        let Some(_lock) = lock else { return Ok(None) };
        restore_if_missing(&folder, progress::FILE)?;
        let progress = read_progress(&folder)?;
        Ok(Some(Self {
            saved: progress.clone(),
            progress,
            folder,
            events: RefCell::default(),
            clock: clock.clone(),
            _lock,
        }))
    }

    /// Its id, which is its folder's name.
    pub fn id(&self) -> &str {
        &self.progress.id
    }

    /// Its folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Notes in the history something that the desk did or found.
    pub fn log(&self, what: impl AsRef<str>) {
        self.log_as(history::DESK, None, what.as_ref());
    }

    /// Notes in the history something that `by` did, and the state that it led to.
    pub fn log_as(&self, by: &str, state: Option<State>, what: &str) {
        let event = Event {
            state,
            ..Event::new(self.clock.now(), secrets::redact(by), secrets::redact(what))
        };
        self.events.borrow_mut().push(event);
    }

    /// Moves to `state`. The history credits the last event with that, if it is not stored yet.
    pub fn enter(&mut self, state: State) {
        (self.progress.state, self.progress.updated) = (state, self.clock.now());
        match self.events.get_mut().last_mut() {
            Some(last) if last.state.is_none_or(|credited| credited == state) => {
                last.state = Some(state)
            }
            _ => self.log_as(history::DESK, Some(state), ""),
        }
    }

    /// Whether [`Self::save`] has nothing to do.
    pub fn is_saved(&self) -> bool {
        self.events.borrow().is_empty() && self.progress == self.saved
    }

    /// Stores the history and the progress, where they have changed.
    pub fn save(&mut self) -> io::Result<()> {
        let events = self.events.get_mut();
        if !events.is_empty() {
            history::append(&self.folder, events)?;
            events.drain(..).for_each(|event| tracing::info!("{}: {event}", self.progress.id));
        }
        if self.progress != self.saved {
            record::write(&self.folder.join(progress::FILE), &self.progress)?;
            self.saved = self.progress.clone();
        }
        Ok(())
    }

    /// Reads the manifest again, and stops if a person has written a command there or it cannot be
    /// read. This comes before every outside effect.
    pub fn may_act(&self) -> Result<(), Stop> {
        let manifest = ManifestFile::read(&self.folder).map_err(|_| Stop::Cancelled)?;
        manifest.command(self.id(), self.progress.state).map_or(Ok(()), |_| Err(Stop::Cancelled))
    }

    /// The receipt `name`, or a blank one for `destination` if there has never been one. A missing
    /// receipt comes back from the audit log, and a damaged one stops the step.
    pub fn receipt<Memo: DeserializeOwned + Default>(
        &self,
        name: &str,
        destination: &str,
    ) -> Result<ReceiptFile<Memo>, Stop> {
        let relative = receipt::path(name);
        restore_if_missing(&self.folder, &relative).map_err(Stop::Handover)?;
        let receipt = read_record(&self.folder, &relative).map_err(Stop::Handover)?;
        let blank = || Receipt { destination: destination.to_owned(), ..Receipt::default() };
        Ok(ReceiptFile {
            path: self.folder.join(&relative),
            receipt: receipt.unwrap_or_else(blank),
        })
    }

    /// Writes one of the author's files for the desk. It is announced first, so that it counts as no
    /// person's edit wherever a crash falls.
    pub fn write_own(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.progress.files.announce(name, Digest::of(bytes));
        self.save()?;
        durable::write(&self.folder.join(name), bytes)
    }

    /// Takes the author's files as they are now for the desk's own doing, so that they do not count
    /// as a person's edit. To be called after the desk has written one.
    pub fn acknowledge_files(&mut self) -> Result<(), Problem> {
        self.progress.files =
            self.progress.files.again(&self.folder, &ManifestFile::read(&self.folder)?)?;
        Ok(())
    }
}

/// The progress of the package in `folder`, without taking its lock.
pub fn read_progress(folder: &Path) -> Result<Progress, Problem> {
    let stray = |what: String| {
        Problem::new(what, "Move the folder out of packages/; articles come in through inbox/")
            .in_file(progress::FILE)
    };
    match read_record::<Progress>(folder, progress::FILE)? {
        Some(progress) if folder.ends_with(&progress.id) => Ok(progress),
        Some(progress) => Err(stray(format!(
            "this folder is a copy of the package {}, or that package renamed",
            progress.id
        ))),
        None => Err(stray("it is missing, and the audit log has no copy".into())),
    }
}

/// Whether anything of the package may have reached a target. In doubt, it has.
pub fn may_be_public(package: &Package) -> bool {
    let has_acted = |target: Target| {
        package
            .receipt::<IgnoredAny>(target.name(), "")
            .map_or(true, |receipt| receipt.may_have_acted())
    };
    !package.progress.urls.is_empty() || Target::ALL.into_iter().any(has_acted)
}

/// The remote things that the receipts in `folder` claim, as `<receipt>:<remote id>`.
pub fn claims(folder: &Path) -> Vec<String> {
    let claim = |target: Target| {
        let receipt: Receipt<IgnoredAny> =
            record::read(&folder.join(receipt::path(target.name()))).ok()??;
        Some(format!("{target}:{}", receipt.remote_id?))
    };
    Target::ALL.into_iter().filter_map(claim).collect()
}

/// Changes whenever the manifest or the text is saved, or a file comes or goes at the top of `folder`.
pub fn stamp(folder: &Path) -> Stamp {
    let manifest =
        manifest::NAMES.iter().find_map(|name| folder.join(name).symlink_metadata().ok());
    let manifest = manifest.map_or_default(|file| Stamp::of(&file));
    Stamp::at(folder).and(manifest).and(Stamp::at(&folder.join(names::ARTICLE)))
}

/// The ids of the packages of a desk, in no order.
pub fn ids(desk: &Desk) -> io::Result<Vec<String>> {
    let (packages, mut ids) = (desk.packages(), Vec::new());
    for entry in optional(fs::read_dir(&packages)).doing("read", &packages)?.into_iter().flatten() {
        let entry = entry?;
        if let Ok(id) = entry.file_name().into_string()
            && entry.file_type()?.is_dir()
            && names::is_id(&id)
        {
            ids.push(id);
        }
    }
    Ok(ids)
}

fn read_record<T: DeserializeOwned>(folder: &Path, relative: &str) -> Result<Option<T>, Problem> {
    let read = optional(fs::read(folder.join(relative)).and_then(|bytes| record::decode(&bytes)));
    read.map_err(|error| {
        let remedy = match error.kind() {
            io::ErrorKind::InvalidData => {
                "Delete it: the desk then takes the last sound copy from the audit log"
            }
            _ => "The desk goes on by itself once it can read the file",
        };
        Problem::new(error.to_string(), remedy).in_file(relative)
    })
}

fn restore_if_missing(folder: &Path, relative: &str) -> Result<(), Problem> {
    let path = folder.join(relative);
    if path.exists() {
        return Ok(());
    }
    match audit::last_copy(folder, relative) {
        Some(bytes) => durable::write(&path, bytes)
            .map_err(|error| Problem::new(error.to_string(), "Make the folder writable")),
        None => Ok(()),
    }
}
