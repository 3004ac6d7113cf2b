//! The second brake: a thread that leads off the platform gets no reply, and no model sees it.

use super::ledger::Ledger;
use super::site::{self, Site};
use super::thread::{self, Author, Message, Thread};
use super::{Case, skip};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::record;
use crate::stop::Stop;

pub(super) fn run(mut case: Case<'_>, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
    let ledger = Ledger::read(case.desk)?;
    let doubt = |thread: &Thread| thread.doubt().or_else(|| ledger.doubt(&case.id, thread));
    if doubt(&case.thread).is_some() || objection(case.desk, &case.thread).is_some() {
        // Since the patrol, the platform may have approved or the owner mended the profile.
        let (live, _) =
            Site::visit(case.desk, case.settings, cx, |site| site.thread(&case.thread.url, cx))?;
        if let Some(why) = overtaken(live.after(case.thread.last_key())) {
            return Ok(skip(case.desk, package, why.into())?);
        }
        record::write(&package.folder().join(thread::FILE), &live)?;
        package.acknowledge_files()?;
        case.thread = live;
    }
    if let Some(why) = objection(case.desk, &case.thread) {
        return Ok(skip(case.desk, package, why)?);
    }
    if let Some(doubt) = doubt(&case.thread) {
        return Err(site::doubt(&case.thread.url, doubt));
    }
    if case.thread.unanswered().is_empty() {
        return Ok(skip(case.desk, package, "The message is your own".into())?);
    }
    package.log("screened the thread");
    Ok(())
}

/// Why a thread must not be answered. The site folds older messages away, so the copies in the
/// thread's other packages are screened too.
pub(super) fn objection(desk: &Desk, thread: &Thread) -> Option<String> {
    if thread.outside_contact_approved {
        return None;
    }
    let packages = desk.index().filter(|entry| entry.id.starts_with(&thread.id_prefix()));
    let mut copies =
        packages.iter().filter_map(|entry| Thread::read(&desk.package(&entry.id)).ok());
    let hit = thread.solicitation().or_else(|| copies.find_map(|copy| copy.solicitation()))?;
    Some(format!(
        "Outside contact is not approved, and the thread holds {hit}. Answer by hand, or write \
         `state: retry` once the platform has approved it"
    ))
}

/// Why a message needs no answer any more, given what follows it in the live thread.
pub(super) fn overtaken(later: Option<&[Message]>) -> Option<&'static str> {
    match later.map(<[Message]>::last) {
        Some(None) => None,
        Some(Some(last)) if last.author == Author::Owner => Some("You have answered meanwhile"),
        Some(Some(_)) => Some("A newer message has come, which is answered in its place"),
        None => Some("The thread no longer shows the message as it was"),
    }
}
