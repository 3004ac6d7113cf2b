//! The doctor operation.
