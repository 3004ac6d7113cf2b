//! The audit log.

/// The last sound copy of a package's file.
pub fn last_copy(_folder: &std::path::Path, _relative: &str) -> Option<Vec<u8>> {
    None
}
