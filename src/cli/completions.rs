//! `henshubu completions`.

use std::io::{self, Write};

use clap::CommandFactory;

use super::{Cli, Exit, Failure};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "henshubu", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Well)
}
