//! The `henshubu` program.

fn main() {}
