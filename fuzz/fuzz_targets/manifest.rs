//! Whatever a manifest holds, an edit by the desk is refused or changes its own keys and no others.
//!
//! The input is a manifest, then perhaps a NUL and the text to write into `problem`.

#![no_main]

use std::fs;

use henshubu::package::manifest::{DESK_KEYS, FILE, ManifestFile, Rev, Shown};
use henshubu::package::state::State;
use henshubu::problem::Problem;
use henshubu::text;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (source, problem) = input.split_once('\0').unwrap_or((input, "two\nlines: # here"));
    let Ok(manifest) = saved(source) else { return };
    let keys = |manifest: &ManifestFile| manifest.keys().ok().map(|keys| keys.digest());

    let (state, rev) = (State::NeedsReview, Rev::new("id", 7, State::NeedsReview));
    let shown = Shown {
        state,
        problem: Some(problem.split('\n').map(text::one_line).collect::<Vec<_>>().join("\n")),
        retry_at: None,
        urls: [("blog".into(), "https://blog.example/posts/a/".into())].into(),
    };
    if let Ok(edited) = manifest.showing(&shown, &rev) {
        let edited = saved(&edited).unwrap();
        assert_eq!((edited.word(), edited.rev()), (Some(state.word()), Some(rev)));
        assert_eq!(keys(&edited), keys(&manifest));
    }
    if let Ok(edited) = manifest.without(&DESK_KEYS) {
        let edited = saved(&edited).unwrap();
        assert_eq!((edited.word(), edited.rev()), (None, None));
        assert_eq!(keys(&edited), keys(&manifest));
    }
});

fn saved(text: &str) -> Result<ManifestFile, Problem> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(FILE), text).unwrap();
    ManifestFile::read(folder.path())
}
