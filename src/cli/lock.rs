//! `henshubu lock`.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use super::{Exit, Failure, Global, exit, terminal};
use crate::clock::Clock;
use crate::cx::Cx;
use crate::desk::lock::Lock;
use crate::ops::guest::Guest;
use crate::ops::wiring;
use crate::yaml::values::Period;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// blog, note, substack, browser, llm, or comfyui-1 for the first server
    name: String,
    /// Give up if the lock is not free within this time
    #[arg(long, value_name = "TIME", default_value = "2h")]
    max_wait: Period,
    /// End the program if it holds the lock for longer than this
    #[arg(long, visible_alias = "timeout", value_name = "TIME", default_value = "1h")]
    deadline: Period,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "CMD")]
    command: Vec<OsString>,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let (desk, cancel) = (global.open_desk()?, terminal::on_signal()?);
    terminal::show_log();
    let names = wiring::lock_names(&desk);
    if !names.contains(&args.name) {
        return Err(Failure::usage(format!(
            "this desk has no lock `{}`. It has {}",
            args.name,
            names.join(", ")
        )));
    }
    let (lock, program) = (Lock::new(&desk, &args.name), args.command[0].display().to_string());
    let spinner = terminal::spinner(format!("waiting for {}", args.name));
    let _held = lock
        .wait(&program, &Cx::new(Clock::system(), cancel.clone(), args.max_wait.0))
        .map_err(|stop| {
            let holder = lock.holder().map_or_default(|holder| format!(", which {holder} holds"));
            Failure::Fault(format!("did not get the lock `{}`{holder}: {stop}", args.name))
        })?;
    drop(spinner);
    let mut guest = Guest::start(Command::new(&args.command[0]).args(&args.command[1..]))
        .map_err(|error| Failure::usage(format!("cannot start {program}: {error}")))?;
    if let Some(status) = guest.wait(args.deadline.0, &cancel)? {
        return Ok(Exit::Passed(
            status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8,
        ));
    }
    if !cancel.is_cancelled() {
        exit::complain(format_args!(
            "ending {program}, which has held `{}` for {}. Raise --deadline if it needs longer",
            args.name, args.deadline
        ));
    }
    // Nothing may go on using the resource once the lock is free.
    guest.end()?;
    Ok(Exit::Attention)
}
