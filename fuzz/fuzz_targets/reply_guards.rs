//! The reply guards read any text, and what would stop a client's message stops a draft too.

#![no_main]

use henshubu::guard::reply;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let in_draft = reply::check_draft(text);
    assert!(reply::screen(text).is_none_or(|hit| in_draft.contains(&hit)));
    reply::find_date(text);
});
