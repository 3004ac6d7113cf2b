//! The third brake, and the caps: what must hold for `reply.txt`, as it is now, to go out.

use super::Case;
use super::draft::{self, Draft};
use super::ledger::Ledger;
use super::site::Profile;
use super::thread::wording;
use crate::cx::Cx;
use crate::desk::secrets;
use crate::desk::settings::replies::Sending;
use crate::files::read_beneath;
use crate::guard::reply as guard;
use crate::hash::Digest;
use crate::package::Package;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::text;

const REMEDY: &str = "Edit reply.txt and `retry`, or `approved` sends it as it is";

/// The text to send, once every finding about exactly this text has been approved.
pub(super) fn pass(case: &Case<'_>, package: &Package, cx: &Cx) -> Result<String, Stop> {
    let reply = read(package)?;
    let mut findings = faults(case, &reply, &Draft::read(package.folder())?);
    let ledger = Ledger::read(case.desk)?;
    findings.extend(caps(case, &ledger, cx));
    if let Some(waits) = waiting(case, &ledger)? {
        let quoted = text::shorten(&text::one_line(&reply), 1000);
        findings.push(Problem::new(format!("{waits}: \"{quoted}\""), REMEDY));
    }
    package.progress.approvals.require(Digest::of(&reply), findings)?;
    Ok(reply)
}

/// What to tell the owner, if even a faultless draft needs their approval.
fn waiting(case: &Case<'_>, ledger: &Ledger) -> Result<Option<&'static str>, Problem> {
    if case.settings.send == Sending::Approve {
        return Ok(Some("this draft waits for you"));
    }
    let profile = Profile::load(&case.desk.templates(), case.settings)?;
    Ok((ledger.recognised != Some(profile.recognition(&case.settings.name))).then_some(
        "the desk has yet to recognise a message of yours under this `replies.name` and site \
         profile, and could take one for a client's, so this draft waits for you",
    ))
}

fn read(package: &Package) -> Result<String, Problem> {
    let problem = |what: String| {
        Problem::new(what, "Write it, or delete it to have a new one drafted; then `retry`")
            .in_file(draft::FILE)
    };
    let bytes = read_beneath(package.folder(), draft::FILE, guard::DRAFT_BYTES)
        .map_err(|it| problem(it.to_string()))?;
    let reply = text::decode(&bytes).map_err(|problem| problem.in_file(draft::FILE))?;
    // A text area knows only one sort of line end.
    match reply.trim().replace("\r\n", "\n").replace('\r', "\n") {
        reply if reply.is_empty() => Err(problem("it is empty".into())),
        reply if secrets::redact(&reply) != reply => Err(problem("it holds a credential".into())),
        reply => Ok(reply),
    }
}

fn faults(case: &Case<'_>, reply: &str, draft: &Draft) -> Vec<Problem> {
    let disclosure = case.settings.disclosure.as_deref().unwrap_or_default().trim();
    let hits = guard::check_draft(reply.strip_suffix(disclosure).unwrap_or(reply));
    let doubts = draft.doubts.iter().filter(|_| draft.written == wording(reply)).cloned();
    (hits.iter().map(ToString::to_string).chain(doubts))
        .map(|fault| Problem::new(format!("the draft has {fault}"), REMEDY).in_file(draft::FILE))
        .collect()
}

fn caps(case: &Case<'_>, ledger: &Ledger, cx: &Cx) -> Vec<Problem> {
    let cap = case.settings.cap;
    let in_thread = ledger.sent_today(cx.now()).filter(|sent| sent.thread == case.thread.number);
    let in_all = ledger.sent_today(cx.now());
    [(in_thread.count(), cap.thread, "this thread"), (in_all.count(), cap.day, "the desk")]
        .into_iter()
        .filter(|(sent, cap, _)| sent >= cap)
        .map(|(_, cap, whose)| {
            let what = format!("{whose} has reached its cap of {cap} replies in 24 hours");
            Problem::new(what, "Answer by hand, or `approved` sends this one all the same")
        })
        .collect()
}
