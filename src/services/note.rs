//! The note client.
