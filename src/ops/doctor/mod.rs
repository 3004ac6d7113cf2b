//! Proving each configured part of a desk, and saying how to mend what fails.

mod connections;
mod machine;

use std::fmt::Display;
use std::thread;
use std::time::Duration;

use serde::Serialize;

use crate::cx::Cx;
use crate::desk::{Desk, secrets};

/// How long the probes may take. They run side by side.
const ALLOWED: Duration = Duration::from_secs(90);
/// The same for live drafts, which are paced and may queue behind a post.
const ALLOWED_LIVE: Duration = Duration::from_mins(10);

/// How one part of a desk is.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    /// Which part.
    pub part: String,
    /// Whether it works.
    pub verdict: Verdict,
    /// What was found, and what to do if that is wrong.
    pub detail: String,
}

/// Whether a part works.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It does.
    Ok,
    /// The desk can publish, but its owner should know.
    Warning,
    /// It does not.
    Failed,
}

impl Finding {
    fn new(part: &str, verdict: Verdict, detail: impl Display) -> Self {
        Self { part: part.to_owned(), verdict, detail: secrets::redact(&detail.to_string()) }
    }

    fn of(part: &str, probed: Result<impl Display, impl Display>) -> Self {
        match probed {
            Ok(found) => Self::new(part, Verdict::Ok, found),
            Err(fault) => Self::new(part, Verdict::Failed, fault),
        }
    }
}

/// Probes a desk. Nothing is published; each webhook gets a test message. With `live`, a private
/// draft is made on each site, read back and deleted.
pub fn examine(desk: &Desk, live: bool) -> Vec<Finding> {
    let cx = &Cx::standalone(if live { ALLOWED_LIVE } else { ALLOWED });
    let probes: [&(dyn Fn() -> Vec<Finding> + Sync); 9] = [
        &|| machine::desk(desk),
        &|| machine::programs(desk, cx),
        &|| connections::blog(desk, cx),
        &|| connections::note(desk, live, cx),
        &|| connections::substack(desk, live, cx),
        &|| connections::comfyui(desk, cx),
        &|| connections::llm(desk, cx),
        &|| connections::replies(desk, cx),
        &|| connections::webhooks(desk, cx),
    ];
    let broke = |_| vec![Finding::new("doctor", Verdict::Failed, "a probe broke off. Report it")];
    thread::scope(|scope| {
        let running = probes.map(|probe| scope.spawn(probe));
        running.into_iter().flat_map(|probe| probe.join().unwrap_or_else(broke)).collect()
    })
}
