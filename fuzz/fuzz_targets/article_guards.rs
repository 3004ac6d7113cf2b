//! The guards place every finding within its file, and redaction leaves the rest of a text alone.

#![no_main]

use henshubu::desk::settings::guards::{Guards, Host};
use henshubu::guard::article::{self, Subject};
use henshubu::yaml::values::List;
use henshubu::{credentials, document};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let found = credentials::find(text);
    assert!(found.is_sorted_by(|one, next| one.range.end <= next.range.start));
    assert_eq!(credentials::redact(text) == text, found.is_empty());

    let Ok(document) = document::parse(text) else { return };
    let title = text.lines().next().unwrap_or_default();
    let hosts = ["denied.example", title].into_iter().flat_map(str::parse::<Host>);
    let guards = Guards { deny_hosts: List(hosts.collect()), ..Guards::default() };
    let subject = Subject {
        markdown: text,
        document: &document,
        title,
        description: document.front.description.as_deref(),
        tags: &document.front.tags,
        genre: None,
        manifest: "",
    };
    let findings = article::inspect(&subject, &guards);
    assert!(findings.len() >= found.len().min(1));
    let lines = 1..=text.split(['\n', '\r']).count();
    for finding in findings {
        assert!(finding.line.is_some_and(|line| lines.contains(&line)), "{finding}");
    }
});
