//! Reading Markdown, and the copies that are rendered from it.

mod comments;
mod front_matter;
mod generators;
mod lowering;
pub mod note_dialect;
pub mod oracle;
mod outline;
pub mod properties;
mod reading;

use henshubu::document::{self, Document};
use henshubu::render::{self, Assets};
use henshubu::target::Target;

pub fn read(markdown: &str) -> Document {
    document::parse(markdown).unwrap()
}

/// The body of one copy, offline.
pub fn copy(markdown: &str, to: Target) -> String {
    render::render(&read(markdown), to, &Assets::default()).body
}

/// Asserts that each source gives its result, and shows all that do not.
#[track_caller]
fn assert_all(result: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(source, expected)| {
        let found = result(source);
        (found != *expected)
            .then(|| format!("{source:?}\n  expected {expected}\n  found    {found}\n"))
    });
    let report: String = wrong.collect();
    assert!(report.is_empty(), "{report}");
}
