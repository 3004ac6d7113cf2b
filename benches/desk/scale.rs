//! scale

pub fn run() {}
