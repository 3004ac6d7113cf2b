//! Answering clients on a crowdsourcing site, behind three brakes: never twice (`send`), nothing
//! off the platform (`screen`), and no false claims (`draft`, `gate`).
//!
//! The `patrol` makes a package of each new message, and the engine moves it along the route in
//! `workflow` as it does an article.

pub mod doctor;
mod draft;
mod gate;
mod ledger;
pub mod meeting;
mod notice;
mod patrol;
mod screen;
mod send;
pub mod site;
pub mod thread;
mod workflow;

use std::io;

use jiff::tz::TimeZone;

use self::ledger::Ledger;
use self::patrol::Patrol;
pub use self::patrol::request_patrol;
use self::thread::Thread;
use self::workflow::ReplyWorkflow;
use crate::desk::Desk;
use crate::desk::settings::replies::Replies;
use crate::engine::{Chore, Workflow};
use crate::package::Package;
use crate::package::progress::Course;
use crate::package::receipt::ReceiptFile;
use crate::problem::Problem;
use crate::stop::Stop;

/// The lock, and the lane, of whatever uses the browser.
pub const BROWSER: &str = "browser";

/// The workflow, if the desk answers clients.
pub fn workflow(desk: &Desk) -> Option<Box<dyn Workflow>> {
    let site = desk.settings().replies.as_ref()?.site.clone();
    Some(Box::new(ReplyWorkflow { desk: desk.clone(), site }))
}

/// The patrol, if the desk answers clients.
pub fn patrol_chore(desk: &Desk) -> Option<Box<dyn Chore>> {
    Some(Box::new(Patrol { settings: desk.settings().replies.clone()? }))
}

/// What every step knows about the message in hand.
struct Case<'a> {
    desk: &'a Desk,
    settings: &'a Replies,
    id: String,
    thread: Thread,
}

impl<'a> Case<'a> {
    fn of(desk: &'a Desk, package: &Package) -> Result<Self, Problem> {
        let (id, thread) = (package.id().to_owned(), Thread::read(package.folder())?);
        Ok(Self { desk, settings: settings(desk)?, id, thread })
    }

    fn zone(&self) -> TimeZone {
        self.desk.settings().zone()
    }

    fn receipt(&self, package: &Package) -> Result<ReceiptFile<()>, Stop> {
        package.receipt("reply", self.thread.url.as_str())
    }
}

/// The desk's `replies` section.
pub fn settings(desk: &Desk) -> Result<&Replies, Problem> {
    desk.settings().replies.as_ref().ok_or_else(|| {
        Problem::new("there is no `replies` section", "Add one with `name` and `profile`")
            .in_file(crate::desk::settings::FILE)
    })
}

/// Ends a package with no reply.
fn skip(desk: &Desk, package: &mut Package, why: String) -> io::Result<()> {
    Ledger::update(desk, |ledger| ledger.release(package.id()))?;
    package.log(&why);
    package.progress.halts.clear();
    package.progress.notice = None;
    package.progress.course = Course::Skip(why);
    Ok(())
}
