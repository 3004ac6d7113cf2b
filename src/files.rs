//! Reading files that others write: never through a link, never without a limit.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};

/// Adds the action and the path to an I/O error, which names neither.
pub trait Doing<T> {
    /// The error becomes "cannot `verb` `path`: cause".
    fn doing(self, verb: &str, path: &Path) -> io::Result<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, verb: &str, path: &Path) -> io::Result<T> {
        self.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot {verb} {}: {error}", path.display()))
        })
    }
}

/// Turns "not found" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// Opens the regular file `relative` below `root`, following no link on the way, so that a sender
/// who swaps a folder for a link after the scan cannot lead the desk outside.
pub fn open_beneath(root: &Path, relative: &Path) -> io::Result<File> {
    let open = || {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut at = rustix::fs::open(root, flags, Mode::empty())?;
        for part in relative.components() {
            let std::path::Component::Normal(part) = part else {
                return Err(io::Error::other("the path leaves its folder"));
            };
            at = rustix::fs::openat(&at, part, flags, Mode::empty())?;
        }
        let file = File::from(at);
        if file.metadata()?.is_file() {
            Ok(file)
        } else {
            Err(io::Error::other("not a regular file"))
        }
    };
    open().doing("read", &root.join(relative))
}

/// Reads a file opened as by [`open_beneath`], refusing one of more than `limit` bytes.
pub fn read_beneath(root: &Path, relative: impl AsRef<Path>, limit: u64) -> io::Result<Vec<u8>> {
    read_at_most(open_beneath(root, relative.as_ref())?, limit).doing("read", &root.join(relative))
}

/// Reads a file that the user named, refusing one of more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    File::open(path).and_then(|file| read_at_most(file, limit)).doing("read", path)
}

fn read_at_most(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let (size, mut bytes) = (file.metadata()?.len(), Vec::new());
    if size <= limit {
        bytes.reserve(size as usize);
        file.take(limit + 1).read_to_end(&mut bytes)?;
    }
    if size.max(bytes.len() as u64) > limit {
        let limit = indicatif::BinaryBytes(limit);
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {limit}"),
        ));
    }
    Ok(bytes)
}

/// Changes whenever a file does. It includes the inode's change time, since `rsync -a` carries old
/// modification times over.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    /// The stamp of a file's metadata.
    pub fn of(file: &Metadata) -> Self {
        [file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()]
            .map(i64::cast_unsigned)
            .into_iter()
            .chain([file.len(), file.ino()])
            .map(Self)
            .fold(Self::default(), Self::and)
    }

    /// The stamp of a path. All missing files have the same one.
    pub fn at(path: &Path) -> Self {
        path.symlink_metadata().map_or_default(|file| Self::of(&file))
    }

    /// A stamp that also changes with a file's path. Renaming its folder leaves its metadata alone.
    #[must_use]
    pub fn with_path(self, path: &str) -> Self {
        path.bytes().map(|byte| Self(byte.into())).fold(self, Self::and)
    }

    /// A stamp that changes when either does.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        // Stamps are stored, so the mixing must not change with the standard library's hasher.
        Self((self.0.rotate_left(23) ^ other.0).wrapping_mul(0x9E37_79B9_7F4A_7C15))
    }
}
