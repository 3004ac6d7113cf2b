//! Sentences that invite us elsewhere, as opposed to those about a job that involves a messenger.
//!
//! The plainest invitations are caught by rule. The rest are too various for rules, so a logistic
//! regression weighs their wording: [`names`] undoes disguises, [`vocabulary`] classes the words,
//! [`passage`] lists features, and [`weights`] adds up what `weights.tsv` gives for them. That table
//! is fitted to the model-labelled sentences of the test suite by the test in `fit.rs`.

#[cfg(test)]
mod fit;
mod names;
mod negation;
mod passage;
mod sentence;
mod vocabulary;
mod weights;

use std::sync::LazyLock;

use self::weights::Weights;
use super::pattern::{OR, Pattern};

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights.tsv")));

/// An invitation to a messenger that no other words in its sentence can excuse.
static PLAIN: Pattern = Pattern::new(&[
    r"[MR](?:の(?:ほう|方))?(?:で|にて|に|へ|まで)ご?(?:連絡|やり[取と]り)を?
        |(?:^|[、は ])(?:[MR] ?(?:の?id)?|[おご]?(?:連絡先|電話番号|メールアドレス|メアド))を?(?:教えて|お知らせ|ご教示|交換)",
    r"(?:して|させて)?(?:ください|下さい|お願い(?:いた|致)?します)|しましょう|しませんか",
    r"[^\p{L}」』]*$",
    OR,
    r"(?:^|, |\b(?:please|just|so) )(?:add|message|contact|text|reach) me (?:on|via) M",
]);

/// The first sentence of a normalised text that invites us off the platform.
pub fn find(text: &str) -> Option<&str> {
    let sentences = sentence::sentences(text);
    let plain = sentences.iter().find(|sentence| PLAIN.is_match(&sentence.marked));
    plain.map(|sentence| sentence.text).or_else(|| {
        passage::passages(&sentences)
            .find(|passage| WEIGHTS.score(&passage.features) > 0.0)
            .map(|passage| passage.sentence)
    })
}
