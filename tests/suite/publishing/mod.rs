//! note and Substack: the real program against the stand-ins.

mod content;
mod email;
mod faults;
mod handover;
mod login;
mod lost_records;
mod owner;
pub mod scene;
mod sweeps;

pub use self::login::unseen_chrome;
