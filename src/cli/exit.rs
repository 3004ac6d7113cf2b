//! How a command ends.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use crate::desk::secrets;
use crate::problem::Problem;
use crate::stop::Stop;

/// The end of a command that did its job.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    /// All is well.
    Well,
    /// A package or a check needs attention.
    Attention,
    /// The exit status of another program, passed on.
    Passed(u8),
}

impl Exit {
    /// [`Self::Attention`] if `needed`.
    pub fn attention_if(needed: bool) -> Self {
        if needed { Self::Attention } else { Self::Well }
    }
}

/// The end of a command that could not.
#[derive(Debug)]
pub enum Failure {
    /// Wrong usage or settings.
    Usage(String),
    /// Anything else.
    Fault(String),
    /// The reader of the output has left, as `head` does. That is no error.
    ClosedPipe,
}

impl Failure {
    /// Wrong usage or settings.
    pub fn usage(why: impl Display) -> Self {
        Self::Usage(why.to_string())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Fault(problem.to_string())
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Fault(stop.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::BrokenPipe {
            Self::ClosedPipe
        } else {
            Self::Fault(error.to_string())
        }
    }
}

/// Says on stderr what went wrong.
pub fn complain(about: impl Display) {
    super::terminal::say(format_args!("henshubu: {}", secrets::redact(&about.to_string())));
}

/// Reports a failure, and gives the process's exit status.
pub fn conclude(end: Result<Exit, Failure>) -> ExitCode {
    if let Err(Failure::Usage(why) | Failure::Fault(why)) = &end {
        complain(why);
    }
    ExitCode::from(match end {
        Ok(Exit::Well) | Err(Failure::ClosedPipe) => 0,
        Ok(Exit::Attention) | Err(Failure::Fault(_)) => 1,
        Err(Failure::Usage(_)) => 2,
        Ok(Exit::Passed(status)) => status,
    })
}
