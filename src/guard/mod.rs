//! Pure functions from text to findings. No model is asked, and none can overrule them.

pub mod article;
pub mod experience;
pub mod reply;
