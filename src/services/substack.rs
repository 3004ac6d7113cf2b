//! The substack client.
