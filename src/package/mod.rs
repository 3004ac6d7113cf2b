//! A package on disk.
