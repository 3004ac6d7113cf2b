//! Another program that runs under one of the desk's locks, and can be ended with its children.

use std::io::{self, IsTerminal};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process, kill_process_group};

use crate::child;
use crate::cx::{Cancel, Cx};

/// How long a program may take to end once it has been asked to.
const GRACE: Duration = Duration::from_secs(10);

/// A running program.
#[derive(Debug)]
pub struct Guest {
    child: Child,
    family: Family,
}

/// The processes that end together.
#[derive(Debug)]
enum Family {
    /// A process group of their own.
    Group(Pid),
    /// These and their descendants. Only the terminal's own group may read from it, so a program
    /// on a terminal stays in that group, among processes that must not be signalled.
    Tree(Vec<Pid>),
}

impl Guest {
    /// Starts a program on this process's standard streams.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let is_on_terminal = io::stdin().is_terminal();
        if !is_on_terminal {
            command.process_group(0);
        }
        child::die_with_parent(command);
        let child = command.spawn()?;
        let pid = Pid::from_child(&child);
        let family = if is_on_terminal { Family::Tree(vec![pid]) } else { Family::Group(pid) };
        Ok(Self { child, family })
    }

    /// How it ended, or `None` if it is still running after `allowed` or at `cancel`.
    pub fn wait(&mut self, allowed: Duration, cancel: &Cancel) -> io::Result<Option<ExitStatus>> {
        const LOOK_EVERY: Duration = Duration::from_millis(20);
        let start = Instant::now();
        loop {
            let status = self.child.try_wait()?;
            if status.is_some() || start.elapsed() > allowed || cancel.wait(LOOK_EVERY) {
                return Ok(status);
            }
        }
    }

    /// Asks it and its children to end, and then kills whichever of them has not.
    pub fn end(mut self) -> io::Result<()> {
        self.family.signal(Signal::TERM);
        self.wait(GRACE, &Cancel::default())?;
        self.family.signal(Signal::KILL);
        // The program itself may have left its group.
        self.child.kill()?;
        self.child.wait().map(drop)
    }
}

impl Family {
    /// A process that has ended already needs no signal, so a failure to send one is none.
    fn signal(&mut self, signal: Signal) {
        match self {
            Self::Group(leader) => drop(kill_process_group(*leader, signal)),
            Self::Tree(members) => {
                // They are remembered, since a process whose parent has ended gets another.
                add_descendants(members);
                members.retain(|&pid| getpgid(Some(pid)) == Ok(getpgrp()));
                members.iter().for_each(|&pid| _ = kill_process(pid, signal));
            }
        }
    }
}

/// `ps` is the one list of processes that Linux and macOS have in common.
fn add_descendants(members: &mut Vec<Pid>) {
    let mut ps = Command::new("ps");
    let table = match child::run(ps.args(["-Ao", "pid,ppid"]), &Cx::standalone(GRACE)) {
        Ok(output) => String::from_utf8_lossy_owned(output.stdout),
        Err(stop) => return tracing::warn!("the program's children may live on: {stop}"),
    };
    let row = |line: &str| {
        let mut pids = line.split_whitespace().map(|word| Pid::from_raw(word.parse().ok()?));
        Some((pids.next()??, pids.next()??))
    };
    let mut others: Vec<_> = table.lines().filter_map(row).collect();
    others.retain(|(pid, _)| !members.contains(pid));
    while let Some(at) = others.iter().position(|(_, parent)| members.contains(parent)) {
        members.push(others.swap_remove(at).0);
    }
}
