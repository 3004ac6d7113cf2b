//! Markdown as a typed tree.
