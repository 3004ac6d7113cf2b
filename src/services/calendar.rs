//! The calendar client.
