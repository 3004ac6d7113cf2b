//! `henshubu retry`, `approve`, `hold` and `withdraw`.

use super::{Exit, Failure, Global, exit};
use crate::desk::Desk;
use crate::ops::{status, steer};
use crate::package::state::Command;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The packages
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct RetryArgs {
    /// The packages
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Every package that has failed or is waiting out an outage
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

pub fn retry(args: RetryArgs, global: &Global) -> Result<Exit, Failure> {
    if !args.all {
        return run(Args { ids: args.ids }, &Command::Retry, global);
    }
    let desk = global.open_desk()?;
    give(&desk, &steer::stalled(&desk)?, &Command::Retry, global)
}

pub fn run(args: Args, command: &Command, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let ids: Result<Vec<_>, _> = args.ids.iter().map(|name| status::find(&desk, name)).collect();
    give(&desk, &ids.map_err(Failure::usage)?, command, global)
}

fn give(desk: &Desk, ids: &[String], command: &Command, global: &Global) -> Result<Exit, Failure> {
    let statuses: Vec<_> = steer::steer(desk, ids, command)?
        .into_iter()
        .filter_map(|end| end.map_err(exit::complain).ok())
        .collect();
    global.report_statuses(desk, &statuses)?;
    Ok(Exit::attention_if(statuses.len() < ids.len()))
}
