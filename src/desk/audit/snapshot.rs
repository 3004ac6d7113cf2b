//! A package's folder as a git tree, without its credentials and never without its records.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Oid, Repository, Tree};
use serde::de::IgnoredAny;
use walkdir::{DirEntry, WalkDir};

use super::Error;
use crate::desk::secrets;
use crate::files::{Stamp, optional, read_beneath};
use crate::hash::Digest;
use crate::package::{history, names, progress, receipt};
use crate::{credentials, durable, limits, record};

/// What git is told to ignore. [`is_excluded`] says the same.
pub const EXCLUDED: &str = "/*\n!/*/\n.*\n*~\n!/*/.gitignore\n/*/checks/*.jpg\n";

/// Lists, by hash, the files that are kept out of the log. Being a `.gitignore`, it also keeps them
/// out of `git status` and of a person's `git add`.
pub const WITHHELD: &str = ".gitignore";

/// What became of a file.
#[derive(Debug, Clone, Copy)]
enum Stored {
    Blob(Oid, FileMode),
    Withheld(Digest),
    /// A record that cannot be read. The log keeps its last sound copy.
    Damaged,
}

/// Takes snapshots, remembering files that have not changed since the last one.
#[derive(Debug, Default)]
pub struct Snapshots {
    known: HashMap<PathBuf, (Stamp, Stored)>,
}

impl Snapshots {
    /// Forgets every file, which bounds memory and outlives no repacking.
    pub fn forget(&mut self) {
        self.known = HashMap::new();
    }

    /// The tree of `folder`, or `None` if it is gone. `before` is its last committed tree.
    pub fn take<'r>(
        &mut self,
        repository: &'r Repository,
        folder: &Path,
        before: Option<&Tree<'_>>,
    ) -> Result<Option<Tree<'r>>, Error> {
        if !folder.is_dir() {
            return Ok(None);
        }
        if self.known.len() > 10_000 {
            self.forget();
        }
        let committed = before.map(super::blobs).transpose()?.unwrap_or_default();
        for (path, blob) in
            committed.iter().filter(|(path, _)| is_vital(path) && !folder.join(path).exists())
        {
            durable::create(&folder.join(path), repository.find_blob(*blob)?.content())?;
        }
        let mut files = BTreeMap::new();
        let mut withheld = String::new();
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_excluded(entry));
        for entry in
            entries.flatten().filter(|entry| entry.file_type().is_file() || entry.path_is_symlink())
        {
            let path = entry
                .path()
                .strip_prefix(folder)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .into_owned();
            match self.store(repository, folder, &path)? {
                Some(Stored::Blob(blob, mode)) => drop(files.insert(path, (blob, mode))),
                Some(Stored::Withheld(hash)) => {
                    withheld += &format!("# sha256 {hash}\n/{}\n", escape(&path))
                }
                Some(Stored::Damaged) => {
                    files.extend(committed.get(&path).map(|blob| (path, (*blob, FileMode::Blob))))
                }
                None => {}
            }
        }
        files.extend(
            list_withheld(repository, folder, &withheld)?
                .map(|blob| (WITHHELD.to_owned(), (blob, FileMode::Blob))),
        );
        let mut builder = TreeUpdateBuilder::new();
        for (path, (blob, mode)) in &files {
            builder.upsert(path.as_str(), *blob, *mode)?;
        }
        let empty = repository.find_tree(repository.treebuilder(None)?.write()?)?;
        let tree = repository.find_tree(builder.create_updated(repository, &empty)?)?;
        Ok((!tree.is_empty()).then_some(tree))
    }

    /// `None` if the file has gone since it was listed.
    fn store(
        &mut self,
        repository: &Repository,
        folder: &Path,
        path: &str,
    ) -> Result<Option<Stored>, Error> {
        let file = folder.join(path);
        let Some(metadata) = optional(file.symlink_metadata())? else { return Ok(None) };
        let stamp = Stamp::of(&metadata);
        if let Some((_, stored)) = self.known.get(&file).filter(|(known, _)| *known == stamp) {
            return Ok(Some(*stored));
        }
        let stored = if metadata.is_symlink() {
            Stored::Blob(
                repository.blob(&fs::read_link(&file)?.into_os_string().into_vec())?,
                FileMode::Link,
            )
        } else if metadata.len() > limits::FILE_BYTES {
            Stored::Withheld(Digest::of_reader(fs::File::open(&file)?)?)
        } else {
            let Some(bytes) = optional(read_beneath(folder, path, limits::FILE_BYTES))? else {
                return Ok(None);
            };
            if is_vital(path)
                && path != history::FILE
                && record::decode::<IgnoredAny>(&bytes).is_err()
            {
                Stored::Damaged
            } else if holds_credential(path, &bytes) {
                Stored::Withheld(Digest::of(&bytes))
            } else {
                Stored::Blob(repository.blob(&bytes)?, FileMode::Blob)
            }
        };
        self.known.insert(file, (stamp, stored));
        Ok(Some(stored))
    }
}

fn is_excluded(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let in_checks = entry.depth() == 2
        && entry.path().parent().is_some_and(|folder| folder.ends_with(names::CHECKS));
    name.starts_with('.') || name.ends_with('~') || (in_checks && name.ends_with(".jpg"))
}

/// Whether losing the file could lead to a second post or a gap in the story.
fn is_vital(path: &str) -> bool {
    path == progress::FILE
        || path == history::FILE
        || Path::new(path).parent() == Some(Path::new(receipt::FOLDER))
}

fn holds_credential(path: &str, bytes: &[u8]) -> bool {
    if names::is_record(path) && image::guess_format(bytes).is_ok() {
        return false;
    }
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    !credentials::find(&text).is_empty() || secrets::find_in(&text).is_some()
}

fn list_withheld(
    repository: &Repository,
    folder: &Path,
    lines: &str,
) -> Result<Option<Oid>, Error> {
    let path = folder.join(WITHHELD);
    if lines.is_empty() {
        durable::remove(&path)?;
        return Ok(None);
    }
    let text =
        format!("# Kept out of the audit log, for holding a credential or for its size.\n{lines}");
    if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
        durable::write(&path, &text)?;
    }
    Ok(Some(repository.blob(text.as_bytes())?))
}

fn escape(path: &str) -> String {
    let escaped = |c: char| match c {
        '\\' | '*' | '?' | '[' | ' ' => format!("\\{c}"),
        c if c.is_control() => "?".into(),
        c => c.into(),
    };
    path.chars().map(escaped).collect()
}
