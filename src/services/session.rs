//! A logged-in session.
