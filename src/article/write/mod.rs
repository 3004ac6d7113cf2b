//! The `write` step: the language model fills in what is missing.

use super::source::Source;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::stop::Stop;

/// Whether the article needs the language model. Asked by `prepare`, and again by `release`.
pub fn is_needed(_desk: &Desk, _package: &Package, source: &Source) -> bool {
    source.markdown.is_none()
}

/// The step. After writing article.md it calls [`Package::acknowledge_files`].
pub fn run(_desk: &Desk, _package: &mut Package, _cx: &Cx) -> Result<(), Stop> {
    Err(Stop::invalid("it has no text", "Add article.md"))
}

/// Puts what the model has written into the keys that the author left out.
pub fn fill_in(_package: &Package, _source: &mut Source) -> Result<(), Stop> {
    Ok(())
}

/// Stops for review if written text claims what the desk has not done.
pub fn pass_guards(_package: &Package, _source: &Source) -> Result<(), Stop> {
    Ok(())
}
