//! `templates/models.yaml`: from a genre, which is all that a drop may choose, to a model and its
//! settings, which only the owner may.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::source::Source;
use crate::desk::Desk;
use crate::desk::templates::Templates;
use crate::problem::Problem;
use crate::services::comfyui::{self, Graph, Inputs, Size};
use crate::yaml::values::List;
use crate::{text, yaml};

/// The ledger's place in a desk.
pub const FILE: &str = "templates/models.yaml";

/// The model ledger.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ledger {
    default: String,
    genres: BTreeMap<String, Entry>,
}

/// How one genre is drawn. A setting that is left out stays as the workflow has it.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    #[serde(default)]
    aliases: List<String>,
    about: Option<String>,
    checkpoint: String,
    workflow: Option<String>,
    sampler: Option<String>,
    scheduler: Option<String>,
    steps: Option<u32>,
    cfg: Option<f64>,
    #[serde(default)]
    sizes: Sizes,
    prefix: Option<String>,
    suffix: Option<String>,
    negative: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sizes {
    cover: Size,
    illustration: Size,
}

impl Default for Sizes {
    /// Those of SDXL's sizes that are nearest to 1.91:1 and 16:9.
    fn default() -> Self {
        let wide = |height| Size { width: 1344, height };
        Self { cover: wide(704), illustration: wide(768) }
    }
}

/// One genre of the ledger. Its JSON is what an author needs to choose it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Genre<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its other names.
    pub aliases: &'a [String],
    /// What it suits.
    pub about: Option<&'a str>,
    #[serde(skip)]
    entry: &'a Entry,
}

/// All that a server needs to draw one picture.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The genre, by its name in the ledger.
    pub genre: String,
    /// What the picture is to show, before escaping and the genre's affixes.
    pub subject: String,
    /// What was put into the workflow.
    #[serde(flatten)]
    pub inputs: Inputs,
    /// The workflow's file in `templates/`.
    pub workflow: String,
    /// The workflow with the inputs in it.
    pub graph: Graph,
}

impl Ledger {
    /// Reads the ledger.
    pub fn load(templates: &Templates) -> Result<Self, Problem> {
        Self::parse(&templates.text("models.yaml")?).map_err(|problem| problem.in_file(FILE))
    }

    fn parse(source: &str) -> Result<Self, Problem> {
        let ledger: Self = yaml::read(source)?;
        let mut names: Vec<_> = ledger.names().map(text::fold).collect();
        names.sort();
        if let Some([twice, _]) = names.array_windows().find(|[a, b]| a == b) {
            return Err(Problem::new(format!("`{twice}` names two genres"), "Keep it for one"));
        }
        ledger.genre(None).map_err(|problem| problem.at_line(yaml::line_of(source, "default")))?;
        Ok(ledger)
    }

    /// Every genre.
    pub fn genres(&self) -> impl Iterator<Item = Genre<'_>> {
        self.genres.iter().map(|(name, entry)| Genre {
            name,
            aliases: &entry.aliases,
            about: entry.about.as_deref(),
            entry,
        })
    }

    /// The genre of this name or alias, or the default one. The caller names the file.
    pub fn genre(&self, name: Option<&str>) -> Result<Genre<'_>, Problem> {
        let name = name.unwrap_or(&self.default);
        let folded = text::fold(name);
        let is_named = |genre: &Genre<'_>| genre.names().any(|name| text::fold(name) == folded);
        self.genres().find(is_named).ok_or_else(|| {
            let meant = text::nearest(name, self.names());
            let guess = meant.map_or_default(|meant| format!("Did you mean `{meant}`? "));
            Problem::new(
                format!("there is no genre `{}`", text::shorten(name, 40)),
                format!("{guess}Use one of: {}", Vec::from_iter(self.names()).join(", ")),
            )
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.genres().flat_map(Genre::names)
    }
}

impl<'a> Genre<'a> {
    /// The file name of its model.
    pub fn checkpoint(self) -> &'a str {
        &self.entry.checkpoint
    }

    /// How to draw `subject`, as a cover or as an illustration.
    pub fn recipe(
        self,
        subject: &str,
        seed: u64,
        is_cover: bool,
        templates: &Templates,
    ) -> Result<Recipe, Problem> {
        let entry = self.entry;
        // The affixes are the owner's, and may use the prompt syntax on purpose.
        let parts = [&entry.prefix, &Some(comfyui::escape(subject)), &entry.suffix];
        let parts = parts.into_iter().flatten().map(|part| part.trim_matches([',', ' ', '\n']));
        let inputs = Inputs {
            prompt: Vec::from_iter(parts.filter(|part| !part.is_empty())).join(", "),
            negative_prompt: entry.negative.clone().unwrap_or_default(),
            seed,
            model: entry.checkpoint.clone(),
            sampler: entry.sampler.clone(),
            scheduler: entry.scheduler.clone(),
            steps: entry.steps,
            cfg: entry.cfg,
            size: if is_cover { entry.sizes.cover } else { entry.sizes.illustration },
        };
        let name = entry.workflow.as_deref().unwrap_or("sdxl");
        let name = name.trim_start_matches("workflows/").trim_end_matches(".json");
        let workflow = format!("workflows/{name}.json");
        let graph = Graph::parse(&templates.text(&workflow)?)
            .and_then(|graph| graph.with(&inputs))
            .map_err(|problem| problem.in_file(format!("templates/{workflow}")))?;
        Ok(Recipe { genre: self.name.into(), subject: subject.into(), inputs, workflow, graph })
    }

    fn names(self) -> impl Iterator<Item = &'a str> {
        [self.name].into_iter().chain(self.aliases.iter().map(String::as_str))
    }
}

impl Recipe {
    /// The same recipe with another seed.
    #[must_use]
    pub fn reseeded(&self, seed: u64) -> Self {
        let inputs = Inputs { seed, ..self.inputs.clone() };
        Self { graph: self.graph.reseeded(seed), inputs, ..self.clone() }
    }
}

/// Refuses a genre that the ledger does not know.
pub fn validate_genre(desk: &Desk, source: &Source) -> Result<(), Problem> {
    let Some(name) = source.keys.genre.as_deref() else { return Ok(()) };
    let ledger = Ledger::load(&desk.templates())?;
    ledger.genre(Some(name)).map(drop).map_err(|problem| source.manifest.blame("genre", problem))
}
