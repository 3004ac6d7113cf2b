//! The board, and the local blog beside it. Pages are rendered here, from `templates/board/`.

mod access;
mod detail;
mod files;
mod overview;
mod page;
pub mod preview;
mod server;
mod steer;

pub use server::Server;
