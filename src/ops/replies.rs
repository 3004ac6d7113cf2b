//! The replies operation.
