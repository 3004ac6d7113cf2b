//! The copies of a document.
