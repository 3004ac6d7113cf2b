//! The reply workflow.
