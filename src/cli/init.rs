//! `henshubu init`.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::str::FromStr;

use dialoguer::Input;

use super::{Exit, Failure, Global, terminal};
use crate::desk::settings::{self, Settings, blog, production, sites};
use crate::ops::init::{self, Answers};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    answers: Answers,
    /// Ask no questions, even on a terminal
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let has_answers = args.answers != Answers::default();
    let is_settled = has_answers || args.yes || global.json || Settings::exists(&global.desk);
    let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal();
    let answers = if can_ask && !is_settled { interview()? } else { args.answers };
    let set_up = init::init(&global.desk, &answers).map_err(Failure::usage)?;
    if has_answers && !set_up.created {
        terminal::say("The options were not applied: edit the settings that are there instead");
    }
    global.report(&set_up, || {
        let done = if set_up.created { "Wrote" } else { "Kept" };
        let file = set_up.desk.join(settings::FILE);
        format!(
            "{done} {}\n\nNext, in that folder:\n  {}",
            file.display(),
            set_up.next.join("\n  ")
        )
    })?;
    Ok(Exit::Well)
}

fn interview() -> io::Result<Answers> {
    terminal::say("Press Enter to leave a part out. You can add it to henshubu.yaml later.");
    let title = ask::<String>("The blog's name", true)?;
    let blog_repo = ask::<blog::Address>("Its git repository (none: a local blog)", true)?;
    let mut answers = Answers { title, blog_repo, ..Answers::default() };
    if answers.blog_repo.is_some() {
        answers.blog_url = ask::<blog::SiteUrl>("Its public address", false)?;
        let layouts = "What the repository holds: site (finished pages), hugo, zola or astro";
        answers.blog_layout = ask::<blog::Layout>(layouts, false)?;
    }
    answers.note = ask::<sites::Handle>("Your account on note", true)?;
    answers.substack = ask::<sites::Handle>("Your publication on Substack", true)?;
    answers.comfyui = ask::<production::Address>("ComfyUI's address (none: title cards)", true)?;
    answers.llm_url = ask::<production::Address>("An OpenAI-compatible API's address", true)?;
    if answers.llm_url.is_some() {
        answers.llm_model = ask::<String>("The model's name", false)?;
    }
    Ok(answers)
}

/// Asks until the answer reads as a `T`, or is left out where it may be.
fn ask<T: FromStr<Err: Display>>(question: &str, is_optional: bool) -> io::Result<Option<String>> {
    let judge = |answer: &String| match answer.trim() {
        "" if is_optional => Ok(()),
        answer => answer.parse::<T>().map(drop).map_err(|why| why.to_string()),
    };
    let input = Input::new().with_prompt(question).allow_empty(is_optional).validate_with(judge);
    let answer: String = input.interact()?;
    Ok(Some(answer.trim().to_owned()).filter(|answer| !answer.is_empty()))
}
