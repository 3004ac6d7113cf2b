//! The board, and the local blog beside it.

pub mod preview;
mod server;

pub use server::Server;
