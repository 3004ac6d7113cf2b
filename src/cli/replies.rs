//! `henshubu replies`.

use std::io::{self, Read};
use std::time::Duration;

use serde_json::json;
use url::Url;

use super::{Exit, Failure, Global, terminal};
use crate::cx::Cx;
use crate::guard::reply as guard;
use crate::ops::replies::{self, Observation};
use crate::{reply, text};

/// Bytes in a message to check.
const MESSAGE_BYTES: u64 = 1 << 20;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Look for new messages once, and work on them as `run` does
    Patrol(super::run::Args),
    /// Show what each selector finds, and try the mailbox and calendars; nothing is pressed
    Doctor {
        /// The thread to open, which marks it as read [default: the first in the list]
        #[arg(long, value_name = "URL")]
        thread: Option<Url>,
    },
    /// Run a guard on standard input; the exit status is 0 for pass and 1 for block
    Check(Guard),
}

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
struct Guard {
    /// The text is a client's message: look for invitations off the platform
    #[arg(long)]
    incoming: bool,
    /// The text is our reply: look for false claims, promises, links and contact details
    #[arg(long)]
    draft: bool,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    match args.command {
        Command::Patrol(args) => {
            let desk = global.open_desk()?;
            reply::settings(&desk).map_err(Failure::usage)?;
            replies::request_patrol(&desk)?;
            super::run::run(args, global)
        }
        Command::Doctor { thread } => doctor(thread.as_ref(), global),
        Command::Check(guard) => check(&guard, global),
    }
}

fn doctor(thread: Option<&Url>, global: &Global) -> Result<Exit, Failure> {
    let (desk, cx) = (global.open_desk()?, Cx::standalone(Duration::from_mins(10)));
    let spinner = terminal::spinner("looking at the site");
    let observations = replies::doctor(&desk, thread, &cx).map_err(Failure::usage)?;
    drop(spinner);
    let line = |Observation { name, ok, found }: &Observation| {
        format!("{:4}  {name:18}  {found}\n", if *ok { "ok" } else { "FAIL" })
    };
    global.report(&observations, || observations.iter().map(line).collect())?;
    Ok(Exit::attention_if(observations.iter().any(|observation| !observation.ok)))
}

fn check(which: &Guard, global: &Global) -> Result<Exit, Failure> {
    let (limit, mut bytes) =
        (if which.draft { guard::DRAFT_BYTES } else { MESSAGE_BYTES }, Vec::new());
    if io::stdin().take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        let limit = indicatif::BinaryBytes(limit);
        return Err(Failure::usage(format!(
            "the text is larger than {limit}. Check one at a time"
        )));
    }
    let text = text::decode(&bytes).map_err(Failure::usage)?;
    let hits = if which.incoming {
        Vec::from_iter(guard::screen(&text))
    } else {
        guard::check_draft(&text)
    };
    global.report(&json!({"pass": hits.is_empty(), "hits": hits}), || match hits.as_slice() {
        [] => "pass".into(),
        hits => hits.iter().map(|hit| format!("block: {hit}\n")).collect(),
    })?;
    Ok(Exit::attention_if(!hits.is_empty()))
}
