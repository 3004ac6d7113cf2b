//! `henshubu doctor`.

use super::{Exit, Failure, Global};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _global: &Global) -> Result<Exit, Failure> {
    Err(Failure::usage("this command is not built yet"))
}
