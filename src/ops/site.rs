//! The site operation.
