//! `henshubu adopt`.

use std::time::Duration;

use url::Url;

use super::{Exit, Failure, Global, terminal};
use crate::cx::Cx;
use crate::ops::{adopt, status};
use crate::target::Target;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The package
    id: String,
    /// Where the outcome is unknown
    target: Target,
    /// The post that is this package's
    #[arg(required_unless_present = "none")]
    url: Option<Url>,
    /// You have looked, and there is no such post
    #[arg(long, conflicts_with = "url")]
    none: bool,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let id = status::find(&desk, &args.id).map_err(Failure::usage)?;
    let spinner = terminal::spinner(format!("asking {}", args.target));
    adopt::adopt(
        &desk,
        &id,
        args.target,
        args.url.as_ref(),
        &Cx::standalone(Duration::from_mins(30)),
    )?;
    drop(spinner);
    let statuses = [status::one(&desk, &id)?];
    global.report_statuses(&desk, &statuses)?;
    Ok(Exit::Well)
}
