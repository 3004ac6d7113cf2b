//! `henshubu submit`.

use std::path::PathBuf;
use std::time::Duration;

use super::{Exit, Failure, Global, exit, output, terminal};
use crate::board::Server;
use crate::ops::gather::Reach;
use crate::ops::status::Status;
use crate::ops::submit::{self, Awaited};
use crate::package::state::State;
use crate::yaml::values::Period;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Article folders or Markdown files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Print the URLs or the problem. If no desk is running, do the work here
    #[arg(long)]
    wait: bool,
    /// Stop waiting once nothing has moved for this long
    #[arg(long, value_name = "TIME", default_value = "10m", requires = "wait")]
    max_wait: Period,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    if let Some(path) = args.paths.iter().find(|path| !path.exists()) {
        return Err(Failure::usage(format!(
            "there is no {}. Name an article's folder or a Markdown file",
            path.display()
        )));
    }
    terminal::show_log();
    let spinner = terminal::spinner("dropping");
    let (mut awaited, mut refused) = (Vec::<Awaited>::new(), Vec::new());
    for path in &args.paths {
        match submit::submit(&desk, path, Reach::Above, |_| false) {
            Ok(drop) => awaited.push(drop.into()),
            Err(problem) => refused.push(Status::refused(&path.display().to_string(), &problem)),
        }
    }
    let mut statuses = if args.wait && !awaited.is_empty() {
        let mut show = |statuses: &[Status]| spinner.set_message(summary(statuses));
        submit::wait(
            &desk,
            &mut awaited,
            args.max_wait.0,
            &mut Server::anywhere(),
            &terminal::on_signal()?,
            &mut show,
        )?
    } else {
        awaited.iter_mut().map(|awaited| awaited.look(&desk, Duration::ZERO).0).collect()
    };
    drop(spinner);
    if !refused.is_empty() {
        exit::complain(format_args!(
            "not dropped: {}",
            refused
                .iter()
                .filter_map(|status| status.problem.as_deref())
                .collect::<Vec<_>>()
                .join("\n")
        ));
    }
    statuses.append(&mut refused);
    global.report_statuses(&desk, &statuses)?;
    // `ready` is where a scheduled article rests.
    let fell_short =
        |status: &Status| args.wait && !status.state.is_at_rest() && status.state != State::Ready;
    Ok(Exit::attention_if(
        statuses.iter().any(|status| status.needs_attention || fell_short(status)),
    ))
}

fn summary(statuses: &[Status]) -> String {
    let finished = statuses.iter().filter(|status| status.state.is_at_rest()).count();
    let current = statuses
        .iter()
        .find(|status| !status.state.is_at_rest())
        .map(|status| format!("{}: {}", status.id, status.state));
    output::harmless(&format!("{finished}/{} {}", statuses.len(), current.unwrap_or_default()))
}
