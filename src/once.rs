//! Never twice.
