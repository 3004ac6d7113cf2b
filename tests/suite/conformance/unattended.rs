//! Conformance of unattended.
