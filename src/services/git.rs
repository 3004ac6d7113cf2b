//! The git client.
