//! `henshubu run`.

use super::{Exit, Failure, Global, terminal};
use crate::board::Server;
use crate::clock::Clock;
use crate::engine::{Hub, Mode};
use crate::ops::office::Office;
use crate::ops::status::Status;
use crate::yaml::values::Period;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// End when nothing can move within this time
    #[arg(long, value_name = "TIME", default_value = "1m")]
    max_wait: Period,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let (desk, cancel, began) =
        (global.open_desk()?, terminal::on_signal()?, Clock::system().now());
    terminal::show_log();
    let mut office = match Office::enter(&desk, "run")? {
        Ok(office) => office,
        Err(occupant) => {
            terminal::say(&occupant);
            global.report(&[(); 0], String::new)?;
            return Ok(Exit::attention_if(occupant.is_stuck));
        }
    };
    let (spinner, mut version) = (terminal::spinner("looking at the inbox"), 0);
    office.work(Mode::Run(args.max_wait.0), &mut Server::anywhere(), &mut |hub: &Hub| {
        let index = hub.desk().index();
        if !spinner.is_hidden() && std::mem::replace(&mut version, index.version()) != version {
            spinner.set_message(format!("{} in hand", index.filter(|entry| entry.moving).len()));
        }
        cancel.is_cancelled()
    })?;
    drop(spinner);

    let desk = office.desk();
    let news = desk
        .index()
        .filter(|entry| entry.updated >= began || entry.active || entry.needs_attention());
    let drops = crate::intake::status::waiting(desk).into_iter().map(Status::from);
    let statuses: Vec<_> = news.iter().map(|entry| Status::from(&**entry)).chain(drops).collect();
    global.report_statuses(desk, &statuses)?;
    Ok(super::status::verdict(desk, &statuses))
}
