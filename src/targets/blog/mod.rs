//! The blog.

use super::{LocalBlog, Publisher};
use crate::desk::Desk;

/// The blog's publisher.
pub fn publisher<'a>(_desk: &'a Desk, _local: &'a LocalBlog) -> Box<dyn Publisher + 'a> {
    unreachable!("no workflow publishes yet")
}
