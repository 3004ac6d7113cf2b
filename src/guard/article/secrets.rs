//! Credentials anywhere in an article's files, whether or not a page would show them.

use std::collections::BTreeSet;

use super::{ARTICLE, MANIFEST, Place, Subject};
use crate::credentials;
use crate::document::text_of;
use crate::problem::Problem;

pub(super) fn inspect(subject: &Subject) -> Vec<Problem> {
    let mut found = Vec::new();
    let mut known = BTreeSet::new();
    for (file, text) in [(ARTICLE, subject.markdown), (MANIFEST, subject.manifest)] {
        let (mut line, mut counted) = (1, 0);
        for credential in credentials::find(text) {
            line += text[counted..credential.range.start].matches('\n').count();
            counted = credential.range.start;
            found.push((Place { file, line }, credential.kind));
            known.insert(credential.kind);
        }
    }

    // Escapes, entities and tags can break up in the source what the page shows whole.
    let blocks = subject.document.all_blocks();
    let runs = blocks.iter().flat_map(|block| {
        let place = Place::in_article(block.line);
        block.runs().into_iter().map(move |run| (place, text_of(run)))
    });
    for (place, text) in runs.chain(subject.labels().map(|(place, text)| (place, text.into()))) {
        let kinds = credentials::find(&text).into_iter().map(|credential| credential.kind);
        found.extend(kinds.filter(|kind| !known.contains(kind)).map(|kind| (place, kind)));
    }

    let remedy = "Remove it, and revoke it if it is real";
    (found.into_iter())
        .map(|(place, kind)| place.finding(format!("this looks like {kind}"), remedy))
        .collect()
}
