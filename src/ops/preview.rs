//! The preview operation.
