//! page_check

pub fn run() {}
