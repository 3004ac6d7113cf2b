//! What the command line, the board and MCP call. Presenting the results is left to them.

pub mod adopt;
pub mod board_token;
mod borrow;
pub mod check;
pub mod doctor;
pub mod gather;
pub mod guest;
pub mod init;
pub mod login;
pub mod office;
pub mod preview;
pub mod regenerate;
pub mod render;
pub mod replies;
pub mod service;
pub mod site;
pub mod status;
pub mod steer;
pub mod submit;
pub mod verify;
pub mod wiring;
