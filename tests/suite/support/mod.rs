//! What the tests and benchmarks share.

#![allow(
    dead_code,
    unused_imports,
    reason = "the tests, the benchmarks and the rehearsal each use a part"
)]

pub mod corpus;
mod desk;
pub mod samples;
pub mod sweep;
pub mod tools;

pub use desk::{Daemon, Outcome, TestDesk, eventually, finish, seal};
