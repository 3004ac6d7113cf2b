//! `henshubu log`.

use super::{Exit, Failure, Global, output};
use crate::ops::status;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The package
    id: String,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let events = status::log(&desk, &status::find(&desk, &args.id).map_err(Failure::usage)?)?;
    let zone = desk.settings().zone();
    global.report(&events, || {
        events
            .iter()
            .map(|event| format!("{}  {event}\n", output::local_time(event.at, &zone)))
            .collect()
    })?;
    Ok(Exit::Well)
}
