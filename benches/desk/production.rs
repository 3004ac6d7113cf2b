//! production

pub fn run() {}
