//! The article guards, the credential scan, fetching pictures, and `check` and `preview`.

mod article;
mod check;
mod credentials;
pub mod faults;
mod fetch;
mod preview;
