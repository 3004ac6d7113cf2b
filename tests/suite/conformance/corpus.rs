//! Conformance of corpus.
