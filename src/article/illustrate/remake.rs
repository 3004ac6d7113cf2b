//! Making a picture again from its record alone, whatever the ledger and the manifest now say.

use std::path::PathBuf;

use serde::Serialize;

use super::made::{Fresh, Keys, Made, Origin, Slot};
use super::studio::{self, Order, Studio};
use crate::article::route::{self, Task};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::durable;
use crate::hash::Digest;
use crate::package::Package;
use crate::package::manifest::{Cover, Manifest, ManifestFile};
use crate::problem::Problem;
use crate::stop::Stop;

/// What came of making a picture again.
#[derive(Debug, Serialize)]
pub struct Remade {
    /// Where the new picture is.
    pub file: PathBuf,
    /// Its hash.
    pub sha256: Digest,
    /// Its seed. A title card has none.
    pub seed: Option<u64>,
    /// Whether it shows exactly what the picture on record did.
    pub pixels_match: bool,
}

/// A picture on record.
#[derive(Debug)]
pub struct Original {
    slot: Slot,
    made: Made,
}

impl Original {
    /// The record of a slot of the package `id`.
    pub fn read(desk: &Desk, id: &str, slot: Slot) -> Result<Self, Stop> {
        let made = Made::read(&desk.package(id), slot)?.ok_or_else(|| {
            Problem::new("the desk has made no such picture", "Name one of those in generated/")
                .in_file(slot.json())
        })?;
        Ok(Self { slot, made })
    }

    /// The checkpoint that it was drawn with. A title card has none.
    pub fn checkpoint(&self) -> Option<&str> {
        match &self.made.origin {
            Origin::Comfyui { recipe, .. } => Some(&recipe.inputs.model),
            Origin::Card { .. } => None,
        }
    }

    /// Makes it again on the server `worker`, whose lock is held. A result with the same pixels
    /// replaces a file that was lost; any other goes to the cache, and the article stays as it is.
    pub fn repeat(
        self,
        desk: &Desk,
        package: &Package,
        worker: usize,
        cx: &Cx,
    ) -> Result<Remade, Stop> {
        let Self { slot, made } = &self;
        let fresh = match &made.origin {
            Origin::Card { title, genre, template, .. } => {
                Fresh::card(title, genre.as_deref(), template.clone())?
            }
            Origin::Comfyui { recipe, .. } => {
                draw(desk, package, worker, Order::exactly(*slot, &made.manifest, recipe), cx)?
            }
        };
        let mut remade = self.compare(package, &fresh);
        if !remade.pixels_match {
            remade.file =
                desk.cache().join("remade").join(package.id()).join(format!("{slot}.png"));
            durable::write(&remade.file, &fresh.picture.png)?;
        } else if !made.is_intact(package.folder(), *slot) {
            fresh.keep(package.folder(), *slot, made.manifest.clone(), cx.now())?;
        }
        let outcome = if remade.pixels_match { "match" } else { "differ" };
        package.log(format!("made {slot} again; the pixels {outcome}"));
        Ok(remade)
    }

    /// Replaces it by one with the next seed, and has the article released again.
    pub fn reseed(
        self,
        desk: &Desk,
        package: &mut Package,
        worker: usize,
        cx: &Cx,
    ) -> Result<Remade, Stop> {
        let Self { slot, made } = &self;
        let Origin::Comfyui { recipe, .. } = &made.origin else {
            return Err(Stop::invalid(
                "a title card has no seed",
                "Give `cover` a prompt or a file instead",
            ));
        };
        refuse_unreleased_edits(package)?;
        let recipe = recipe.reseeded(studio::seed_from(&recipe.inputs.seed));
        let order = Order {
            is_judged: true,
            may_reseed: true,
            ..Order::exactly(*slot, &made.manifest, &recipe)
        };
        let fresh = draw(desk, package, worker, order, cx)?;
        let remade = self.compare(package, &fresh);
        let seed = remade.seed.expect("ComfyUI drew it");

        // Stored first: after a crash, the new picture must not count as published.
        route::undo(&mut package.progress, [Task::Illustrate, Task::Release]);
        package.save()?;
        let keys = Keys { seed: made.manifest.seed.and(Some(seed)), ..made.manifest.clone() };
        if keys.seed.is_some() {
            replace_seed(package, *slot, seed)?;
        }
        fresh.keep(package.folder(), *slot, keys, cx.now())?;
        package.log(format!("drew {slot} with the new seed {seed}"));
        Ok(remade)
    }

    fn compare(&self, package: &Package, fresh: &Fresh) -> Remade {
        Remade {
            file: package.folder().join(self.slot.png()),
            sha256: Digest::of(&fresh.picture.png),
            seed: match &fresh.origin {
                Origin::Comfyui { recipe, .. } => Some(recipe.inputs.seed),
                Origin::Card { .. } => None,
            },
            pixels_match: fresh.picture.pixels == self.made.pixels,
        }
    }
}

fn draw(
    desk: &Desk,
    package: &Package,
    worker: usize,
    order: Order,
    cx: &Cx,
) -> Result<Fresh, Stop> {
    let studio = Studio::new(desk, package, worker, cx)?;
    studio.disown(order.slot)?;
    let mut drawn = None;
    studio.draw(vec![order], |_, fresh| {
        drawn = Some(fresh);
        Ok(())
    })?;
    Ok(drawn.expect("every order ends in a picture or a stop"))
}

/// A release takes the files as they are, and asking for a picture is not asking for that.
fn refuse_unreleased_edits(package: &Package) -> Result<(), Stop> {
    let progress = &package.progress;
    let inputs =
        progress.files.again(package.folder(), &ManifestFile::read(package.folder())?)?.inputs();
    let released = progress.article.as_ref().and_then(|article| article.released_inputs);
    if released.is_some_and(|released| released != inputs) {
        let what = "the article has been edited since its release, and the edit would go out too";
        return Err(Stop::invalid(what, "Publish it first with `henshubu retry`, or undo it"));
    }
    Ok(())
}

/// A manifest that names the old seed would otherwise describe a picture that is no longer there.
fn replace_seed(package: &mut Package, slot: Slot, seed: u64) -> Result<(), Stop> {
    let manifest = ManifestFile::read(package.folder())?;
    let mut wanted = manifest.keys()?;
    let place = match (slot, &mut wanted.cover, &mut wanted.illustrations) {
        (Slot::Cover, Some(Cover::Drawn { seed, .. }), _) => Some(seed),
        (Slot::Chapter(number), _, Some(listed)) => {
            listed.iter_mut().find(|it| it.chapter == number).map(|it| &mut it.seed)
        }
        _ => None,
    };
    let Some(old) = place.and_then(|place| place.replace(seed)).map(|old| old.to_string()) else {
        return Ok(());
    };
    // Of the places where those digits stand, the right one is that which reads back as wanted.
    let text = manifest.text();
    let mut edits = text
        .match_indices(&old)
        .map(|(at, _)| format!("{}{seed}{}", &text[..at], &text[at + old.len()..]));
    match edits.find(|edited| Manifest::parse(edited).is_ok_and(|keys| keys == wanted)) {
        Some(edited) if manifest.replace(&edited)? => {
            package.acknowledge_files()?;
            let inputs = package.progress.files.inputs();
            let article = crate::article::record(package);
            article.released_inputs = article.released_inputs.and(Some(inputs));
            Ok(())
        }
        _ => Err(Stop::invalid(
            format!("the seed of {slot} could not be changed in {}", manifest.name()),
            format!("Change it to {seed} there, then write `state: retry`"),
        )),
    }
}
