//! Conformance of publishing.
