//! `henshubu site`.

use std::path::PathBuf;
use std::time::Duration;

use super::{Exit, Failure, Global, terminal};
use crate::clock::Clock;
use crate::cx::Cx;
use crate::ops::site;
use crate::problem;

const ALLOWED: Duration = Duration::from_hours(1);

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Render the built-in blog afresh from the published revisions, and push it
    Build {
        /// Try the theme on this folder of article folders instead. Nothing is pushed
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
        /// Write the site to this folder, and push nothing
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let Action::Build { from, out } = args.action;
    let desk = global.open_desk()?;
    let cx = Cx::new(Clock::system(), terminal::on_signal()?, ALLOWED);
    let spinner = terminal::spinner("building the site");
    let (built, out) = match from {
        Some(from) => {
            let out = out.unwrap_or_else(|| desk.cache().join("site"));
            (site::trial(&desk, &from, &out, &cx)?, Some(out))
        }
        None => (site::rebuild(&desk, out.as_deref(), &cx)?, out),
    };
    drop(spinner);
    global.report(&built, || {
        let result = match (out, built.files) {
            (Some(out), files) => format!("wrote {} to {}", count(files, "file"), out.display()),
            (None, 0) => "the blog is unchanged".into(),
            (None, files) => format!("changed {} on the blog", count(files, "file")),
        };
        format!(
            "Rendered {}; {result}\n{}",
            count(built.posts, "post"),
            problem::list(&built.problems)
        )
    })?;
    Ok(Exit::attention_if(!built.problems.is_empty()))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
