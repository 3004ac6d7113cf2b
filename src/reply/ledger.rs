//! What outlives any one package: which messages have been answered, and which times are promised.

use std::io;
use std::time::Duration;

use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::thread::{Thread, wording};
use crate::clock::{after, between};
use crate::desk::Desk;
use crate::hash::Digest;
use crate::record;
use crate::services::calendar::Interval;

const FILE: &str = "replies.json";
const DAY: Duration = Duration::from_hours(24);
/// How long an offered time is kept from other clients.
const OFFER_STANDS: Duration = Duration::from_hours(48);

/// The desk's record of its replies.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// Every reply that has gone out, or may have.
    pub sent: Vec<Sent>,
    /// The meeting times, still to come, that a reply names.
    pub holds: Vec<Hold>,
    /// The name and profile under which a message was last recognised as the owner's.
    pub recognised: Option<Digest>,
}

/// A reply for which the button was pressed, or was about to be.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sent {
    /// Its package.
    pub package: String,
    /// Its thread.
    pub thread: u64,
    /// The key of the message that it answers.
    pub message: Digest,
    /// Its own wording.
    pub wording: Digest,
    /// When.
    pub at: Timestamp,
}

/// A time that is kept for one client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    /// The package whose reply names it.
    pub package: String,
    /// That package's thread.
    pub thread: u64,
    /// The time.
    pub slot: Interval,
    /// Whether it is agreed rather than offered.
    pub agreed: bool,
    /// When others may have it again.
    pub until: Timestamp,
}

impl Ledger {
    /// Reads the desk's ledger.
    pub fn read(desk: &Desk) -> io::Result<Self> {
        Ok(record::read(&desk.state().join(FILE))?.unwrap_or_default())
    }

    /// Changes the ledger. Only the holder of the desk's lock may, and its threads take turns.
    pub fn update<T>(desk: &Desk, change: impl FnOnce(&mut Self) -> T) -> io::Result<T> {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        let before = Self::read(desk)?;
        let mut ledger = before.clone();
        let result = change(&mut ledger);
        if ledger != before {
            record::write(&desk.state().join(FILE), &ledger)?;
        }
        Ok(result)
    }

    /// Notes that `recognition` works, if any of the threads read with it shows the owner's message.
    pub fn recognise(desk: &Desk, recognition: Digest, threads: &[Thread]) -> io::Result<()> {
        if !threads.iter().any(Thread::shows_owner) {
            return Ok(());
        }
        Self::update(desk, |ledger| ledger.recognised = Some(recognition))
    }

    /// Why `package` must not answer a thread, if the desk may be taking its own words for a client's.
    pub fn doubt(&self, package: &str, thread: &Thread) -> Option<&'static str> {
        let mut earlier = self.sent.iter().filter(|sent| sent.package != package);
        let is_ours = |text| earlier.clone().any(|sent| sent.wording == wording(text));
        if thread.unanswered().iter().any(|message| is_ours(&message.text)) {
            return Some("shows a reply that the desk sent as if it were a client's");
        }
        (!thread.shows_owner() && earlier.any(|sent| sent.thread == thread.number))
            .then_some("shows no message of yours, though the desk has answered in it")
    }

    /// The replies of the last 24 hours.
    pub fn sent_today(&self, now: Timestamp) -> impl Iterator<Item = &Sent> {
        self.sent.iter().filter(move |sent| between(sent.at, now) < DAY)
    }

    /// The times that are kept for threads other than `thread`.
    pub fn held_from(&self, thread: u64, now: Timestamp) -> impl Iterator<Item = Interval> {
        let stands = move |hold: &&Hold| hold.thread != thread && hold.until > now;
        self.holds.iter().filter(stands).map(|hold| hold.slot)
    }

    /// Keeps `slots` for a package's client, in place of any that the package kept before. An agreed
    /// time is kept until it is over, since the owner may never enter it in the calendar.
    pub fn hold(
        &mut self,
        package: &str,
        thread: u64,
        slots: &[Interval],
        agreed: bool,
        now: Timestamp,
    ) {
        self.holds.retain(|hold| hold.package != package && hold.slot.end > now);
        self.holds.extend(slots.iter().map(|&slot| Hold {
            package: package.to_owned(),
            thread,
            slot,
            agreed,
            until: if agreed { slot.end } else { after(now, OFFER_STANDS) },
        }));
    }

    /// Frees the times of a reply that will not go out.
    pub fn release(&mut self, package: &str) {
        if !self.sent.iter().any(|sent| sent.package == package) {
            self.holds.retain(|hold| hold.package != package);
        }
    }

    /// Frees the times that were offered in a thread, once one is agreed.
    pub fn close_offers(&mut self, thread: u64) {
        self.holds.retain(|hold| hold.thread != thread || hold.agreed);
    }
}
