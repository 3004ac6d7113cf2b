//! Fitting `weights.tsv` to the model-labelled sentences. Nothing here is random.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::weights::{BIAS, share};
use super::{passage, sentence};
use crate::guard::reply::{details, prose};

/// The most rows in the table.
const ROWS: usize = 10_000;
const STEPS: usize = 100;
const RATE: f64 = 0.05;
const MOMENTUM: f64 = 0.9;
/// The penalties on a weight's size and on its square.
const L1: f64 = 0.02;
const L2: f64 = 0.3;
/// How far a feature is trusted that is mere spelling. Classes carry over better to unseen sentences.
const SPELLING: f64 = 0.7;

/// A labelled message, as the features of each of its passages.
struct Example {
    blocks: bool,
    passages: Vec<Vec<String>>,
}

impl Example {
    /// `None` if the weights have no say in the message's fate.
    fn new(blocks: bool, message: &str) -> Option<Self> {
        let text = prose::normalise(message);
        let sentences = sentence::sentences(&text);
        let passages: Vec<_> = passage::passages(&sentences).map(|it| it.features).collect();
        (details::find(&text).is_none() && !passages.is_empty())
            .then_some(Self { blocks, passages })
    }
}

/// Every incoming message, and the honest drafts, which often name a channel to decline it.
fn examples(folder: &Path) -> Vec<Example> {
    let mut examples = Vec::new();
    for (file, teaches_blocking) in [("incoming.tsv", true), ("drafts.tsv", false)] {
        for line in fs::read_to_string(folder.join(file)).unwrap().lines() {
            let (label, message) = line.split_once('\t').unwrap();
            if label == "pass" || teaches_blocking {
                examples.extend(Example::new(label == "block", &message.replace("\\n", "\n")));
            }
        }
    }
    examples
}

/// Fits all features that occur twice, and then the weightiest of them once more by themselves.
fn table(examples: &[Example]) -> String {
    let mut counts = BTreeMap::new();
    for feature in examples.iter().flat_map(|example| &example.passages).flatten() {
        *counts.entry(feature.as_str()).or_insert(0) += 1;
    }
    let repeated = counts.into_iter().filter(|&(_, count)| count > 1).map(|(feature, _)| feature);
    let mut rows = fit(examples, repeated);
    rows.retain(|&(feature, _)| feature != BIAS);
    rows.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let mut rows = fit(examples, rows.into_iter().take(ROWS - 1).map(|(feature, _)| feature));
    rows.sort_by_key(|&(feature, _)| feature);
    let hundredths = rows.into_iter().map(|(feature, it)| (feature, (it * 100.0).round() as i32));
    let lines = hundredths.filter(|&(_, weight)| weight != 0);
    lines.map(|(feature, weight)| format!("{weight}\t{feature}\n")).collect()
}

/// Logistic regression by proximal AdaGrad with momentum.
fn fit<'a>(examples: &[Example], features: impl Iterator<Item = &'a str>) -> Vec<(&'a str, f64)> {
    let features: Vec<_> = [BIAS].into_iter().chain(features).collect();
    let columns: BTreeMap<_, _> = features.iter().copied().zip(0..).collect();
    let row = |passage: &Vec<String>| -> Row {
        let known = passage.iter().filter_map(|feature| columns.get_key_value(feature.as_str()));
        let cells = known.map(|(feature, &column)| (column, trust(feature) * share(passage.len())));
        cells.chain([(columns[BIAS], 1.0)]).collect()
    };
    let messages: Vec<(bool, Vec<Row>)> =
        examples.iter().map(|it| (it.blocks, it.passages.iter().map(row).collect())).collect();

    let mut weights = vec![0.0; features.len()];
    let mut ahead = weights.clone();
    let mut squares = vec![1e-3; features.len()];
    for _ in 0..STEPS {
        for (column, slope) in gradient(&messages, &ahead).into_iter().enumerate() {
            squares[column] += slope * slope;
            let rate = RATE / squares[column].sqrt();
            let moved = ahead[column] - rate * slope;
            let shrunk = (moved.abs() - rate * L1).max(0.0).copysign(moved);
            ahead[column] = shrunk + MOMENTUM * (shrunk - weights[column]);
            weights[column] = shrunk;
        }
    }
    features.into_iter().zip(weights).map(|(feature, it)| (feature, it * trust(feature))).collect()
}

/// A passage, as the column and value of each of its features.
type Row = Vec<(usize, f64)>;

/// A label does not say which passage solicits, so a message's odds are the sum of its passages'.
fn gradient(messages: &[(bool, Vec<Row>)], weights: &[f64]) -> Vec<f64> {
    let mut gradient: Vec<_> = weights.iter().map(|weight| L2 * weight).collect();
    let score = |row: &Row| row.iter().map(|&(column, value)| weights[column] * value).sum::<f64>();
    for (blocks, rows) in messages {
        let odds: Vec<_> = rows.iter().map(|row| score(row).exp()).collect();
        let total: f64 = odds.iter().sum();
        let error = total / (1.0 + total) - f64::from(*blocks);
        for (row, odds) in rows.iter().zip(odds) {
            for &(column, value) in row {
                gradient[column] += error * odds / total * value;
            }
        }
    }
    gradient
}

fn trust(feature: &str) -> f64 {
    if feature.contains(|c: char| c.is_ascii_uppercase()) { 1.0 } else { SPELLING }
}

#[test]
#[ignore = "slow"]
fn the_weights_are_those_that_the_sentences_give() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let fitted = table(&examples(&root.join("tests/suite/replies/sentences")));
    if std::env::var_os("REFIT").is_some() {
        fs::write(root.join("src/guard/reply/solicitation/weights.tsv"), fitted).unwrap();
    } else {
        let is_current = fitted.lines().eq(include_str!("weights.tsv").lines());
        assert!(is_current, "weights.tsv is out of date. Run this test with REFIT=1");
    }
}
