//! `henshubu doctor`.

use super::{Exit, Failure, Global, terminal};
use crate::ops::doctor::{self, Finding, Verdict};
use crate::text;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Also make a private draft with a picture on each site, read it back and delete it
    #[arg(long)]
    live: bool,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let spinner = terminal::spinner("trying each part");
    let findings = doctor::examine(&desk, args.live);
    drop(spinner);
    global.report(&findings, || table(&findings))?;
    Ok(Exit::attention_if(findings.iter().any(|finding| finding.verdict == Verdict::Failed)))
}

fn table(findings: &[Finding]) -> String {
    let width = findings.iter().map(|finding| finding.part.len()).max().unwrap_or_default();
    let line = |Finding { part, verdict, detail }: &Finding| {
        let verdict = match verdict {
            Verdict::Ok => "ok",
            Verdict::Warning => "warning",
            Verdict::Failed => "FAILED",
        };
        format!("{verdict:7}  {part:width$}  {}\n", text::one_line(detail))
    };
    findings.iter().map(line).collect()
}
