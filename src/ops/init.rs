//! Making a folder into a desk.

use std::path::{Path, PathBuf};
use std::{fs, io};

use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use crate::desk::Desk;
use crate::desk::settings::{self, Settings};
use crate::desk::templates::Templates;
use crate::files::Doing;
use crate::problem::Problem;
use crate::{durable, text};

/// What the owner says about a new desk. Whatever is left out stays off.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, clap::Args)]
pub struct Answers {
    /// The built-in blog's name
    #[arg(long)]
    pub title: Option<String>,
    /// The blog's git repository
    #[arg(long, value_name = "REPO", requires_all = ["blog_url", "blog_layout"])]
    pub blog_repo: Option<String>,
    /// Where readers find the blog
    #[arg(long, value_name = "URL", requires = "blog_repo")]
    pub blog_url: Option<String>,
    /// What that repository holds: site (finished pages), hugo, zola or astro
    #[arg(long, value_name = "LAYOUT", requires = "blog_repo")]
    pub blog_layout: Option<String>,
    /// The account on note: `me` for note.com/me
    #[arg(long, value_name = "ACCOUNT")]
    pub note: Option<String>,
    /// The publication on Substack: `me` for me.substack.com
    #[arg(long, value_name = "PUBLICATION")]
    pub substack: Option<String>,
    /// A ComfyUI server's address
    #[arg(long, value_name = "URL")]
    pub comfyui: Option<String>,
    /// The address of an OpenAI-compatible API
    #[arg(long, value_name = "URL", requires = "llm_model")]
    pub llm_url: Option<String>,
    /// The model's name there
    #[arg(long, value_name = "MODEL", requires = "llm_url")]
    pub llm_model: Option<String>,
}

/// A desk that is ready for drops.
#[derive(Debug, Serialize)]
pub struct SetUp {
    /// Its folder.
    pub desk: PathBuf,
    /// Whether its settings were written now. Settings that were there already are kept.
    pub created: bool,
    /// The commands that its owner will want next.
    pub next: Vec<String>,
}

/// Makes whatever is missing of a desk in `root`, and changes nothing that is there.
pub fn init(root: &Path, answers: &Answers) -> Result<SetUp, Problem> {
    let unwritable = |error: io::Error| {
        Problem::new(error.to_string(), "Name a folder that you can write to with --desk")
    };
    let new_settings = (!Settings::exists(root)).then(|| settings_text(answers)).transpose()?;
    fs::create_dir_all(root).doing("create", root).map_err(unwritable)?;
    if let Some(text) = &new_settings {
        durable::create(&root.join(settings::FILE), text.as_bytes()).map_err(unwritable)?;
    }
    let desk = Desk::open(root)?;
    desk.create_inbox().and_then(|()| desk.create_folders()).map_err(unwritable)?;
    let sites = desk.settings().targets().into_iter().skip(1);
    let next = sites
        .map(|site| format!("login {site}"))
        .chain(["doctor", "submit ARTICLE.md --wait", "watch"].map(String::from));
    Ok(SetUp {
        desk: desk.root().to_owned(),
        created: new_settings.is_some(),
        next: next.map(|command| format!("henshubu {command}")).collect(),
    })
}

/// The commented settings file for these answers, if they make sound settings.
fn settings_text(answers: &Answers) -> Result<String, Problem> {
    let mut environment = Environment::new();
    environment
        .add_filter("quoted", |value: &str| serde_json::json!(text::one_line(value)).to_string());
    let template = Templates::default().text(settings::FILE)?;
    let text =
        environment.render_str(&template, Serde(answers)).expect("the built-in template is sound");
    let settings = Settings::parse(&text).map_err(|problem| {
        Problem::new(problem.what, "Correct that answer; nothing was written")
    })?;
    if settings.blog.is_some_and(|blog| blog.repo.to_string() != blog.repo.with_credentials()) {
        return Err(Problem::new(
            "the repository's address holds a credential, and the settings must hold no secrets",
            "Use an ssh address, or leave the credential to git's credential helper",
        ));
    }
    Ok(text + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_that_is_commented_out_can_be_turned_on() {
        let text = settings_text(&Answers::default()).unwrap();
        assert_eq!(Settings::parse(&text).unwrap().targets().len(), 1);

        let is_prose = |line: &&str| line.starts_with("# ") && !line.starts_with("#  ");
        let keys = text.lines().filter(|line| !is_prose(line));
        let turned_on: Vec<_> = keys.map(|line| line.trim_start_matches('#')).collect();
        let settings = Settings::parse(&turned_on.join("\n")).unwrap();
        assert!(settings.targets().len() == 3 && settings.llm.is_some());
    }

    #[test]
    fn an_answer_stays_one_value() {
        let title = "入門 #1: \"a\"\nreview: [x]";
        let text = settings_text(&Answers { title: Some(title.into()), ..Answers::default() });
        let settings = Settings::parse(&text.unwrap()).unwrap();
        assert_eq!(settings.site.title, Some(title.replace('\n', " ")));
        assert!(settings.review.is_empty());
    }
}
