//! The keys that an author may leave out: genre, description, tags and the pictures' prompts.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::notebook::Notebook;
use super::prose::{self, language_name};
use super::scribe::{Scribe, Verdict};
use crate::article::illustrate::{self, Slot};
use crate::article::ledger::Ledger;
use crate::article::source::Source;
use crate::desk::Desk;
use crate::document::chars;
use crate::package::Package;
use crate::services::llm::Shape;
use crate::stop::Stop;
use crate::text;

/// Characters of the article in one prompt, which then fits the smallest usual context.
const EXCERPT: usize = 1800;
const LONGEST_DESCRIPTION: usize = 200;
const MOST_TAGS: usize = 5;
const PROMPTS_A_CALL: usize = 6;

/// What is missing from an article, and worth asking for.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    genre: bool,
    description: bool,
    tags: bool,
    /// The chapters to illustrate, where the author has not said.
    chapters: Option<Vec<usize>>,
    prompts: Vec<Slot>,
}

impl Gaps {
    /// The gaps in `source` that `notebook` leaves. Once an article is released, only what its
    /// author newly asks for is one: adding a model to the desk changes no old article.
    pub fn of(
        desk: &Desk,
        package: &Package,
        source: &Source,
        notebook: &Notebook,
    ) -> Result<Self, Stop> {
        let (keys, is_new) = (&source.keys, !illustrate::is_released(package));
        let (filled, may_describe) = (&notebook.filled, is_new || notebook.draft.is_some());
        let is_bare = keys.illustrations.is_none()
            && source.document.pictures().is_empty()
            && filled.chapters.is_none();
        let wanted = desk.settings().comfyui.as_ref().map_or(0, |comfyui| comfyui.illustrations);
        let chapters = Some(spread(wanted, source.document.chapters().len()))
            .filter(|chapters| is_new && is_bare && !chapters.is_empty());

        let mut drawings = illustrate::wishes(desk, package, source, filled)?;
        drawings.retain(illustrate::Wish::is_new);
        let promptless = drawings.iter().filter(|wish| wish.subject(filled).is_none());
        let chosen = chapters.iter().flatten().map(|&chapter| Slot::Chapter(chapter));
        let will_draw = !drawings.is_empty() || chapters.is_some();
        Ok(Self {
            genre: is_new && will_draw && keys.genre.is_none() && filled.genre.is_none(),
            description: may_describe && keys.description.is_none() && filled.description.is_none(),
            tags: may_describe && keys.tags.is_none() && filled.tags.is_none(),
            prompts: promptless.map(|wish| wish.slot).chain(chosen).collect(),
            chapters,
        })
    }

    /// Asks for the genre, description and tags, if any of them is missing.
    pub fn ask_details(
        &self,
        scribe: &mut Scribe<'_>,
        desk: &Desk,
        source: &Source,
    ) -> Result<(), Stop> {
        if !(self.genre || self.description || self.tags) {
            return Ok(());
        }
        let ledger = Ledger::load(&desk.templates())?;
        let genres = Vec::from_iter(ledger.genres());
        let excerpt = text::shorten(&source.document.plain_text(), EXCERPT);
        let context = json!({
            "title": source.title(), "excerpt": excerpt, "genres": genres,
            "language": language_name(source.document.language()), "longest": LONGEST_DESCRIPTION * 3 / 5,
        });
        let names = Vec::from_iter(genres.iter().map(|genre| genre.name));
        let shape = Shape::<Details>::named("details").choosing("genre", &names);
        let check = |answer: Details| -> Result<_, String> {
            let genre = || ledger.genre(Some(&answer.genre)).map_err(|problem| problem.what);
            Ok((
                self.genre.then(genre).transpose()?.map(|genre| genre.name.to_owned()),
                self.description.then(|| answer.description(&excerpt)).transpose()?,
                self.tags.then(|| answer.tags()).transpose()?,
            ))
        };
        let prompt = scribe.prompt("details", &context)?;
        let (genre, description, tags) =
            scribe.structured("details", prompt, &shape, |answer| check(answer).into())?;
        let filled = &mut scribe.notebook.filled;
        filled.genre = genre.or(filled.genre.take());
        filled.description = description.or(filled.description.take());
        filled.tags = tags.or(filled.tags.take());
        scribe.save()
    }

    /// Asks for the prompts that are missing. A chapter is chosen for good only with its prompt.
    pub fn ask_prompts(&self, scribe: &mut Scribe<'_>, source: &Source) -> Result<(), Stop> {
        let (document, chapters) = (&source.document, source.document.chapters());
        let mut prompts = Vec::new();
        for slots in self.prompts.chunks(PROMPTS_A_CALL) {
            let subject = |slot: &Slot| {
                let chapter =
                    chapters.iter().find(|chapter| *slot == Slot::Chapter(chapter.number));
                let words = match chapter {
                    Some(chapter) => format!("The chapter \"{}\": {}", chapter.title, chapter.text),
                    None => {
                        format!("The cover, for the whole article: {}", document.summary(EXCERPT))
                    }
                };
                text::shorten(&text::one_line(&words), EXCERPT / slots.len())
            };
            let context = json!({"title": source.title(), "subjects": Vec::from_iter(slots.iter().map(subject))});
            let prompt = scribe.prompt("pictures", &context)?;
            let check = |answer: Pictures| Verdict::from(answer.checked(slots.len()));
            let answers = scribe.structured("prompts", prompt, &Shape::named("pictures"), check)?;
            prompts.extend(slots.iter().map(Slot::to_string).zip(answers));
        }
        if prompts.is_empty() {
            return Ok(());
        }
        let filled = &mut scribe.notebook.filled;
        filled.prompts.extend(prompts);
        filled.chapters = self.chapters.clone().or(filled.chapters.take());
        scribe.save()
    }
}

/// So many of an article's chapters, evenly spread, and as far from the cover as that allows.
fn spread(wanted: usize, chapters: usize) -> Vec<usize> {
    let count = wanted.min(chapters);
    (1..=count).map(|nth| (nth * chapters).div_ceil(count)).collect()
}

#[derive(Deserialize, JsonSchema)]
struct Details {
    genre: String,
    description: String,
    tags: Vec<String>,
}

impl Details {
    fn description(&self, excerpt: &str) -> Result<String, String> {
        let read = prose::read(&text::one_line(&self.description), excerpt)?;
        let description = text::one_line(&read.plain_text());
        let count = description.chars().count();
        if !(1..=LONGEST_DESCRIPTION).contains(&count) {
            return Err(format!("the description has {count} characters"));
        }
        let finding = prose::findings(&description, excerpt).into_iter().next();
        finding.map_or(Ok(description), |finding| Err(finding.what))
    }

    fn tags(&self) -> Result<Vec<String>, String> {
        let mut tags = Vec::<String>::new();
        for tag in self.tags.iter().map(|tag| text::one_line(tag.trim_start_matches(['#', '＃'])))
        {
            let is_known = tags.iter().any(|known| text::fold(known) == text::fold(&tag));
            if (1..=30).contains(&tag.chars().count()) && !is_known && tags.len() < MOST_TAGS {
                tags.push(tag);
            }
        }
        if tags.is_empty() { Err("it has no tag of 1 to 30 characters".into()) } else { Ok(tags) }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Pictures {
    prompts: Vec<String>,
}

impl Pictures {
    fn checked(self, wanted: usize) -> Result<Vec<String>, String> {
        let prompts = Vec::from_iter(self.prompts.iter().map(|prompt| text::one_line(prompt)));
        if prompts.len() != wanted {
            Err(format!("it has {} prompts, and {wanted} are wanted", prompts.len()))
        } else if prompts.iter().any(|prompt| prompt.contains(chars::is_cjk)) {
            Err("a prompt is not in English".into())
        } else if !prompts.iter().all(|prompt| (3..=100).contains(&prompt.split(' ').count())) {
            Err("each prompt must have 15 to 40 words".into())
        } else {
            Ok(prompts)
        }
    }
}
