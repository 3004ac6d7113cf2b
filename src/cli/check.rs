//! `henshubu check`.

use std::path::PathBuf;

use super::{Exit, Failure, Global};
use crate::document::Remark;
use crate::ops::check::{self, Report};
use crate::ops::gather::Reach;
use crate::problem::Problem;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An article's folder or a Markdown file
    path: PathBuf,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let report = check::check(&global.open_desk()?, &args.path, Reach::Above);
    global.report(&report, || for_people(&report))?;
    Ok(Exit::attention_if(report.needs_attention()))
}

/// The weightiest comes last, where a terminal leaves it in view.
fn for_people(report: &Report) -> String {
    let remarks = |remarks: &[Remark]| {
        remarks.iter().map(|remark| format!("line {}: {}", remark.line, remark.what)).collect()
    };
    let problems = |problems: &[Problem]| problems.iter().map(Problem::to_string).collect();
    let chapters = report.chapters.iter().zip(1..).map(|(title, n)| format!("{n}. {title}"));

    let mut sections: Vec<(String, Vec<String>)> =
        vec![("Chapters".into(), chapters.collect()), ("Remarks".into(), remarks(&report.remarks))];
    for (target, changes) in &report.changes {
        sections.push((format!("Changed for {target}"), remarks(changes)));
    }
    sections.extend([
        ("It would be held as a draft".into(), problems(&report.held)),
        ("It would stop for review".into(), problems(&report.findings)),
        ("It would fail".into(), problems(&report.problems)),
    ]);

    let length = report.characters.map(|characters| format!("{characters} characters"));
    let head = report.title.iter().cloned().chain(length).collect::<Vec<_>>().join("\n");
    let sections = (sections.into_iter().filter(|(_, lines)| !lines.is_empty()))
        .map(|(name, lines)| format!("{name}:\n  {}", lines.join("\n  ")));
    let is_ready = !report.needs_attention() && report.held.is_empty();
    let parts = [head].into_iter().chain(sections).chain(is_ready.then(|| "It is ready.".into()));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}
