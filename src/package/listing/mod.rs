//! The files in a drop or a package.

mod reference;

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use indicatif::BinaryBytes;
use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use self::reference::Folded;
pub use self::reference::{Unresolved, spellings};
use super::names::{self, Role};
use crate::files::{Doing, Stamp, open_beneath, optional, read_beneath};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::{durable, limits};

/// The author's files in a folder, and what else was found there.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    folder: PathBuf,
    /// From each file's path in composed form (NFC) to its path as the disk spells it.
    files: BTreeMap<String, String>,
    /// Made when a reference first matches no path exactly.
    folded: OnceLock<Folded>,
    /// Changes whenever anything but litter does.
    pub stamp: Stamp,
    /// Changes whenever one of the author's files does, apart from the manifest.
    pub content_stamp: Stamp,
    /// The size of the author's files together.
    pub bytes: u64,
    /// Whether there is a `SHA256SUMS`.
    pub sealed: bool,
    /// Signs of an unfinished transfer, and sync conflict copies.
    pub unsettled: Vec<(String, Role)>,
    /// Hidden files and the desk's own records.
    pub disregarded: Vec<String>,
}

impl Listing {
    /// Lists `folder`, refusing links, special files and anything past a limit.
    pub fn scan(folder: &Path) -> Result<Self, Problem> {
        let mut listing = Self { folder: folder.to_owned(), ..Self::default() };
        let mut entries = WalkDir::new(folder)
            .min_depth(1)
            .follow_root_links(false)
            .sort_by_file_name()
            .into_iter();
        let mut seen = 0;
        while let Some(entry) = entries.next() {
            let Some((entry, metadata)) = look_at(entry)? else {
                // Verdicts are kept by stamp, so this listing must not pass for the finished folder.
                const VANISHED: &str = "a file that was just renamed";
                listing.stamp = listing.stamp.with_path(VANISHED);
                listing.unsettled.push((VANISHED.into(), Role::InTransit));
                continue;
            };
            let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let path = relative.to_string_lossy().into_owned();
            seen += 1;
            if seen > limits::DROP_FILES {
                let what = format!("the folder holds more than {} files", limits::DROP_FILES);
                return Err(
                    Problem::new(what, "Send only the article and its pictures").in_file(path)
                );
            }
            let role = names::role(&entry.file_name().to_string_lossy());
            if role != Role::Content || names::is_record(&path) {
                if metadata.is_dir() {
                    entries.skip_current_dir();
                }
                listing.set_aside(path, role, &metadata);
            } else if let Some(problem) = unfit(relative, &metadata) {
                return Err(problem.in_file(path));
            } else if metadata.is_file() {
                listing.add(&path, &metadata).map_err(|problem| problem.in_file(path))?;
            }
        }
        Ok(listing)
    }

    /// Notes something that is not among the author's files.
    fn set_aside(&mut self, path: String, role: Role, metadata: &Metadata) {
        match role {
            Role::Litter => {}
            Role::Content | Role::Hidden => self.disregarded.push(path),
            Role::InTransit | Role::Conflict => {
                self.stamp = self.stamp.and(Stamp::of(metadata));
                self.unsettled.push((path, role));
            }
        }
    }

    fn add(&mut self, path: &str, metadata: &Metadata) -> Result<(), Problem> {
        let stamp = Stamp::of(metadata).with_path(path);
        self.stamp = self.stamp.and(stamp);
        if !names::is_manifest(path) {
            self.content_stamp = self.content_stamp.and(stamp);
        }
        self.bytes += metadata.len();
        let limit = size_limit(path);
        if metadata.len() > limit {
            return Err(Problem::new(
                format!("it is larger than {}", BinaryBytes(limit)),
                "Shrink it or leave it out",
            ));
        } else if self.bytes > limits::DROP_BYTES {
            return Err(Problem::new(
                format!("the folder is larger than {}", BinaryBytes(limits::DROP_BYTES)),
                "Leave out what the article does not use",
            ));
        } else if path.eq_ignore_ascii_case(names::SEAL) {
            self.sealed = true;
        }
        match self.files.insert(path.nfc().collect(), path.to_owned()) {
            Some(_) => {
                Err(Problem::new("two files have this name, composed and decomposed", "Keep one"))
            }
            None => Ok(()),
        }
    }

    /// The folder that was listed.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The paths of the author's files, in composed form. The seal is not among them.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str).filter(|path| !path.eq_ignore_ascii_case(names::SEAL))
    }

    /// Fails while a transfer into the folder is unfinished, or a sync conflict unresolved.
    pub fn require_settled(&self) -> Result<(), Problem> {
        match self.unsettled.first() {
            None => Ok(()),
            Some((path, Role::Conflict)) => Err(Problem::new(
                format!("waiting for the sync conflict in {path} to be resolved"),
                "Keep one version and delete the other",
            )),
            Some((path, _)) => Err(Problem::new(
                format!("waiting for the transfer of {path} to finish"),
                "If it was interrupted, run it again or delete that file",
            )),
        }
    }

    /// The path of the file at the top of the folder that has this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<&str> {
        let exact = self.files.get_key_value(name).map(|(path, _)| path);
        exact
            .or_else(|| self.files.keys().find(|path| path.eq_ignore_ascii_case(name)))
            .map(String::as_str)
    }

    /// Leaves out the files that fail a test, noting them as disregarded.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.folded.take();
        self.disregarded
            .extend(self.files.extract_if(.., |path, _| !keep(path)).map(|(path, _)| path));
    }

    /// Reads a file, refusing one of more than `limit` bytes.
    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        read_beneath(&self.folder, self.on_disk(path), limit)
    }

    /// Copies the author's files into `folder`, under their names in composed form.
    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        self.paths().try_for_each(|path| {
            durable::write(&folder.join(path), self.read(path, limits::FILE_BYTES)?)
        })
    }

    /// Hashes a file.
    pub fn digest(&self, path: &str) -> io::Result<Digest> {
        Digest::of_reader(io::Read::take(
            open_beneath(&self.folder, self.on_disk(path).as_ref())?,
            limits::FILE_BYTES,
        ))
    }

    /// The hash of each of the author's files but the manifest.
    pub fn digests(&self) -> io::Result<BTreeMap<String, Digest>> {
        self.paths()
            .filter(|path| !names::is_manifest(path))
            .map(|path| Ok((path.to_owned(), self.digest(path)?)))
            .collect()
    }

    fn on_disk<'a>(&'a self, path: &'a str) -> &'a str {
        self.files.get(path).map_or(path, String::as_str)
    }
}

/// An entry with its metadata, or `None` if it has gone since its folder was listed, as a sender's
/// temporary file does.
fn look_at(
    entry: Result<DirEntry, walkdir::Error>,
) -> Result<Option<(DirEntry, Metadata)>, Problem> {
    let unreadable = |what| Problem::new(what, "Make it readable by the desk's user");
    let has_gone = |error: &walkdir::Error| {
        error.depth() > 0 && error.io_error().is_some_and(|io| io.kind() == io::ErrorKind::NotFound)
    };
    let entry = match entry {
        Ok(entry) => entry,
        Err(error) if has_gone(&error) => return Ok(None),
        Err(error) => return Err(unreadable(error.to_string())),
    };
    let metadata = optional(entry.path().symlink_metadata()).doing("read", entry.path());
    Ok(metadata.map_err(|error| unreadable(error.to_string()))?.map(|metadata| (entry, metadata)))
}

/// The most bytes that the file at a path may have.
fn size_limit(path: &str) -> u64 {
    if path.eq_ignore_ascii_case(names::ARTICLE) {
        limits::ARTICLE_BYTES
    } else if names::is_manifest(path) {
        limits::YAML_BYTES
    } else {
        limits::FILE_BYTES
    }
}

/// Why a package cannot hold this, if it cannot.
fn unfit(relative: &Path, metadata: &Metadata) -> Option<Problem> {
    if metadata.is_symlink() {
        Some(Problem::new("this is a symbolic link", "Put the file itself in its place"))
    } else if relative.to_str().is_none() {
        Some(Problem::new("the name is not Unicode", "Rename it"))
    } else if relative.components().count() > limits::FOLDER_DEPTH {
        let what = format!("folders are nested more than {} deep", limits::FOLDER_DEPTH);
        Some(Problem::new(what, "Move it up"))
    } else if !metadata.is_file() && !metadata.is_dir() {
        Some(Problem::new("this is not a regular file", "Remove it"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    #[test]
    fn a_listing_that_saw_a_transfer_end_has_not_the_stamp_of_the_finished_folder() {
        let folder = tempfile::tempdir().unwrap();
        let finished = Listing::scan(folder.path()).unwrap().stamp;
        let temporary = folder.path().join(".~tmp~");
        let flicker =
            || std::fs::create_dir(&temporary).and_then(|()| std::fs::remove_dir(&temporary));
        std::thread::scope(|scope| {
            let sender = scope.spawn(|| (0..1000).try_for_each(|_| flicker()).unwrap());
            while !sender.is_finished() {
                let listing = Listing::scan(folder.path()).unwrap();
                assert!(listing.unsettled.is_empty() || listing.stamp != finished);
            }
        });
    }

    fn listing_of(paths: &[&str]) -> Listing {
        let folder = tempfile::tempdir().unwrap();
        for path in paths {
            durable::write(&folder.path().join(path), "x").unwrap();
        }
        Listing::scan(folder.path()).unwrap()
    }

    #[test]
    fn references_find_their_files_however_they_are_spelt() {
        let listing = listing_of(&["images/カ\u{3099}イト\u{3099} 1.png", "a/x.png", "b/x.png"]);
        for reference in [
            "images/ガイド 1.png",
            "./images/ガイド%201.png?raw=1",
            "/images/ガイド 1.PNG",
            "ガイド 1.png",
            "images\\ガイド 1.png",
        ] {
            assert_eq!(listing.resolve(reference), Ok("images/ガイド 1.png"), "{reference}");
        }
        assert_matches!(listing.resolve("x.png"), Err(Unresolved::Ambiguous(..)));
        assert_eq!(listing.resolve("a/../../a/x.png"), Err(Unresolved::Outside));
        assert_eq!(listing.resolve("%2e%2e/x.png"), Err(Unresolved::Outside));
        assert_eq!(listing.resolve("c/x.png"), Err(Unresolved::Missing));
    }

    #[test]
    fn the_text_has_a_lower_limit_than_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let scan_with = |name| {
            let file = std::fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(limits::ARTICLE_BYTES + 1).unwrap();
            Listing::scan(folder.path())
        };
        assert!(scan_with("a.png").is_ok());
        assert!(scan_with("Article.md").unwrap_err().what.contains("larger than 16"));
    }

    #[test]
    fn renaming_a_folder_changes_the_stamps() {
        let folder = tempfile::tempdir().unwrap();
        durable::write(&folder.path().join("img/a.png"), "x").unwrap();
        let before = Listing::scan(folder.path()).unwrap();
        std::fs::rename(folder.path().join("img"), folder.path().join("images")).unwrap();
        let after = Listing::scan(folder.path()).unwrap();
        assert!(before.stamp != after.stamp && before.content_stamp != after.content_stamp);
    }

    #[test]
    fn records_and_hidden_files_are_disregarded_and_litter_is_not_even_mentioned() {
        let listing = listing_of(&["article.md", "Receipts/blog.json", ".env", "images/.DS_Store"]);
        assert_eq!(listing.paths().collect::<Vec<_>>(), ["article.md"]);
        assert_eq!(listing.disregarded, [".env", "Receipts"]);
    }
}
