//! The fetch client.
