//! The first brake: a reply is sent at most once, and only as the very next message in its thread.

use super::draft::{self, Draft};
use super::ledger::{Ledger, Sent};
use super::meeting::{self, Plan};
use super::site::{self, Page, Site};
use super::thread::{Author, wording};
use super::workflow::{DRAFT, RELEASE};
use super::{Case, gate, screen, skip};
use crate::cx::Cx;
use crate::hash::Digest;
use crate::once::{Effect, Errand, Outcome, Seen, once_for};
use crate::package::Package;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::{durable, kill_point};

pub(super) fn run(case: &Case<'_>, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
    let (receipt, draft) = (case.receipt(package)?, Draft::read(package.folder())?);
    let (text, hash) = match receipt.proof.or(receipt.intents.last().copied()) {
        // Nothing more is ever sent for this message, so reply.txt no longer matters.
        Some(mark) => (String::new(), mark.hash),
        None => {
            let text = release(case, package, &draft, cx)?;
            let hash = wording(&text);
            (text, hash)
        }
    };
    if receipt.proof.is_none() {
        let mut errand = Errand { package, item: text, hash, receipt };
        let overtaken = Site::visit(case.desk, case.settings, cx, |site| {
            let mut posting = Posting { case, site, page: None, overtaken: String::new() };
            let outcome = once_for(&mut posting, &mut errand, cx)?;
            Ok((outcome == Outcome::LeftWithdrawn).then_some(posting.overtaken))
        })?;
        if let Some(why) = overtaken {
            return Ok(skip(case.desk, package, why)?);
        }
        package.log("the thread shows the reply");
    }
    report_meeting(case, package, &draft.meeting)
}

/// The text to send, if it may go out and its meeting times are still free.
fn release(case: &Case<'_>, package: &mut Package, draft: &Draft, cx: &Cx) -> Result<String, Stop> {
    let text = gate::pass(case, package, cx)?;
    // A calendar's outage must not pause the site, which this step would be taken for.
    let are_free = draft.meeting.renew(case, &text, cx).map_err(|stop| match stop {
        Stop::Outage { reason, .. } => Stop::Later(reason),
        other => other,
    })?;
    if are_free {
        return Ok(text);
    }
    if wording(&text) != draft.written {
        let what = "a meeting time in the draft is no longer free";
        let finding =
            Problem::new(what, "Remove it and `retry`, or `approved` sends it all the same");
        package
            .progress
            .approvals
            .require(Digest::of(&text), vec![finding.in_file(draft::FILE)])?;
        return Ok(text);
    }
    package.log("a meeting time is no longer free, so the reply is drafted again");
    package.progress.done.retain(|step| step != DRAFT && step != RELEASE);
    package.save()?;
    durable::remove(&package.folder().join(draft::FILE))?;
    package.acknowledge_files()?;
    Err(Stop::Cancelled)
}

fn report_meeting(case: &Case<'_>, package: &mut Package, plan: &Plan) -> Result<(), Stop> {
    let is_held = |ledger: &Ledger| ledger.holds.iter().any(|hold| hold.package == case.id);
    package.progress.notice = match plan {
        Plan::Confirm(slot) if is_held(&Ledger::read(case.desk)?) => {
            Ledger::update(case.desk, |ledger| ledger.close_offers(case.thread.number))?;
            let link = meeting::calendar_link(*slot, &case.thread);
            package.progress.urls.insert("calendar".into(), link.into());
            let time = meeting::Language::English.label(*slot, &case.zone());
            Some(format!("A meeting is agreed for {time}. The link `calendar` adds it to yours"))
        }
        Plan::Later(why) => Some(format!("The client waits for you to name a meeting time: {why}")),
        _ => None,
    };
    Ok(())
}

/// Posting a message in a thread. The item is its text.
struct Posting<'a> {
    case: &'a Case<'a>,
    site: &'a Site<'a>,
    /// The open page as the last look read it.
    page: Option<Page>,
    /// Why the last look found that nothing is to be sent.
    overtaken: String,
}

impl Effect for Posting<'_> {
    type Item = String;
    type Memo = ();

    fn look(&mut self, errand: &mut Errand<'_, String, ()>, cx: &Cx) -> Result<Seen, Stop> {
        let Case { desk, id, thread, .. } = self.case;
        let (live, page) = self.site.thread(&thread.url, cx)?;
        Ledger::recognise(desk, self.site.recognition(), std::slice::from_ref(&live))?;
        let later = live.after(thread.last_key());
        let mut ours = later.into_iter().flatten().filter(|it| it.author == Author::Owner);
        if ours.any(|message| wording(&message.text) == errand.hash) {
            errand.receipt.url = Some(live.url.into());
            return Ok(Seen::Current);
        }
        let ledger = Ledger::read(desk)?;
        let earlier = ledger.sent.iter().find(|sent| sent.message == thread.last_key());
        if errand.receipt.may_have_acted() || ledger.sent.iter().any(|sent| sent.package == *id) {
            return Ok(Seen::Unknown(Problem::new(
                "the reply may have been sent, but the thread does not show it",
                "The desk will never send it again. Open the thread, and answer by hand if need be. \
                 `retry` looks once more, and `withdrawn` closes the package",
            )));
        }
        let overtaken = screen::overtaken(later).map(str::to_owned);
        if let Some(why) = overtaken.or_else(|| screen::objection(desk, &live)) {
            self.overtaken = why;
            return Ok(Seen::Withdrawn);
        }
        if let Some(doubt) = live.doubt().or_else(|| ledger.doubt(id, &live)) {
            return Err(site::doubt(&live.url, doubt));
        }
        if live.unanswered().is_empty() {
            return Err(site::doubt(&live.url, "ends in a message of your own"));
        }
        if let Some(obstacle) = page.obstacle {
            return Err(site::doubt(&live.url, &obstacle.to_string()));
        }
        self.page = Some(page);
        // A thread may get a new number when a proposal becomes a contract.
        Ok(earlier.map_or(Seen::Absent, |Sent { package, .. }| {
            let what = format!("{package} has answered the same message in another thread");
            Seen::Foreign(Problem::new(what, "`approved` answers it here as well"))
        }))
    }

    fn prepare(&mut self, errand: &mut Errand<'_, String, ()>, cx: &Cx) -> Result<(), Stop> {
        self.site.write(&errand.item, cx)
    }

    fn act(&mut self, errands: &mut [&mut Errand<'_, String, ()>], cx: &Cx) -> Result<(), Stop> {
        let Case { desk, id, thread, .. } = self.case;
        let ([errand], Some(page)) = (errands, self.page.take()) else {
            unreachable!("one reply is sent, after a look that has read its page");
        };
        let sent = Sent {
            package: id.clone(),
            thread: thread.number,
            message: thread.last_key(),
            wording: errand.hash,
            at: cx.now(),
        };
        Ledger::update(desk, |ledger| ledger.sent.push(sent))?;
        if self.site.press_send(&page, &errand.item, cx)? {
            kill_point::pass("the click");
            return self.site.await_message(&page, cx);
        }
        // The page itself has said that nothing was pressed, so the outcome is not in doubt.
        Ledger::update(desk, |ledger| ledger.sent.retain(|sent| sent.package != *id))?;
        errand.receipt.intents.pop();
        errand.receipt.save()?;
        Err(site::doubt(&thread.url, "changed, or did not take the text, so nothing was pressed"))
    }
}
