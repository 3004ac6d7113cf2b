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

/// A desk's folder, and the settings that were in force when it was opened. Clones are cheap and
/// share one index.
#[derive(Debug, Clone)]
pub struct Desk {
    root: PathBuf,
    settings: Arc<Settings>,
    index: Arc<OnceLock<Index>>,
}

impl Desk {
    /// Opens the desk in `root`, writing nothing.
    pub fn open(root: &Path) -> Result<Self, Problem> {
        let root = root.canonicalize().map_err(|error| {
            Problem::new(
                format!("cannot open the desk ({error})"),
                "Make one with `henshubu init`, or correct --desk",
            )
            .in_file(root)
        })?;
        Ok(Self::with_settings(root.clone(), Settings::load(&root)?))
    }

    /// The desk in `root` under the given settings, whatever its file says.
    pub fn with_settings(root: PathBuf, settings: Settings) -> Self {
        Self { root, settings: settings.into(), index: Arc::default() }
    }

    /// The same desk with its settings read again.
    pub fn reopened(&self) -> Result<Self, Problem> {
        Ok(Self { settings: Settings::load(&self.root)?.into(), ..self.clone() })
    }

    /// The same desk, whose index will be read from disk again.
    #[must_use]
    pub fn with_index_unread(&self) -> Self {
        Self { index: Arc::default(), ..self.clone() }
    }

    /// Makes whichever of the desk's folders are missing.
    pub fn create_folders(&self) -> io::Result<()> {
        // An inbox that links to a share which is not mounted is for intake to report.
        let _ = fs::create_dir_all(self.inbox());
        [self.packages(), self.locks(), self.state(), self.cache()]
            .iter()
            .try_for_each(|folder| fs::create_dir_all(folder).doing("create", folder))
    }

    /// The desk's folder, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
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
