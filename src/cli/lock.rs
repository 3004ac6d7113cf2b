//! `henshubu lock`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{Exit, Failure, Global, exit, terminal};
use crate::child;
use crate::clock::Clock;
use crate::cx::{Cancel, Cx};
use crate::desk::lock::Lock;
use crate::ops::wiring;
use crate::yaml::values::Period;

/// How long a program may take to end once it has been asked to.
const GRACE: Duration = Duration::from_secs(10);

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
            let holder =
                lock.holder().map(|holder| format!(", which {holder} holds")).unwrap_or_default();
            Failure::Fault(format!("did not get the lock `{}`{holder}: {stop}", args.name))
        })?;
    drop(spinner);
    let mut command = Command::new(&args.command[0]);
    child::die_with_parent(command.args(&args.command[1..]));
    // A group can be ended whole, but only the terminal's own group may read from it.
    let has_own_group = !std::io::stdin().is_terminal();
    if has_own_group {
        command.process_group(0);
    }
    let mut child = command
        .spawn()
        .map_err(|error| Failure::usage(format!("cannot start {program}: {error}")))?;
    if let Some(status) = await_end(&mut child, args.deadline.0, &cancel)? {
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
    let (pid, signal) =
        (Pid::from_child(&child), if has_own_group { kill_process_group } else { kill_process });
    signal(pid, Signal::TERM).map_err(std::io::Error::from)?;
    let has_ended = await_end(&mut child, GRACE, &Cancel::default())?.is_some();
    if has_own_group || !has_ended {
        // Nothing may go on using the resource once the lock is free. By now there may be nobody left.
        let _ = signal(pid, Signal::KILL);
    }
    child.wait()?;
    Ok(Exit::Attention)
}

fn await_end(
    child: &mut Child,
    allowed: Duration,
    cancel: &Cancel,
) -> std::io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || start.elapsed() > allowed || cancel.wait(Duration::from_millis(20)) {
            return Ok(status);
        }
    }
}
