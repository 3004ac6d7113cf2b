//! The blog, against real git repositories.

mod build;
mod bundles;
mod desk;
mod ownership;
mod pages;
mod recovery;
mod remote;
pub mod rig;
