//! Fitting a `weights.tsv` to the model-labelled sentences. Nothing here is random.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::{BIAS, share};
use crate::guard::reply::prose;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The most rows in the table.
const ROWS: usize = 10_000;
const STEPS: usize = 100;
const RATE: f64 = 0.05;
const MOMENTUM: f64 = 0.9;
/// The penalties on a weight's size and on its square.
const L1: f64 = 0.02;
const L2: f64 = 0.3;

/// A labelled message, as the features of each of its passages.
pub struct Example {
    pub blocks: bool,
    pub passages: Vec<Vec<String>>,
}

/// How far a feature's weight may be trusted to carry over to unseen sentences.
pub type Trust = fn(&str) -> f64;

/// Whether each line of one of the test suite's tables is to be blocked, and its normalised text.
pub fn labelled(table: &str) -> Vec<(bool, String)> {
    let path = Path::new(ROOT).join("tests/suite/replies/sentences").join(table);
    let labelled = |line: &str| {
        let (label, text) = line.split_once('\t').unwrap();
        (label == "block", prose::normalise(&text.replace("\\n", "\n")))
    };
    fs::read_to_string(path).unwrap().lines().map(labelled).collect()
}

/// Checks that a guard's `weights.tsv` is what `examples` give. With `REFIT` set, makes it so.
pub fn assert_fitted(guard: &str, examples: &[Example], trust: Trust) {
    let path = Path::new(ROOT).join("src/guard/reply").join(guard).join("weights.tsv");
    let fitted = table(examples, trust);
    if std::env::var_os("REFIT").is_some() {
        fs::write(path, fitted).unwrap();
    } else {
        let is_current = fitted.lines().eq(fs::read_to_string(&path).unwrap().lines());
        assert!(is_current, "{} is out of date. Run this test with REFIT=1", path.display());
    }
}

/// Fits all features that occur twice, and then the weightiest of them once more by themselves.
fn table(examples: &[Example], trust: Trust) -> String {
    let mut counts = BTreeMap::new();
    for feature in examples.iter().flat_map(|example| &example.passages).flatten() {
        *counts.entry(feature.as_str()).or_insert(0) += 1;
    }
    let repeated = counts.into_iter().filter(|&(_, count)| count > 1).map(|(feature, _)| feature);
    let mut rows = fit(examples, trust, repeated);
    rows.retain(|&(feature, _)| feature != BIAS);
    rows.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    let mut rows =
        fit(examples, trust, rows.into_iter().take(ROWS - 1).map(|(feature, _)| feature));
    rows.sort_by_key(|&(feature, _)| feature);
    let hundredths = rows.into_iter().map(|(feature, it)| (feature, (it * 100.0).round() as i32));
    let lines = hundredths.filter(|&(_, weight)| weight != 0);
    lines.map(|(feature, weight)| format!("{weight}\t{feature}\n")).collect()
}

/// Logistic regression by proximal AdaGrad with momentum.
fn fit<'a>(
    examples: &[Example],
    trust: Trust,
    features: impl Iterator<Item = &'a str>,
) -> Vec<(&'a str, f64)> {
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

/// A label does not say which passage offends, so a message's odds are the sum of its passages'.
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
