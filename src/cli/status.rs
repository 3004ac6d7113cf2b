//! `henshubu status`.

use serde::Serialize;

use super::{Exit, Failure, Global, exit, output, terminal};
use crate::desk::Desk;
use crate::ops::office::Occupant;
use crate::ops::status::{self, Filter, Outline, Status};
use crate::package::state::State;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// One package or drop, with its length and chapters
    id: Option<String>,
    /// Only those in these states
    #[arg(long = "state", value_name = "STATE", value_delimiter = ',', value_parser = state, conflicts_with = "id")]
    states: Vec<State>,
    /// Only those by these authors
    #[arg(long = "author", value_name = "AUTHOR", value_delimiter = ',', conflicts_with = "id")]
    authors: Vec<String>,
}

#[derive(Serialize)]
struct Detail<'a> {
    #[serde(flatten)]
    status: &'a Status,
    #[serde(flatten)]
    outline: Option<&'a Outline>,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let statuses = match &args.id {
        Some(id) => vec![show_one(&desk, id, global)?],
        None => {
            let statuses =
                status::list(&desk, &Filter { states: args.states, authors: args.authors })?;
            global.report_statuses(&desk, &statuses)?;
            if statuses.is_empty() && !global.json {
                terminal::say(format_args!("Nothing to list in {}", desk.root().display()));
            }
            statuses
        }
    };
    if statuses.iter().any(|status| !status.state.is_at_rest()) && Occupant::of(&desk).is_none() {
        terminal::say("Nothing is running this desk now; `henshubu run` or `henshubu watch` does");
    }
    Ok(verdict(&desk, &statuses))
}

/// Says what is wrong with the desk itself, and whether that or any of `statuses` needs attention.
pub fn verdict(desk: &Desk, statuses: &[Status]) -> Exit {
    let troubles = status::troubles(desk);
    troubles.iter().for_each(exit::complain);
    Exit::attention_if(!troubles.is_empty() || statuses.iter().any(|status| status.needs_attention))
}

fn show_one(desk: &Desk, id: &str, global: &Global) -> Result<Status, Failure> {
    let status = status::one(desk, id).map_err(Failure::usage)?;
    let outline = status::outline(desk, &status.id);
    global.report(&[Detail { status: &status, outline: outline.as_ref() }], || {
        let mut text = output::statuses(std::slice::from_ref(&status), &desk.settings().zone());
        if let Some(Outline { characters, chapters }) = &outline {
            text += &format!("\n{characters} characters, {} chapters\n", chapters.len());
            text.extend(
                chapters.iter().zip(1..).map(|(title, number)| format!("{number:>4}. {title}\n")),
            );
        }
        text
    })?;
    Ok(status)
}

fn state(word: &str) -> Result<State, String> {
    State::named(word).ok_or_else(|| {
        format!(
            "the states are {}",
            State::ALL.iter().map(|state| state.word()).collect::<Vec<_>>().join(", ")
        )
    })
}
