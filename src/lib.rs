//! An editorial desk for writing agents: a folder dropped into `inbox/` is written, illustrated and
//! published exactly once, until a real browser can read it.
//!
//! The modules stand on floors, listed here from the ground up, and import only from their own
//! floor or below. `docs/architecture.md` explains the design.

// Floor 0: small things that everything uses.
pub mod child;
pub mod clock;
pub mod credentials;
pub mod cx;
pub mod durable;
pub mod files;
pub mod hash;
pub mod kill_point;
pub mod limits;
pub mod problem;
pub mod record;
pub mod stop;
pub mod target;
pub mod text;
pub mod yaml;

// Floor 1: the data, in memory and on disk.
pub mod desk;
pub mod document;
pub mod package;
pub mod picture;

// Floor 2: renderers, guards, protocol clients, and the never-twice rule.
pub mod guard;
pub mod once;
pub mod render;
pub mod services;

// Floor 3: the queues, the places of publication, and the page check.
pub mod engine;
pub mod readable;
pub mod targets;

// Floor 4: the workflows.
pub mod alerts;
pub mod article;
pub mod intake;
pub mod reply;

// Floor 5: what the fronts call.
pub mod ops;

// Floor 6: the fronts.
pub mod board;
pub mod cli;
pub mod mcp;
