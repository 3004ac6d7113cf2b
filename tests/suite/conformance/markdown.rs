//! Conformance of markdown.
