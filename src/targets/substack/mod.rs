//! substack.

use super::Publisher;
use crate::desk::Desk;

/// The publisher, if the settings have a section for it.
pub fn publisher(_desk: &Desk) -> Option<Box<dyn Publisher + '_>> {
    None
}
