//! A stand-in for crowdworks.
