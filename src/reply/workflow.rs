//! The route of a reply.

use std::time::Duration;

use super::ledger::Ledger;
use super::{BROWSER, Case, draft, gate, screen, send};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::engine::{Job, Lane, Step, Workflow};
use crate::package::Package;
use crate::package::progress::{Course, Kind, Progress};
use crate::package::state::State;
use crate::stop::Stop;

const SCREEN: &str = "screen";
pub(super) const DRAFT: &str = "draft";
pub(super) const RELEASE: &str = "release";
const SEND: &str = "send";
const WITHDRAW: &str = "withdraw";

/// The lane of the steps that need no browser.
const DESK_WORK: &str = "replies";

/// Screens a client's message, drafts an answer, and sends it once.
#[derive(Debug)]
pub struct ReplyWorkflow {
    pub desk: Desk,
    /// The site's name, under which its work pauses.
    pub site: String,
}

impl ReplyWorkflow {
    fn step(&self, step: &str, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
        let case = Case::of(&self.desk, package)?;
        let may_have_sent = case.receipt(package)?.may_have_acted();
        match step {
            WITHDRAW if may_have_sent => {
                package.progress.notice =
                    Some("The desk cannot take back a reply that went out".into());
                Ok(())
            }
            WITHDRAW => Ok(Ledger::update(&self.desk, |ledger| ledger.release(&case.id))?),
            SEND => send::run(&case, package, cx),
            // Wherever a command has sent the package, all that is left is to look for the reply.
            _ if may_have_sent => Ok(()),
            SCREEN => screen::run(case, package, cx),
            DRAFT => draft::run(&case, package, cx),
            _ => gate::pass(&case, package, cx).map(drop),
        }
    }
}

impl Workflow for ReplyWorkflow {
    fn kind(&self) -> Kind {
        Kind::Reply
    }

    fn lanes(&self) -> Vec<Lane> {
        let minutes = |count: u64| Duration::from_secs(count * 60);
        vec![Lane::exclusive(BROWSER, minutes(10)), Lane::pool(DESK_WORK, 1, minutes(30))]
    }

    fn route(&self, progress: &Progress) -> Vec<Step> {
        if progress.course == Course::Withdraw {
            return vec![Step::new(WITHDRAW, DESK_WORK, State::Withdrawn, "")];
        }
        // Each step logs its own outcome, which may be to skip the message.
        let step = |name, lane, state, service: Option<&str>| Step {
            service: service.map(str::to_owned),
            rereads: true,
            ..Step::new(name, lane, state, "")
        };
        let site = Some(self.site.as_str());
        vec![
            step(SCREEN, BROWSER, State::Screening, site),
            step(DRAFT, DESK_WORK, State::Drafting, Some("llm")),
            step(RELEASE, DESK_WORK, State::Ready, None),
            step(SEND, BROWSER, State::Sending, site),
        ]
    }

    fn run(&self, job: &Job<'_>, batch: &mut [Package], cx: &Cx) -> Vec<Result<(), Stop>> {
        batch.iter_mut().map(|package| self.step(job.step, package, cx)).collect()
    }
}
