//! The regenerate operation.
