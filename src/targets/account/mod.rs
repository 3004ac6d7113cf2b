//! What note and Substack share.
