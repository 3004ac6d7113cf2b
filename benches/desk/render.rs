//! render

pub fn run() {}
