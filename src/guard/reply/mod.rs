//! Guards on messages and replies.
