//! `henshubu service`.

use super::{Exit, Failure, Global, terminal};
use crate::desk::secrets::{self, Secret};
use crate::ops::board_token;
use crate::ops::service::{Every, File, Manager, Service};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Write a systemd unit or a launchd agent that keeps `watch` going
    Install {
        /// Start `run` this often instead, such as 15m
        #[arg(long, value_name = "TIME")]
        every: Option<Every>,
        /// Only show the files
        #[arg(long)]
        print: bool,
        /// Default: this system's
        #[arg(long)]
        manager: Option<Manager>,
    },
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let Command::Install { every, print, manager } = args.command;
    let desk = global.open_desk()?;
    if every.is_none() && !print {
        board_token::required_at(desk.settings().listen).map_err(Failure::usage)?;
    }
    let service = Service::plan(&desk, manager.unwrap_or_default(), every.as_ref())?;
    if print {
        let name = |file: &File| terminal::say(file.path.display());
        service.files.iter().for_each(name);
        let texts = Vec::from_iter(service.files.iter().map(|file| file.text.as_str()));
        global.report(&service, || texts.join("\n"))?;
    } else {
        service.install()?;
        let wrote = service.files.iter().map(|file| format!("Wrote {}\n", file.path.display()));
        let start = service.start.join("\n  ");
        global
            .report(&service, || format!("{}\nStart it:\n  {start}", String::from_iter(wrote)))?;
    }
    for secret in Secret::ALL.into_iter().filter(|secret| secret.in_environment().is_some()) {
        terminal::say(format_args!(
            "A service does not see this shell's {}. Put it in {}",
            secret.variable(),
            secrets::file().display()
        ));
    }
    Ok(Exit::Well)
}
