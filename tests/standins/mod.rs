//! Loopback stand-ins for the services that cannot run in a test. None is part of the product.

#![allow(dead_code, reason = "the tests, the benchmarks and the rehearsal each use a part")]

pub mod comfyui;
pub mod crowdworks;
pub mod llm;
pub mod note;
pub mod server;
pub mod substack;
pub mod webhook;
