//! The desk on disk.

pub mod templates;
