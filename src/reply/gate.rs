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
const REWRITE: &str = "Write it anew, or delete it to have another drafted; then `retry`";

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
    read_beneath(package.folder(), draft::FILE, guard::DRAFT_BYTES)
        .map_err(|error| Problem::new(error.to_string(), REWRITE))
        .and_then(|bytes| sendable(&bytes))
        .map_err(|problem| problem.in_file(draft::FILE))
}

/// The text of a file as it goes into the reply box, which knows only one sort of line end.
fn sendable(bytes: &[u8]) -> Result<String, Problem> {
    let reply = text::decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(offset) = reply.find(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
        let problem = Problem::new("it holds a control character", REWRITE);
        return Err(problem.at_line(text::line_at(&reply, offset)));
    }
    match reply.trim() {
        "" => Err(Problem::new("it is empty", REWRITE)),
        reply if secrets::redact(reply) != reply => {
            Err(Problem::new("it holds a credential", REWRITE))
        }
        reply => Ok(reply.to_owned()),
    }
}

fn faults(case: &Case<'_>, reply: &str, draft: &Draft) -> Vec<Problem> {
    let disclosure = case.settings.disclosure.as_deref().unwrap_or_default().trim();
    let hits = guard::check_draft(reply.trim_suffix(disclosure));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_line_end_will_do_but_no_other_control_character() {
        assert_eq!(sendable("\u{FEFF}一\r\n二\r\t三\n\n".as_bytes()).unwrap(), "一\n二\n\t三");
        assert_eq!(sendable(b"\nHello\r\n\x1B[32mthere").unwrap_err().line, Some(3));
    }
}
