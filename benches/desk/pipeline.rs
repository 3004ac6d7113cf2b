//! pipeline

pub fn run() {}
