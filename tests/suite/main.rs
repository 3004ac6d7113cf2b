//! Every integration test, in one binary so that the crate is linked once.
//!
//! Plain `cargo test` runs the quick ones. Tests marked `#[ignore]` need Chrome, Dovecot or some
//! time, and run in `make test`; those in `conformance` need outside data or programs, and run in
//! `make conformance`.

#[path = "../standins/mod.rs"]
mod standins;
mod support;

mod blog;
mod conformance;
mod desk;
mod guards;
mod markdown;
mod page_check;
mod production;
mod publishing;
mod replies;
mod unattended;
