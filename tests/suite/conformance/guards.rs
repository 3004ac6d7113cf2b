//! Conformance of guards.
