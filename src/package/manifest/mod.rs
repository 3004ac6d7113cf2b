//! `manifest.yaml`: the author's keys, which say what to publish, and the desk's, which say how far
//! that has come.

mod file;
mod keys;
mod rev;

pub use file::{DESK_KEYS, FILE, ManifestFile, NAMES, Shown};
pub use keys::{Audience, Cover, Illustration, Manifest, NoteOptions, SubstackOptions};
pub use rev::Rev;
