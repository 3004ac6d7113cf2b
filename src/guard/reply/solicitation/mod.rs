//! Sentences that invite us elsewhere, as opposed to those about a job that involves a messenger.
//!
//! The plainest invitations are caught by rule. The rest are too various for rules, so their
//! wording is scored: [`names`] undoes disguises, [`vocabulary`] classes the words, and [`passage`]
//! lists the features that `weights.tsv` weighs.

mod names;
mod negation;
mod passage;
mod sentence;
mod vocabulary;

use std::sync::LazyLock;

use super::pattern::{OR, Pattern};
use super::scorer::Weights;

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights.tsv")));

/// An invitation to a messenger that no other words in its sentence can excuse.
static PLAIN: Pattern = Pattern::new(&[
    r"[MR](?:の(?:ほう|方))?(?:で|にて|に|へ|まで)ご?(?:連絡|やり[取と]り)を?
        |(?:^|[、は ])(?:[MR] ?(?:の?id)?|[おご]?(?:連絡先|電話番号|メールアドレス|メアド))を?(?:教えて|お知らせ|ご教示|交換)",
    r"(?:して|させて)?(?:ください|下さい|お願い(?:いた|致)?します)|しましょう|しませんか",
    r"[^\p{L}」』]*$",
    OR,
    // An item of a questionnaire.
    r"(?:ご回答|お答え|教えて|お知らせ|ご教示)[^・]{0,12}・+ ?(?:M ?の?id|[おご]?(?:連絡先|電話番号|携帯番号|メールアドレス))[: ]*$",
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::reply::details;
    use crate::guard::reply::scorer::fit::{self, Example};

    /// `None` if the weights have no say in the message's fate.
    fn example((blocks, text): (bool, String)) -> Option<Example> {
        let sentences = sentence::sentences(&text);
        let passages: Vec<_> = passage::passages(&sentences).map(|it| it.features).collect();
        (details::find(&text).is_none() && !passages.is_empty())
            .then_some(Example { blocks, passages })
    }

    /// Classes, which are written in capitals, carry over better than mere spelling.
    fn trust(feature: &str) -> f64 {
        if feature.contains(|c: char| c.is_ascii_uppercase()) { 1.0 } else { 0.7 }
    }

    #[test]
    #[ignore = "slow"]
    fn the_weights_are_fitted_to_the_sentences() {
        // Honest drafts teach it too: they often name a channel to decline it.
        let honest = fit::labelled("drafts.tsv").into_iter().filter(|(blocks, _)| !blocks);
        let messages = fit::labelled("incoming.tsv").into_iter().chain(honest);
        fit::assert_fitted("solicitation", &Vec::from_iter(messages.filter_map(example)), trust);
    }
}
