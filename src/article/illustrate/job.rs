//! One picture's job on a GPU, as an effect that is never paid for twice.
//!
//! The effect is that a server has the job. The receipt names that server and the job's ticket, so
//! whichever worker has the package next finds it again.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::article::ledger::{self, Recipe};
use crate::clock;
use crate::cx::Cx;
use crate::desk::settings::production;
use crate::hash::Digest;
use crate::once::{self, Effect, Seen};
use crate::problem::Problem;
use crate::services::comfyui::{Comfyui, End, File, Job, Refusal, Ticket};
use crate::stop::Stop;

/// How often one picture is sent before the desk gives up. A bad checkpoint can crash the server
/// every time.
const SENDINGS: usize = 3;
/// How long another worker's server may be silent before its job is given to this one.
const GRACE: Duration = Duration::from_mins(2);

pub type Errand<'a> = once::Errand<'a, Recipe, Memo>;

/// What a picture's receipt remembers.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Memo {
    /// The hash of the recipe, with its first seed, that the rest is about.
    pub order: Digest,
    /// The latest sending, unless it has come to nothing.
    pub ticket: Option<Ticket>,
    /// Whether the server said that it had that sending.
    pub accepted: bool,
    /// What became of earlier sendings.
    pub mishaps: Vec<String>,
    /// The seeds whose pictures would not do, and why.
    pub rejected: Vec<(u64, String)>,
}

/// One worker's server.
pub struct Gpu<'a> {
    pub server: Comfyui,
    pub settings: &'a production::Comfyui,
}

impl Effect for Gpu<'_> {
    type Item = Recipe;
    type Memo = Memo;

    fn look(&mut self, errand: &mut Errand<'_>, cx: &Cx) -> Result<Seen, Stop> {
        match self.find(errand, cx)? {
            Job::Lost if errand.receipt.memo.accepted => {
                write_off(errand, "the server lost the job, as it does when it restarts")?;
                Ok(Seen::Absent)
            }
            Job::Lost => Ok(Seen::Absent),
            _ => Ok(Seen::Current),
        }
    }

    /// A job can outlive the desk that sent it, and the next one waits its turn.
    fn prepare(&mut self, errand: &mut Errand<'_>, cx: &Cx) -> Result<(), Stop> {
        let (mut earlier, since) = (self.server.desk_jobs(cx)?, cx.now());
        while !earlier.is_empty() && clock::between(since, cx.now()) < self.settings.timeout.0 {
            nap(clock::between(since, cx.now()), cx)?;
            let queued = self.server.desk_jobs(cx)?;
            earlier.retain(|job| queued.contains(job));
        }
        errand.receipt.destination = self.server.address().to_string();
        errand.receipt.memo.ticket = Some(Ticket::unused());
        Ok(())
    }

    fn act(&mut self, errands: &mut [&mut Errand<'_>], cx: &Cx) -> Result<(), Stop> {
        for errand in errands {
            let ticket = errand.receipt.memo.ticket.expect("`prepare` has issued a ticket");
            let answer = self.server.submit(ticket, &errand.item.graph, cx)?;
            errand.receipt.memo.accepted = answer.is_ok();
            errand.receipt.memo.ticket = answer.is_ok().then_some(ticket);
            errand.receipt.save()?;
            answer.or_else(|refusal| self.refused(refusal, &errand.item, cx))?;
        }
        Ok(())
    }
}

impl Gpu<'_> {
    /// Waits for a job that a server has. `None` means that it has to be sent again.
    pub fn wait(&self, errand: &mut Errand<'_>, cx: &Cx) -> Result<Option<File>, Stop> {
        let mishap = loop {
            let job = self.find(errand, cx)?;
            let age = age(errand, cx);
            match job {
                Job::Ended(End::Saved(file)) => return Ok(Some(file)),
                Job::Ended(End::Mishap(mishap)) => break mishap,
                Job::Ended(End::Failed(error)) => {
                    forget(errand)?;
                    let what = format!("{} failed in {error}", self.holder(errand));
                    return Err(Stop::invalid(what, MEND_SERVER));
                }
                Job::Lost => return Ok(None),
                Job::Waiting | Job::Running if age < self.settings.timeout.0 => nap(age, cx)?,
                Job::Running => {
                    self.cancel(errand, cx)?;
                    break format!(
                        "it took longer than {} (`comfyui.timeout`)",
                        self.settings.timeout
                    );
                }
                Job::Waiting => {
                    self.cancel(errand, cx)?;
                    forget(errand)?;
                    return Err(Stop::outage(format!(
                        "{} is busy with others' jobs",
                        self.holder(errand)
                    )));
                }
            }
        };
        write_off(errand, &mishap).map(|()| None)
    }

    /// The server that the job went to, or this one if that is no longer in the settings.
    pub fn holder(&self, errand: &Errand<'_>) -> Comfyui {
        let mut servers = self.settings.servers.iter();
        let named = servers.find(|server| server.to_string() == errand.receipt.destination);
        named.map_or_else(|| self.server.clone(), Comfyui::at)
    }

    fn find(&self, errand: &Errand<'_>, cx: &Cx) -> Result<Job, Stop> {
        let Some(ticket) = errand.receipt.memo.ticket else { return Ok(Job::Lost) };
        let holder = self.holder(errand);
        match holder.find(ticket, cx) {
            // Another server's trouble must not pause this one.
            Err(Stop::Outage { reason, .. }) if holder != self.server => {
                let is_given_up = age(errand, cx) > GRACE.min(self.settings.timeout.0);
                if is_given_up { Ok(Job::Lost) } else { Err(Stop::Later(reason)) }
            }
            found => found,
        }
    }

    fn cancel(&self, errand: &Errand<'_>, cx: &Cx) -> Result<(), Stop> {
        errand.receipt.memo.ticket.map_or(Ok(()), |ticket| self.holder(errand).cancel(ticket, cx))
    }

    fn refused(&self, refusal: Refusal, recipe: &Recipe, cx: &Cx) -> Result<(), Stop> {
        let name = match refusal {
            Refusal::NoCheckpoint(name) => name,
            Refusal::Other(why) => {
                let what = format!("{} refused the genre `{}`: {why}", self.server, recipe.genre);
                let remedy = format!(
                    "Correct the genre or templates/{}, then write `state: retry`",
                    recipe.workflow
                );
                return Err(Problem::new(what, remedy).in_file(ledger::FILE).into());
            }
        };
        let problem = no_checkpoint(&self.server, &name, &self.server.checkpoints(cx)?);
        let mut others =
            self.settings.servers.iter().map(Comfyui::at).filter(|it| *it != self.server);
        // Pausing this server leaves the package to one that can draw it.
        if others.any(|other| other.checkpoints(cx).is_ok_and(|names| names.contains(&name))) {
            return Err(Stop::outage(problem.what));
        }
        Err(problem.into())
    }
}

const MEND_SERVER: &str = "Look at the server's log and mend the cause, then write `state: retry`";

/// That a server which has `present` lacks the checkpoint `name`.
pub fn no_checkpoint(server: &Comfyui, name: &str, present: &[String]) -> Problem {
    let present = if present.is_empty() { "none".into() } else { present.join(", ") };
    Problem::new(
        format!("{server} has no checkpoint `{name}`; it has: {present}"),
        "Install it, or name one of those in the ledger, then write `state: retry`",
    )
    .in_file(ledger::FILE)
}

/// Notes that a sending came to nothing, and stops once that has happened too often.
pub fn write_off(errand: &mut Errand<'_>, mishap: &str) -> Result<(), Stop> {
    errand
        .package
        .log(format!("a job on {} came to nothing: {mishap}", errand.receipt.destination));
    errand.receipt.memo.mishaps.push(mishap.to_owned());
    if errand.receipt.memo.mishaps.len() < SENDINGS {
        return forget(errand);
    }
    // Only a person brings the package back here, and then the count starts again.
    errand.receipt.memo = Memo::default();
    errand.receipt.save()?;
    let what =
        format!("a picture was sent to ComfyUI {SENDINGS} times in vain; the last time, {mishap}");
    Err(Stop::invalid(what, MEND_SERVER))
}

/// Drops the latest sending, so that the next look finds the job absent.
pub fn forget(errand: &mut Errand<'_>) -> Result<(), Stop> {
    errand.receipt.memo.ticket = None;
    errand.receipt.memo.accepted = false;
    Ok(errand.receipt.save()?)
}

fn age(errand: &Errand<'_>, cx: &Cx) -> Duration {
    errand.receipt.intents.last().map_or(Duration::MAX, |sent| clock::between(sent.at, cx.now()))
}

/// A fixed share of the wait so far, so that the GPU idles about 1% whatever a picture takes.
fn nap(waited: Duration, cx: &Cx) -> Result<(), Stop> {
    cx.sleep((waited / 64).clamp(Duration::from_millis(10), Duration::from_millis(500)))
}
