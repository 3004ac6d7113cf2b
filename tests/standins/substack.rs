//! A stand-in for substack.
