//! The service operation.
