//! Claims of experience in written text.
