//! The article workflow.
