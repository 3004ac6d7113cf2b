//! The production line: the language model, ComfyUI, and making a picture again.

mod clients;
mod gpu;
mod ledger;
mod pictures;
mod regenerate;
mod scene;
mod sweeps;
mod writing;
