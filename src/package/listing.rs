//! The files in a drop or a package, and which of them a reference in the text means.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use indicatif::BinaryBytes;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::names::{self, Role};
use crate::files::{Stamp, open_beneath, read_beneath};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::{limits, text};

/// The author's files in a folder, and what else was found there.
#[derive(Debug, Clone, Default)]
pub struct Listing {
    folder: PathBuf,
    /// From each file's path in composed form (NFC) to its path as the disk spells it.
    files: BTreeMap<String, String>,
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
            let (entry, metadata) =
                match entry.and_then(|entry| entry.metadata().map(|metadata| (entry, metadata))) {
                    Ok(found) => found,
                    // A sender's temporary file can be renamed between the listing and the look at it.
                    Err(error)
                        if error.depth() > 0
                            && error
                                .io_error()
                                .is_some_and(|io| io.kind() == io::ErrorKind::NotFound) =>
                    {
                        listing
                            .unsettled
                            .push(("a file that was just renamed".into(), Role::InTransit));
                        continue;
                    }
                    Err(error) => {
                        return Err(Problem::new(
                            error.to_string(),
                            "Make it readable by the desk's user",
                        ));
                    }
                };
            let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let path = relative.to_string_lossy().into_owned();
            let refuse =
                |what: String, remedy: &str| Err(Problem::new(what, remedy).in_file(&path));
            seen += 1;
            if seen > limits::DROP_FILES {
                return refuse(
                    format!("the folder holds more than {} files", limits::DROP_FILES),
                    "Send only the article and its pictures",
                );
            }
            let role = names::role(&entry.file_name().to_string_lossy());
            if role != Role::Content || names::is_record(&path) {
                if metadata.is_dir() {
                    entries.skip_current_dir();
                }
                match role {
                    Role::Litter => {}
                    Role::Content | Role::Hidden => listing.disregarded.push(path),
                    Role::InTransit | Role::Conflict => {
                        listing.stamp = listing.stamp.and(Stamp::of(&metadata));
                        listing.unsettled.push((path, role));
                    }
                }
            } else if metadata.is_symlink() {
                return refuse(
                    "this is a symbolic link".into(),
                    "Put the file itself in its place",
                );
            } else if relative.to_str().is_none() {
                return refuse("the name is not Unicode".into(), "Rename it");
            } else if entry.depth() > limits::FOLDER_DEPTH {
                return refuse(
                    format!("folders are nested more than {} deep", limits::FOLDER_DEPTH),
                    "Move it up",
                );
            } else if metadata.is_file() {
                listing.add(&path, &metadata).map_err(|problem| problem.in_file(&path))?;
            } else if !metadata.is_dir() {
                return refuse("this is not a regular file".into(), "Remove it");
            }
        }
        Ok(listing)
    }

    fn add(&mut self, path: &str, metadata: &std::fs::Metadata) -> Result<(), Problem> {
        self.stamp = self.stamp.and(Stamp::of(metadata));
        if !names::is_manifest(path) {
            self.content_stamp = self.content_stamp.and(Stamp::of(metadata));
        }
        self.bytes += metadata.len();
        if metadata.len() > limits::FILE_BYTES {
            return Err(Problem::new(
                format!("it is larger than {}", BinaryBytes(limits::FILE_BYTES)),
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

    /// The path of the file at the top of the folder that has this name, in any letter case.
    pub fn named(&self, name: &str) -> Option<&str> {
        let exact = self.files.get_key_value(name).map(|(path, _)| path);
        exact
            .or_else(|| self.files.keys().find(|path| path.eq_ignore_ascii_case(name)))
            .map(String::as_str)
    }

    /// Leaves out the files that fail a test, noting them as disregarded.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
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
            crate::durable::write(&folder.join(path), self.read(path, limits::FILE_BYTES)?)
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

    /// The file that a reference means. A leading `/` is the top of the folder, and a bare name may
    /// be anywhere in it, as in Obsidian. Letter case and composition matter only between two files.
    pub fn resolve(&self, reference: &str) -> Result<&str, Unresolved> {
        let spellings = spellings(reference)?;
        if let Some((path, _)) =
            spellings.iter().find_map(|spelling| self.files.get_key_value(spelling))
        {
            return Ok(path);
        }
        let folded: Vec<_> = spellings.iter().map(|spelling| text::fold(spelling)).collect();
        let whole: fn(&str) -> &str = |path| path;
        let last_part: fn(&str) -> &str = |path| path.rsplit('/').next().unwrap_or(path);
        for part in [whole, last_part] {
            match self
                .paths()
                .filter(|path| folded.contains(&text::fold(part(path))))
                .collect::<Vec<_>>()[..]
            {
                [] => {}
                [path] => return Ok(path),
                [first, second, ..] => {
                    return Err(Unresolved::Ambiguous(first.to_owned(), second.to_owned()));
                }
            }
        }
        Err(if spellings.iter().any(|path| names::is_record(path)) {
            Unresolved::Reserved
        } else {
            Unresolved::Missing
        })
    }
}

/// Why a reference means no file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unresolved {
    /// There is no such file, or not yet.
    Missing,
    /// It leads out of the folder.
    Outside,
    /// It lies in a folder that the desk keeps for its records.
    Reserved,
    /// It fits these two files.
    Ambiguous(String, String),
}

/// The paths within a folder that a reference may stand for: percent-decoded without its query or
/// fragment, and as written.
pub fn spellings(reference: &str) -> Result<Vec<String>, Unresolved> {
    let bare = reference.split(['?', '#']).next().unwrap_or(reference);
    let decoded = percent_encoding::percent_decode_str(bare).decode_utf8_lossy();
    let within = |written: &str| {
        if written.starts_with("file:")
            || written.starts_with("~/")
            || written.get(1..3).is_some_and(|drive| matches!(drive, ":\\" | ":/"))
        {
            return Err(Unresolved::Outside);
        }
        let mut parts = Vec::new();
        for part in written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
            if part == ".." {
                parts.pop().ok_or(Unresolved::Outside)?;
            } else {
                parts.push(part);
            }
        }
        Ok(parts.join("/").nfc().collect())
    };
    [&decoded, reference].into_iter().map(within).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing_of(paths: &[&str]) -> Listing {
        let folder = tempfile::tempdir().unwrap();
        for path in paths {
            crate::durable::write(&folder.path().join(path), "x").unwrap();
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
        assert!(matches!(listing.resolve("x.png"), Err(Unresolved::Ambiguous(..))));
        assert_eq!(listing.resolve("a/../../a/x.png"), Err(Unresolved::Outside));
        assert_eq!(listing.resolve("%2e%2e/x.png"), Err(Unresolved::Outside));
        assert_eq!(listing.resolve("c/x.png"), Err(Unresolved::Missing));
    }

    #[test]
    fn records_and_hidden_files_are_disregarded_and_litter_is_not_even_mentioned() {
        let listing = listing_of(&["article.md", "Receipts/blog.json", ".env", "images/.DS_Store"]);
        assert_eq!(listing.paths().collect::<Vec<_>>(), ["article.md"]);
        assert_eq!(listing.disregarded, [".env", "Receipts"]);
    }
}
