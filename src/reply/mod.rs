//! The reply workflow.

use crate::desk::Desk;
use crate::engine::{Chore, Workflow};

/// The workflow, if the desk answers clients.
pub fn workflow(_desk: &Desk) -> Option<Box<dyn Workflow>> {
    None
}

/// The patrol, if the desk answers clients.
pub fn patrol_chore(_desk: &Desk) -> Option<Box<dyn Chore>> {
    None
}
