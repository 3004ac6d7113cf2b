//! `henshubu verify`.

use std::time::Duration;

use serde::Serialize;
use url::Url;

use super::{Exit, Failure, Global, terminal};
use crate::board::Server;
use crate::cx::Cx;
use crate::ops::{status, verify};
use crate::readable::Defect;
use crate::target::Target;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A package; or, with --url, an article's folder or a Markdown file
    #[arg(value_name = "ID|PATH")]
    subject: String,
    /// The page whose <article> should hold that text
    #[arg(long)]
    url: Option<Url>,
}

#[derive(Serialize)]
struct Verdict {
    readable: bool,
    defects: Vec<Found>,
}

#[derive(Serialize)]
struct Found {
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Target>,
    #[serde(flatten)]
    defect: Defect,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let (desk, cx) = (global.open_desk()?, Cx::standalone(Duration::from_mins(15)));
    let spinner = terminal::spinner("reading in Chrome");
    let reports = match args.url {
        Some(url) if !matches!(url.scheme(), "http" | "https") => {
            return Err(Failure::usage("--url takes an http or https address"));
        }
        Some(url) => vec![(None, verify::page(&desk, args.subject.as_ref(), url, &cx)?)],
        None => {
            let id = status::find(&desk, &args.subject).map_err(Failure::usage)?;
            verify::package(&desk, &id, &mut Server::anywhere(), &cx)?
                .into_iter()
                .map(|(target, report)| (Some(target), report))
                .collect()
        }
    };
    drop(spinner);
    let defects = reports.iter().flat_map(|(target, report)| {
        report.defects.iter().map(|defect| Found { target: *target, defect: defect.clone() })
    });
    let verdict = Verdict {
        readable: reports.iter().all(|(_, report)| report.readable),
        defects: defects.collect(),
    };
    global.report(&verdict, || {
        let mut text = String::new();
        for (target, report) in &reports {
            text.extend(target.map(|target| format!("{target}: ")));
            text += if report.readable { "readable\n" } else { "not readable\n" };
            text.extend(report.defects.iter().map(|defect| format!("  {defect}\n")));
        }
        text
    })?;
    Ok(Exit::attention_if(!verdict.readable))
}
