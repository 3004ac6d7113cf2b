//! A stand-in for note.
