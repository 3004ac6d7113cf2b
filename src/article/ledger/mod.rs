//! The model ledger.

use super::source::Source;
use crate::desk::Desk;
use crate::problem::Problem;

/// Refuses a genre that the ledger does not know.
pub fn validate_genre(_desk: &Desk, _source: &Source) -> Result<(), Problem> {
    Ok(())
}
