//! Plain-words explanations of unexpected errors.

use super::route::Task;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::stop::Stop;

/// The stop, with the model's explanation if the owner has asked for those.
pub fn annotate(_desk: &Desk, _package: &Package, _task: Task, stop: Stop, _cx: &Cx) -> Stop {
    stop
}
