//! The page check.
