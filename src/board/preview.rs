//! The three copies, for looking at.
