//! One protocol client for each outside thing. None of them knows about packages or workflows.

pub mod browser;
pub mod calendar;
pub mod comfyui;
pub mod fetch;
pub mod git;
pub mod http;
pub mod llm;
pub mod mail;
pub mod note;
pub mod session;
pub mod substack;
pub mod webhook;
