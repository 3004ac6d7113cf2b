//! From a brief to an article: an outline, then one chapter at a time. Each is stored as it comes,
//! so an interrupted article goes on where it stopped, and no prompt outgrows a small context.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::length::Length;
use super::prose::{self, language_name};
use super::scribe::{Scribe, Verdict};
use crate::problem::Problem;
use crate::services::llm::Shape;
use crate::stop::Stop;
use crate::{document, text};

const FEWEST_CHAPTERS: usize = 3;
const MOST_CHAPTERS: usize = 12;
/// Characters in a brief. All of it goes into every prompt.
const LONGEST_BRIEF: usize = 20_000;
/// Characters in an article that a brief asks for.
const LONGEST_ARTICLE: usize = 60_000;
/// Characters of the text so far that each chapter's prompt repeats, so that it follows on.
const OVERLAP: usize = 300;

/// An article in the writing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    pub brief: String,
    outline: Outline,
    chapters: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
struct Outline {
    title: String,
    lead: String,
    chapters: Vec<Planned>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
struct Planned {
    heading: String,
    points: String,
}

impl Draft {
    /// Each stretch of the article's text that the model supplied.
    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        let Outline { title, lead, chapters } = &self.outline;
        let headings = chapters.iter().map(|plan| &plan.heading);
        [title, lead].into_iter().chain(headings).chain(&self.chapters).map(String::as_str)
    }

    /// The text of `article.md`. The title is front matter, which a manifest's `title` overrides.
    pub fn markdown(&self) -> String {
        let Outline { title, lead, chapters } = &self.outline;
        let chapters = chapters.iter().zip(&self.chapters);
        let chapters = chapters.map(|(plan, text)| format!("\n## {}\n\n{text}\n", plan.heading));
        format!("---\ntitle: {}\n---\n\n{lead}\n{}", json!(title), String::from_iter(chapters))
    }
}

/// Refuses a brief that no model could follow. The caller names the place.
pub fn check_brief(brief: &str, needed: Option<usize>) -> Result<(), Problem> {
    let remedy = "Shorten it, or write article.md yourself";
    if brief.chars().count() > LONGEST_BRIEF {
        Err(Problem::new(format!("`brief` is longer than {LONGEST_BRIEF} characters"), remedy))
    } else if Length::asked_in(brief, false).characters() > LONGEST_ARTICLE {
        Err(Problem::new(format!("`brief` asks for over {LONGEST_ARTICLE} characters"), remedy))
    } else if needed > Some(MOST_CHAPTERS) {
        let what = format!(
            "`illustrations` needs more than the {MOST_CHAPTERS} chapters that a brief gets"
        );
        Err(Problem::new(what, "Illustrate earlier chapters, or write article.md yourself"))
    } else {
        Ok(())
    }
}

/// Writes whatever of the article is still unwritten, and returns the whole. `needed` is the last
/// chapter that the manifest illustrates.
pub fn article(
    scribe: &mut Scribe<'_>,
    brief: &str,
    title: Option<&str>,
    needed: Option<usize>,
) -> Result<String, Stop> {
    let language = document::parse(brief).unwrap_or_default().language();
    let length = Length::asked_in(brief, language == "ja");
    let mut draft = match scribe.notebook.draft.clone().filter(|draft| draft.brief == brief) {
        Some(draft) => draft,
        None => {
            let fewest = FEWEST_CHAPTERS.max(needed.unwrap_or(0));
            let context = json!({
                "brief": brief, "title": title, "language": language_name(language),
                "length": length.to_string(), "fewest": fewest,
                "most": (length.characters() / 700).clamp(fewest, MOST_CHAPTERS),
            });
            let prompt = scribe.prompt("outline", &context)?;
            let outline =
                scribe.structured("outline", prompt, &Shape::named("outline"), |outline| {
                    check_outline(outline, brief, title, fewest)
                })?;
            // These described another text. Its pictures stay until their keys are edited.
            (scribe.notebook.filled.description, scribe.notebook.filled.tags) = (None, None);
            Draft { brief: brief.to_owned(), outline, chapters: Vec::new() }
        }
    };
    loop {
        scribe.notebook.draft = Some(draft.clone());
        scribe.save()?;
        let Some(plan) = draft.outline.chapters.get(draft.chapters.len()) else {
            return Ok(draft.markdown());
        };
        let share = length.share(draft.outline.chapters.len());
        draft.chapters.push(chapter(scribe, &draft, plan, share)?);
    }
}

fn chapter(
    scribe: &mut Scribe<'_>,
    draft: &Draft,
    plan: &Planned,
    length: Length,
) -> Result<String, Stop> {
    let Draft { brief, outline, chapters } = draft;
    let (number, before) = (chapters.len() + 1, chapters.last().unwrap_or(&outline.lead));
    let from = before.char_indices().nth_back(OVERLAP).map_or(0, |(at, _)| at);
    let context = json!({
        "brief": brief, "title": outline.title, "before": before[from..], "number": number,
        "headings": Vec::from_iter(outline.chapters.iter().map(|plan| &plan.heading)),
        "heading": plan.heading, "points": plan.points, "length": length.to_string(),
    });
    let prompt = scribe.prompt("chapter", &context)?;
    scribe.text(&format!("chapter {number}"), prompt, |answer| {
        // Models repeat the heading however they are told not to.
        let text = match answer.split_once('\n') {
            Some((first, rest)) if first.starts_with('#') && repeats(first, &plan.heading) => rest,
            _ => &answer,
        };
        let text = text.trim().to_owned();
        match prose::read(&text, brief).and_then(|read| length.check(&read)) {
            _ if chapters.contains(&text) => Verdict::Bad("it repeats an earlier chapter".into()),
            Ok(()) => prose::weigh(text.clone(), &text, brief),
            Err(why) => Verdict::Bad(why),
        }
    })
}

fn repeats(line: &str, heading: &str) -> bool {
    !line.starts_with("###") || text::fold(line).contains(&text::fold(heading))
}

fn check_outline(
    mut outline: Outline,
    brief: &str,
    title: Option<&str>,
    fewest: usize,
) -> Verdict<Outline> {
    let tidy = |line: &str| text::one_line(line).trim_start_matches(['#', ' ']).to_owned();
    outline.title = title.map_or_else(|| tidy(&outline.title), str::to_owned);
    outline.lead = text::one_line(&outline.lead);
    outline.chapters.iter_mut().for_each(|plan| plan.heading = tidy(&plan.heading));

    let headings: BTreeSet<_> = outline.chapters.iter().map(|plan| plan.heading.as_str()).collect();
    let mut lines =
        headings.iter().copied().chain(title.is_none().then_some(outline.title.as_str()));
    if !(fewest..=MOST_CHAPTERS).contains(&outline.chapters.len()) {
        let count = outline.chapters.len();
        return Verdict::Bad(format!(
            "it has {count} chapters, and {fewest} to {MOST_CHAPTERS} are wanted"
        ));
    } else if headings.len() < outline.chapters.len() {
        return Verdict::Bad("two chapters have the same heading".into());
    } else if !lines.all(|line| (1..=120).contains(&line.chars().count())) {
        return Verdict::Bad("the title and each heading must have 1 to 120 characters".into());
    }
    let shown = [outline.lead.as_str(), &outline.title].into_iter().chain(headings);
    let shown = Vec::from_iter(shown).join("\n\n");
    match prose::read(&shown, brief) {
        Ok(_) => prose::weigh(outline, &shown, brief),
        Err(why) => Verdict::Bad(why),
    }
}
