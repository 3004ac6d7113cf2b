//! Queues, locks and backoff. The engine moves packages along their routes and knows no workflow.
//!
//! The code is blocking, with one thread for each resource and one for each chore. They meet in the
//! [`Hub`]. Everything that matters is on disk after each step, so stopping at any moment is safe.

mod auditor;
mod backoff;
mod chore;
mod clerk;
mod command;
pub mod events;
pub mod heartbeat;
mod hub;
mod queue;
mod settle;
mod standing;
mod supervisor;
mod worker;
mod workflow;

pub use chore::{Bell, Chore, Next, Round};
pub use hub::Hub;
pub use queue::{Pause, Trouble};
pub use settle::peek;
pub use supervisor::{Mode, run};
pub use workflow::{Job, Lane, Step, Workflow, Workflows};
