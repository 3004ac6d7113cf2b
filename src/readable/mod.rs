//! The page check: whether a stranger can read an article at its address.
//!
//! Looking and judging are apart. Chrome, or for a quick answer the served HTML, yields a plain
//! account of what a page shows, and one set of rules compares that with what is [`Expected`].

mod expected;
mod judge;
mod page;
mod rendered;
mod report;
mod served;

pub use self::expected::{Expected, Site};
pub use self::rendered::{SCRIPT, check};
pub use self::report::{Defect, Kind, Report, Screenshots, Viewport};
pub use self::served::{fetch, over_http};
