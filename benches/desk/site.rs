//! site

pub fn run() {}
