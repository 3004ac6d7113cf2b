//! `henshubu regenerate`.

use std::time::Duration;

use serde::Serialize;

use super::{Exit, Failure, Global, output, terminal};
use crate::article::illustrate::Slot;
use crate::article::illustrate::remake::Remade;
use crate::board::Server;
use crate::clock::Clock;
use crate::cx::Cx;
use crate::ops::regenerate::{Seed, regenerate};
use crate::ops::status::{self, Status};
use crate::ops::submit::{self, Awaited};
use crate::yaml::values::Period;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The package
    id: String,
    /// The picture: cover, chapter-01, ...
    #[arg(value_parser = slot)]
    image: Slot,
    /// Make a different picture, and put it in the old one's place in every live post
    #[arg(long)]
    new_seed: bool,
    /// Stop waiting for the posts once nothing has moved for this long
    #[arg(long, value_name = "TIME", default_value = "1m", requires = "new_seed")]
    max_wait: Period,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    picture: Remade,
    /// How the package stands, if the picture was replaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

fn slot(name: &str) -> Result<Slot, &'static str> {
    Slot::named(name).ok_or("name a picture in generated/, such as cover or chapter-01")
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let id = status::find(&desk, &args.id).map_err(Failure::usage)?;
    let cancel = terminal::on_signal()?;
    let cx = Cx::new(Clock::system(), cancel.clone(), Duration::from_hours(2));
    let spinner = terminal::spinner(format!("making {}", args.image));
    let seed = if args.new_seed { Seed::New } else { Seed::Same };
    let mut report =
        Report { picture: regenerate(&desk, &id, args.image, seed, &cx)?, status: None };
    if args.new_seed {
        spinner.set_message("updating the posts");
        let (awaited, host) = (&mut [Awaited::package(id)], &mut Server::anywhere());
        report.status =
            submit::wait(&desk, awaited, args.max_wait.0, host, &cancel, &mut |_| ())?.pop();
    }
    drop(spinner);

    let Remade { file, seed, pixels_match, .. } = &report.picture;
    let seed = seed.map_or_default(|seed| format!(" with seed {seed}"));
    let made = format!("made {}{seed}", args.image);
    global.report(&report, || match &report.status {
        Some(status) => {
            format!(
                "{made}\n{}",
                output::statuses(std::slice::from_ref(status), &desk.settings().zone())
            )
        }
        None if *pixels_match => format!("{made}: the pixels match"),
        None => format!(
            "{made}: the pixels differ. The article keeps its picture; the new one is {}",
            file.display()
        ),
    })?;
    Ok(Exit::attention_if(report.status.map_or(!pixels_match, |status| status.needs_attention)))
}
