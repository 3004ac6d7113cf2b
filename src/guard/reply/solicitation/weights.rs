//! What each feature says for or against a passage being a solicitation.

use std::collections::HashMap;

/// The row that counts for every passage.
pub const BIAS: &str = "BIAS";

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

    /// The log-odds, in hundredths, that a passage with these features is a solicitation.
    pub fn score(&self, features: &[String]) -> f64 {
        let weight = |feature: &str| self.0.get(feature).copied().unwrap_or(0);
        let sum: i32 = features.iter().map(|feature| weight(feature)).sum();
        f64::from(weight(BIAS)) + f64::from(sum) * share(features.len())
    }
}

/// How much each of `count` features counts, so that long and short passages score alike.
pub fn share(count: usize) -> f64 {
    const TYPICAL: f64 = 100.0;
    (TYPICAL / count as f64).sqrt()
}
