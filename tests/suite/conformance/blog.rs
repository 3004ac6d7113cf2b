//! Conformance of blog.
