//! The agents' interface.
