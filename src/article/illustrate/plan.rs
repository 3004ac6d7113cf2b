//! Which pictures an article is to have, and what each still needs.

use super::made::{Keys, Made, Origin, Slot};
use crate::article::ledger::{Genre, Ledger, Recipe};
use crate::article::source::Source;
use crate::article::write::Filled;
use crate::desk::Desk;
use crate::package::Package;
use crate::package::manifest::Cover;
use crate::problem::Problem;
use crate::stop::Stop;

/// One picture of an article.
#[derive(Debug)]
pub struct Wish {
    /// Where it goes.
    pub slot: Slot,
    pub(super) keys: Keys,
    pub(super) need: Need,
}

#[derive(Debug)]
pub(super) enum Need {
    /// Nothing: it is there.
    Met(Box<Made>),
    /// A title card.
    Card,
    /// A first drawing for these keys.
    Drawing,
    /// The drawing on record, whose file is gone or changed.
    Redrawing(Box<Recipe>),
    /// A GPU, which this desk does not have.
    Unmeetable,
}

impl Wish {
    /// Whether it is to be drawn anew.
    pub fn is_new(&self) -> bool {
        matches!(self.need, Need::Drawing)
    }

    /// What it is to show, if the author or the model has said.
    pub fn subject<'a>(&'a self, filled: &'a Filled) -> Option<&'a str> {
        self.keys.prompt.as_ref().or(filled.prompts.get(&self.slot.to_string())).map(String::as_str)
    }
}

/// The pictures that are the desk's to make, the cover first.
pub fn wishes(
    desk: &Desk,
    package: &Package,
    source: &Source,
    filled: &Filled,
) -> Result<Vec<Wish>, Stop> {
    let keys = |prompt: &Option<String>, seed| Keys {
        prompt: prompt.as_deref().map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned),
        seed,
        genre: source.keys.genre.clone(),
    };
    let mut slots = match &source.keys.cover {
        Some(Cover::File(_)) => Vec::new(),
        Some(Cover::Drawn { prompt, seed }) => vec![(Slot::Cover, keys(prompt, *seed))],
        None => vec![(Slot::Cover, keys(&None, None))],
    };
    match (&source.keys.illustrations, &filled.chapters) {
        (Some(listed), _) => {
            let drawn = listed.iter().filter(|it| it.file.is_none());
            slots.extend(drawn.map(|it| (Slot::Chapter(it.chapter), keys(&it.prompt, it.seed))));
        }
        (None, Some(chosen)) => {
            let count = source.document.chapters().len();
            let remaining = chosen.iter().filter(|&&chapter| chapter <= count);
            slots.extend(remaining.map(|&chapter| (Slot::Chapter(chapter), keys(&None, None))));
        }
        (None, None) => {}
    }
    let wish =
        |(slot, keys)| Ok(Wish { need: need(desk, package, source, slot, &keys)?, slot, keys });
    slots.into_iter().map(wish).collect()
}

fn need(
    desk: &Desk,
    package: &Package,
    source: &Source,
    slot: Slot,
    keys: &Keys,
) -> Result<Need, Stop> {
    let (folder, has_gpu) = (package.folder(), desk.settings().comfyui.is_some());
    let without_gpu = if slot == Slot::Cover { Need::Card } else { Need::Unmeetable };
    let Some(made) = Made::read(folder, slot)?.filter(|made| made.manifest == *keys) else {
        return Ok(if has_gpu { Need::Drawing } else { without_gpu });
    };
    Ok(match &made.origin {
        Origin::Card { .. } if has_gpu && !is_released(package) => Need::Drawing,
        Origin::Card { title, .. } if title != source.title() => Need::Card,
        _ if made.is_intact(folder, slot) => Need::Met(made.into()),
        Origin::Comfyui { recipe, .. } if has_gpu => Need::Redrawing(recipe.clone()),
        _ => without_gpu,
    })
}

/// Whether the article has been released, after which new settings no longer change its looks.
pub fn is_released(package: &Package) -> bool {
    package.progress.article.as_ref().is_some_and(|article| article.released.is_some())
}

/// The author's genre, else the model's choice if the ledger still has it, else the default.
pub(super) fn genre<'a>(
    ledger: &'a Ledger,
    source: &Source,
    filled: &Filled,
) -> Result<Genre<'a>, Problem> {
    match source.keys.genre.as_deref() {
        None => ledger.genre(filled.genre.as_deref()).or_else(|_| ledger.genre(None)),
        named => ledger.genre(named).map_err(|problem| source.manifest.blame("genre", problem)),
    }
}

/// What to draw when nobody has written a prompt. Image models read only English, and given words
/// to show they draw letters.
pub(super) fn makeshift_subject(source: &Source, slot: Slot) -> String {
    let heading = match slot {
        Slot::Cover => None,
        Slot::Chapter(number) => {
            source.document.chapters().into_iter().find(|it| it.number == number)
        }
    };
    let title = heading.as_ref().map_or(source.title(), |chapter| &chapter.title);
    let phrases = [title].into_iter().chain(source.tags().iter().map(String::as_str));
    let english: Vec<_> = phrases
        .flat_map(|phrase| phrase.split(|c: char| c > '\u{2FFF}'))
        .map(str::trim)
        .filter(|phrase| phrase.contains(|c: char| c.is_ascii_alphabetic()))
        .collect();
    if english.is_empty() {
        "an abstract still life of simple shapes in soft light".into()
    } else {
        format!("a wordless scene that evokes {}", english.join(", "))
    }
}
