//! `henshubu render`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Exit, Failure, Global};
use crate::ops;
use crate::render::{Assets, render};
use crate::target::Target;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An article's folder or a Markdown file
    path: PathBuf,
    /// Whose copy: HTML for the blog and note, a JSON document for Substack
    #[arg(long, value_name = "TARGET")]
    to: Target,
}

pub fn run(args: Args, _global: &Global) -> Result<Exit, Failure> {
    let (document, _) = ops::render::body(&args.path)?;
    let copy = render(&document, args.to, &Assets::default());
    writeln!(io::stdout(), "{}", copy.body.trim_end_matches('\n'))?;
    // The process is about to end, and a long article is slow to free.
    std::mem::forget(document);
    Ok(Exit::Well)
}
