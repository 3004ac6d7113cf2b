//! A second opinion on a sentence of a draft, for the claims and promises that no rule foresaw.
//!
//! It can only object. Its `weights.tsv` is fitted to the test suite's `drafts.tsv`.

use std::sync::LazyLock;

use super::pattern::Pattern;
use super::scorer::{Weights, runs};

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights.tsv")));
/// An English word or a number, or else one character. Endings stay, since they show the tense.
static UNIT: Pattern = Pattern::new(&[r"[a-z]+(?:'[a-z]+)?|\d+|[^\s\p{Cc}]"]);

/// The log-odds, in hundredths, above which it objects. The rules have caught the plain cases, so
/// what is left is mostly honest, and even odds would stop too much of it.
const SURE: f64 = 200.0;
/// What stands for any word that carries meaning rather than grammar.
const CONTENT: &str = "N";

/// Whether a normalised sentence is worded like a claim or a promise.
pub fn is_likely(sentence: &str) -> bool {
    WEIGHTS.score(&features(sentence)) > SURE
}

/// Reads the sentence twice: as it is spelt, and as its grammar alone.
fn features(sentence: &str) -> Vec<String> {
    let unit = |unit| if str::starts_with(unit, |c: char| c.is_ascii_digit()) { "0" } else { unit };
    let spelt: Vec<_> = UNIT.find_iter(sentence).map(|found| unit(found.as_str())).collect();
    let mut outline: Vec<_> = spelt.iter().map(|unit| part_played(unit)).collect();
    outline.dedup_by(|a, b| *a == CONTENT && *b == CONTENT);
    let mut features = [runs(&spelt), runs(&outline)].concat();
    features.sort_unstable();
    features.dedup();
    features
}

fn part_played(unit: &str) -> &str {
    if unit.len() > 4 && unit.ends_with("ed") {
        "PAST"
    } else if unit.len() > 5 || unit.starts_with(|c| matches!(c, 'ァ'..='ー' | '一'..='鿿')) {
        CONTENT
    } else {
        unit
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::reply::scorer::fit::{self, Example};
    use crate::guard::reply::{broken_by, prose};

    /// Where a rule has found the sentence that offends, the greetings around it take no blame.
    fn example((blocks, text): (bool, String)) -> Example {
        let (offending, others): (Vec<_>, Vec<_>) =
            prose::sentences(&text).partition(|sentence| !broken_by(sentence).is_empty());
        let sentences = if offending.is_empty() { others } else { offending };
        Example { blocks, passages: sentences.into_iter().map(features).collect() }
    }

    #[test]
    #[ignore = "slow"]
    fn the_weights_are_fitted_to_the_sentences() {
        let examples: Vec<_> = fit::labelled("drafts.tsv").into_iter().map(example).collect();
        fit::assert_fitted("overreach", &examples, |_| 1.0);
    }
}
