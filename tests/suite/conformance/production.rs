//! Conformance of production.
