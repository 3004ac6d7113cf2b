//! `henshubu mcp`.

use super::{Exit, Failure, Global, terminal};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    terminal::show_log();
    crate::mcp::serve(desk)?;
    Ok(Exit::Well)
}
