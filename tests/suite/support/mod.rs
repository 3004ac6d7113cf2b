//! What the tests and benchmarks share.

#![allow(dead_code, reason = "the tests, the benchmarks and the rehearsal each use a part")]

pub mod corpus;
pub mod tools;
