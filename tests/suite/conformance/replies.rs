//! Conformance of replies.
