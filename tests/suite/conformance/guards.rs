//! The guards against real articles: few are stopped, and no fault planted in one gets through.

use henshubu::problem::{self, Problem};
use rayon::prelude::*;

use crate::guards::faults::{self, inspect};
use crate::support::corpus;

#[test]
#[ignore = "conformance"]
fn the_guards_stop_at_most_two_in_a_hundred_real_articles() {
    let articles = corpus::articles();
    let stopped: Vec<_> = (articles.iter())
        .map(|article| (&article.path, inspect(&article.text())))
        .filter(|(_, findings)| !findings.is_empty())
        .map(|(path, findings)| format!("{path}\n{}", problem::list(&findings)))
        .collect();
    println!("stopped {} of {}\n{}", stopped.len(), articles.len(), stopped.join("\n"));
    assert!(stopped.len() * 100 <= articles.len() * 2);
}

#[test]
#[ignore = "conformance"]
fn every_fault_planted_in_every_real_article_is_caught() {
    let articles = corpus::articles();
    let results: Vec<_> = (articles.par_iter().enumerate())
        .flat_map_iter(|(seed, article)| {
            let text = article.text();
            plantings(&text, seed as u64).into_iter().map(move |planting| {
                let missed = !inspect(&planting.text).iter().any(|found| planting.is(found));
                missed.then(|| format!("{}: {}", article.path, planting.fault))
            })
        })
        .collect();
    let missed: Vec<_> = results.iter().flatten().collect();
    println!("caught {} of {}", results.len() - missed.len(), results.len());
    assert!(missed.is_empty(), "{missed:#?}");
}

/// An article with one fault in it.
struct Planting {
    text: String,
    fault: String,
    lines: std::ops::RangeInclusive<usize>,
    what: &'static str,
}

impl Planting {
    fn new(text: &str, offset: usize, fault: &str, what: &'static str) -> Self {
        let (before, after) = text.split_at(offset);
        let first = before.matches('\n').count() + 3;
        let lines = first..=first + fault.matches('\n').count();
        Self { text: format!("{before}\n\n{fault}\n\n{after}"), fault: fault.into(), lines, what }
    }

    fn is(&self, finding: &Problem) -> bool {
        finding.what.contains(self.what) && self.lines.contains(&finding.line.unwrap())
    }
}

fn plantings(text: &str, seed: u64) -> Vec<Planting> {
    let body = ["---\n", "+++\n"]
        .into_iter()
        .find_map(|fence| text.strip_prefix(fence)?.split_once(&format!("\n{fence}")))
        .map_or(text, |(_, body)| body);
    let (start, end) = (text.len() - body.len(), text.len());
    // Before a heading, as another parser sees them, and at either end.
    let arena = comrak::Arena::new();
    let line_starts: Vec<_> = body.match_indices('\n').map(|(at, _)| start + at + 1).collect();
    let gaps: Vec<_> = (comrak::parse_document(&arena, body, &Default::default()).children())
        .map(|node| node.data.borrow().clone())
        .filter(|node| matches!(&node.value, comrak::nodes::NodeValue::Heading(it) if !it.setext))
        .filter_map(|node| Some(line_starts[node.sourcepos.start.line.checked_sub(2)?]))
        .chain([start, end])
        .collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut anywhere =
        |fault: &str, what| Planting::new(text, gaps[rng.usize(..gaps.len())], fault, what);

    let mut all: Vec<_> =
        faults::BLOCKS.iter().map(|(block, what)| anywhere(block, what)).collect();
    all.extend(faults::credentials(seed).iter().map(|one| anywhere(&one.text, one.kind)));
    all.extend(faults::PREAMBLES.iter().map(|one| Planting::new(text, start, one, "its prompt")));
    all.extend(faults::OFFERS.iter().map(|one| Planting::new(text, end, one, "closing words")));
    all.push(Planting::new(text, end, "```sh\nls", "never closed"));
    let wrapped = format!("```markdown\n{body}\n```");
    all.push(Planting::new(&text[..start], start, &wrapped, "whole article"));
    all
}
