//! Notifications.

use crate::desk::Desk;
use crate::engine::Chore;

/// The chore that sends them.
pub fn chore(_desk: &Desk) -> Option<Box<dyn Chore>> {
    None
}
