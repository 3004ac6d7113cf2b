//! The init operation.
