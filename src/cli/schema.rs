//! `henshubu schema`.

use schemars::schema_for;

use super::{Exit, Failure, Global};
use crate::desk::settings::Settings;
use crate::package::manifest::Manifest;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The file to describe
    file: File,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum File {
    /// An article's manifest.yaml
    Manifest,
    /// A desk's henshubu.yaml
    Settings,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let schema = match args.file {
        File::Manifest => schema_for!(Manifest),
        File::Settings => schema_for!(Settings),
    };
    global.report(&schema, || format!("{:#}", schema.as_value()))?;
    Ok(Exit::Well)
}
