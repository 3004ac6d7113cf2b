//! Advisory file locks. The kernel frees a dead holder's lock at once, and no lock is ever stolen.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::unix::fs::{FileExt as _, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use fs4::{FileExt, TryLockError};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::cx::Cx;
use crate::files::Doing;
use crate::stop::Stop;

/// A lock that is held until this is dropped.
#[derive(Debug)]
pub struct Held(File);

impl Held {
    /// Locks `path`, or returns `None` if someone else has.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        loop {
            let file = OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)
                .doing("open", path)?;
            match FileExt::try_lock(&file) {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error).doing("lock", path),
            }
            // A lock on a file that has been deleted meanwhile would exclude nobody.
            let inode = file.metadata()?.ino();
            if path.metadata().is_ok_and(|named| named.ino() == inode) {
                return Ok(Some(Self(file)));
            }
        }
    }

    fn sign(self, purpose: &str) -> Self {
        let holder = Holder {
            pid: std::process::id(),
            purpose: purpose.to_owned(),
            since: Timestamp::now(),
        };
        // The note is a courtesy: a full disk must not make the lock unobtainable.
        let _ =
            self.0.set_len(0).and_then(|()| self.0.write_all_at(&serde_json::to_vec(&holder)?, 0));
        self
    }
}

impl Drop for Held {
    /// Closing is not enough: a child between fork and exec still has the descriptor.
    fn drop(&mut self) {
        let _ = self.0.set_len(0);
        let _ = FileExt::unlock(&self.0);
    }
}

/// Who holds a lock or waits for it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    /// The process.
    pub pid: u32,
    /// What for.
    pub purpose: String,
    /// Since when.
    pub since: Timestamp,
}

impl Holder {
    /// Reads the note in a lock file without touching the lock, which would turn a taker away.
    fn of(path: &Path) -> Option<Self> {
        let holder: Self = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let pid = rustix::process::Pid::from_raw(holder.pid.try_into().ok()?)?;
        (rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH)).then_some(holder)
    }
}

impl std::fmt::Display for Holder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}` (process {})", self.purpose, self.pid)
    }
}

/// A named lock of a desk: `desk` itself, or a resource such as `blog` or `comfyui-1`.
#[derive(Debug, Clone)]
pub struct Lock {
    name: String,
    folder: PathBuf,
}

impl Lock {
    /// The lock `name` of a desk.
    pub fn new(desk: &super::Desk, name: &str) -> Self {
        Self { name: name.to_owned(), folder: desk.locks() }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Takes the lock if it is free and nobody is queueing for it.
    pub fn try_take(&self, purpose: &str) -> io::Result<Option<Held>> {
        fs::create_dir_all(&self.folder).doing("create", &self.folder)?;
        if !self.tickets().is_empty() {
            return Ok(None);
        }
        Ok(Held::try_take(&self.file())?.map(|held| held.sign(purpose)))
    }

    /// Queues for the lock, first come first served, until the context ends.
    pub fn wait(&self, purpose: &str, cx: &Cx) -> Result<Held, Stop> {
        fs::create_dir_all(self.queue()).doing("create", &self.queue())?;
        let ticket = self.queue().join(format!(
            "{:020}-{}",
            Timestamp::now().as_nanosecond(),
            std::process::id()
        ));
        let mut place = None;
        let taken = loop {
            // Another process can clear a ticket away in the instant before it is locked.
            if place.is_none() || !ticket.exists() {
                place = Held::try_take(&ticket)?.map(|held| held.sign(purpose));
            }
            if self.tickets().first() == Some(&ticket)
                && let Some(held) = Held::try_take(&self.file())?
            {
                break Ok(held.sign(purpose));
            }
            if let Err(stop) = cx.sleep(Duration::from_millis(20)) {
                break Err(stop);
            }
        };
        // A ticket left behind is cleared by the next look at the queue.
        let _ = fs::remove_file(&ticket);
        taken
    }

    /// Who holds the lock, if they said.
    pub fn holder(&self) -> Option<Holder> {
        Holder::of(&self.file())
    }

    /// Who is queueing for it, in order.
    pub fn waiters(&self) -> Vec<Holder> {
        self.tickets().iter().filter_map(|ticket| Holder::of(ticket)).collect()
    }

    /// The tickets of live waiters, oldest first. Those of dead ones are removed.
    fn tickets(&self) -> Vec<PathBuf> {
        let mut tickets: Vec<_> = fs::read_dir(self.queue())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        tickets.retain(|ticket| match Held::try_take(ticket) {
            Ok(Some(_abandoned)) => {
                let _ = fs::remove_file(ticket);
                false
            }
            Ok(None) => true,
            Err(_) => false,
        });
        tickets.sort();
        tickets
    }

    fn file(&self) -> PathBuf {
        self.folder.join(format!("{}.lock", self.name))
    }

    fn queue(&self) -> PathBuf {
        self.folder.join(format!("{}.queue", self.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::desk::Desk;

    #[test]
    fn a_waiter_goes_before_whoever_only_tries() {
        let folder = tempfile::tempdir().unwrap();
        let lock = Lock::new(&Desk::open(folder.path()).unwrap(), "blog");
        let first = lock.try_take("first").unwrap().unwrap();
        assert_eq!(lock.holder().unwrap().purpose, "first");

        std::thread::scope(|scope| {
            let waiter =
                scope.spawn(|| lock.wait("second", &Cx::standalone(Duration::from_mins(1))));
            while lock.waiters().is_empty() {
                std::thread::yield_now();
            }
            drop(first);
            assert!(lock.try_take("third").unwrap().is_none());
            let second = waiter.join().unwrap().unwrap();
            assert_eq!(lock.holder().unwrap().purpose, "second");
            drop(second);
        });
        assert_eq!(lock.holder(), None);
    }
}
