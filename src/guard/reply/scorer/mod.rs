//! A logistic regression over a passage's wording, for what is too various for rules.
//!
//! Its tables are fitted to the test suite's model-labelled sentences, and compiled in.

#[cfg(test)]
pub mod fit;

use std::collections::HashMap;

/// The row that counts for every passage.
const BIAS: &str = "BIAS";

/// A table of `weight`, tab, `feature` lines. A positive weight speaks for blocking.
pub struct Weights<'a>(HashMap<&'a str, i32>);

impl<'a> Weights<'a> {
    /// Reads a table that `fit` has written.
    pub fn parse(table: &'a str) -> Self {
        let row = |line: &'a str| {
            let (weight, feature) = line.split_once('\t')?;
            Some((feature, weight.parse().ok()?))
        };
        Self(table.lines().map(|line| row(line).expect("the table is generated")).collect())
    }

    /// The log-odds, in hundredths, that a passage with these features should be blocked.
    pub fn score(&self, features: &[String]) -> f64 {
        let weight = |feature: &str| self.0.get(feature).copied().unwrap_or(0);
        let sum: i32 = features.iter().map(|feature| weight(feature)).sum();
        f64::from(weight(BIAS)) + f64::from(sum) * share(features.len())
    }
}

/// Each run of up to three tokens, with `^` before the first token and `$` after the last.
pub fn runs(tokens: &[&str]) -> Vec<String> {
    let tokens = [&["^"], tokens, &["$"]].concat();
    (1..=3).flat_map(|length| tokens.windows(length)).map(|run| run.join(" ")).collect()
}

/// How much each of `count` features counts, so that long and short passages score alike.
fn share(count: usize) -> f64 {
    const TYPICAL: f64 = 100.0;
    (TYPICAL / count as f64).sqrt()
}
