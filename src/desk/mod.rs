//! The desk on disk: its folders, settings, locks, index and audit log.

pub mod audit;
pub mod index;
pub mod lock;
pub mod secrets;
pub mod settings;
pub mod templates;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use self::index::Index;
use self::settings::Settings;
use self::templates::Templates;
use crate::files::Doing;
use crate::problem::Problem;
use crate::record;

/// A desk's folder, and the settings that were in force when it was opened. Clones are cheap and
/// share one index.
#[derive(Debug, Clone)]
pub struct Desk {
    root: PathBuf,
    settings: Arc<Settings>,
    settings_fault: Option<Problem>,
    index: Arc<OnceLock<Index>>,
}

#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
struct LastSound {
    text: String,
}

impl Desk {
    /// Opens the desk in `root`, writing nothing. If its settings are broken, the last that it ran
    /// under stay in force, so that it can still be stopped and can tell its owner.
    pub fn open(root: &Path) -> Result<Self, Problem> {
        let root = root.canonicalize().map_err(|error| {
            Problem::new(
                format!("cannot open the desk ({error})"),
                "Make one with `henshubu init`, or correct --desk",
            )
            .in_file(root)
        })?;
        let blank = Self::with_settings(root, Settings::default());
        blank.reopened().or_else(|fault| {
            let kept = record::read::<LastSound>(&blank.last_sound()).ok().flatten();
            let settings = kept
                .and_then(|kept| Settings::parse(&kept.text).ok())
                .ok_or_else(|| fault.clone())?;
            Ok(Self { settings: settings.into(), settings_fault: Some(fault), ..blank })
        })
    }

    /// The desk in `root` under the given settings, whatever its file says.
    pub fn with_settings(root: PathBuf, settings: Settings) -> Self {
        Self { root, settings: settings.into(), settings_fault: None, index: Arc::default() }
    }

    /// The same desk with its settings read again.
    pub fn reopened(&self) -> Result<Self, Problem> {
        Ok(Self {
            settings: Settings::load(&self.root)?.into(),
            settings_fault: None,
            ..self.clone()
        })
    }

    /// The same desk, whose index will be read from disk again.
    #[must_use]
    pub fn with_index_unread(&self) -> Self {
        Self { index: Arc::default(), ..self.clone() }
    }

    /// Makes whichever of the desk's own folders are missing, and the inbox of a new desk.
    /// One that has vanished since is for intake to report.
    pub fn create_folders(&self) -> io::Result<()> {
        if self.is_new() {
            self.create_inbox()?;
        }
        [self.packages(), self.locks(), self.state(), self.cache()]
            .iter()
            .try_for_each(|folder| fs::create_dir_all(folder).doing("create", folder))
    }

    /// Whether it has never run.
    pub fn is_new(&self) -> bool {
        !self.state().exists()
    }

    /// Makes the inbox, unless it is there or links to a share that is not mounted.
    pub fn create_inbox(&self) -> io::Result<()> {
        let inbox = self.inbox();
        if inbox.is_symlink() { Ok(()) } else { fs::create_dir_all(&inbox).doing("create", &inbox) }
    }

    /// The desk's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What is wrong with the settings file, if older settings stand in for it.
    pub fn settings_fault(&self) -> Option<&Problem> {
        self.settings_fault.as_ref()
    }

    /// Keeps the settings in force for a time when their file is broken.
    pub fn keep_settings(&self) -> io::Result<()> {
        let now = LastSound { text: self.settings.source.clone() };
        let kept = record::read(&self.last_sound()).ok().flatten();
        if kept.as_ref() == Some(&now) { Ok(()) } else { record::write(&self.last_sound(), &now) }
    }

    fn last_sound(&self) -> PathBuf {
        self.state().join("settings.json")
    }

    /// The templates, with this desk's overrides.
    pub fn templates(&self) -> Templates {
        Templates::overridden_by(self.root.join("templates"))
    }

    /// The summary of every package, read on first use. Only a running engine keeps it current.
    pub fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::load(self.cache().join("index.jsonl")))
    }

    /// Where drops arrive.
    pub fn inbox(&self) -> PathBuf {
        self.root.join("inbox")
    }

    /// Where packages live; also the audit repository.
    pub fn packages(&self) -> PathBuf {
        self.root.join("packages")
    }

    /// The folder of the package `id`.
    pub fn package(&self, id: &str) -> PathBuf {
        self.packages().join(id)
    }

    /// The blog of a desk that has none configured.
    pub fn local_site(&self) -> PathBuf {
        self.root.join("site")
    }

    /// Where the lock files are.
    pub fn locks(&self) -> PathBuf {
        self.root.join(".henshubu/locks")
    }

    /// Durable records that belong to no package.
    pub fn state(&self) -> PathBuf {
        self.root.join(".henshubu/state")
    }

    /// What can be deleted at any time.
    pub fn cache(&self) -> PathBuf {
        self.root.join(".henshubu/cache")
    }
}
