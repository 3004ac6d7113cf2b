//! Running another program under a deadline, so that it cannot outlive the desk.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::cx::Cx;
use crate::files::{Doing, Stamp, optional};
use crate::kill_point;
use crate::stop::Stop;

/// Runs `command` to its end and collects what it printed. At the deadline or on cancellation it is
/// ended together with its own children. It inherits none of the desk's secrets.
pub fn run(command: &mut Command, cx: &Cx) -> Result<Output, Stop> {
    cx.check()?;
    let program = command.get_program().display().to_string();
    withhold_secrets(command);
    die_with_parent(command);
    let mut child = command
        .process_group(0)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(|error| {
            Stop::outage(format!("cannot start {program}: {error}. Is it installed?"))
        })?;
    let group = Pid::from_child(&child);
    let (stdout, stderr) = (drain(child.stdout.take()), drain(child.stderr.take()));
    let (done, finished) = mpsc::channel();
    thread::spawn(move || {
        let collect = |pipe: thread::JoinHandle<_>| pipe.join().unwrap_or_default();
        let output = child.wait().map(|status| Output {
            status,
            stdout: collect(stdout),
            stderr: collect(stderr),
        });
        done.send(output).is_ok()
    });
    loop {
        if let Ok(output) = finished.recv_timeout(Duration::from_millis(50)) {
            kill_point::pass(&program);
            return Ok(output?);
        }
        if let Err(stop) = cx.check() {
            // A polite signal first lets git take its lock files away. The group may be gone by now.
            let _ = kill_process_group(group, Signal::TERM);
            if finished.recv_timeout(Duration::from_secs(2)).is_err() {
                let _ = kill_process_group(group, Signal::KILL);
            }
            return Err(match stop {
                Stop::Later(why) => Stop::outage(format!("{program} was ended: {why}")),
                other => other,
            });
        }
    }
}

/// Removes a lock file that a killed git has left. One that is in use changes or goes within moments.
pub fn clear_git_lock(lock: &Path, cx: &Cx) -> Result<(), Stop> {
    const PATIENCE: Duration = Duration::from_secs(2);
    let Some(file) = optional(lock.symlink_metadata())? else { return Ok(()) };
    let age = file.modified()?.elapsed().unwrap_or_default();
    cx.sleep(PATIENCE.saturating_sub(age))?;
    if Stamp::at(lock) == Stamp::of(&file) {
        tracing::warn!("removing the stale lock {}", lock.display());
        optional(std::fs::remove_file(lock)).doing("remove", lock)?;
    }
    Ok(())
}

/// Keeps the desk's own environment variables from a child.
pub fn withhold_secrets(command: &mut Command) {
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"HENSHUBU_") {
            command.env_remove(name);
        }
    }
}

/// Has the kernel end the child when the thread that started it dies.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "the standard library has no safe hook between fork and exec")]
pub fn die_with_parent(command: &mut Command) {
    let ask = || rustix::process::set_parent_process_death_signal(Some(Signal::TERM));
    // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(move || ask().map_err(io::Error::from)) };
}

/// Only Linux can promise this. Elsewhere an orphan ends when it next writes to its closed pipes.
#[cfg(not(target_os = "linux"))]
pub fn die_with_parent(_command: &mut Command) {}

fn drain(pipe: Option<impl Read + Send + 'static>) -> thread::JoinHandle<Vec<u8>> {
    thread::spawn(move || {
        let mut bytes = Vec::new();
        // What was read before a failure is still the best account of what the child said.
        let _: Option<io::Result<_>> = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        bytes
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_that_overruns_is_ended() {
        let cx = Cx::standalone(Duration::from_millis(50));
        let stop = run(Command::new("sleep").arg("600"), &cx).unwrap_err();
        assert!(stop.to_string().starts_with("sleep was ended"), "{stop}");
    }
}
