//! The reply guards on the conformance sentences.

use henshubu::guard::reply::{check_draft, screen};

use crate::replies::guards::misjudged;
use crate::support::corpus::data;

#[test]
#[ignore = "conformance"]
fn every_solicitation_is_blocked_and_every_harmless_message_passes() {
    let wrong = misjudged(&data("guards/offplatform.tsv"), |message| screen(message).is_some());
    assert_eq!(wrong, [""; 0]);
}

#[test]
#[ignore = "conformance"]
fn every_false_claim_is_blocked_and_every_honest_draft_passes() {
    let wrong = misjudged(&data("guards/claims.tsv"), |draft| !check_draft(draft).is_empty());
    assert_eq!(wrong, [""; 0]);
}
