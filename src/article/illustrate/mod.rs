//! The `illustrate` step: the cover and the chapters' pictures, each with a record from which it
//! can be made again.

mod job;
mod judge;
mod made;
mod plan;
pub mod probe;
pub mod remake;
mod studio;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use self::made::Slot;
use self::made::{Fresh, Made, Origin};
use self::plan::Need;
pub use self::plan::{Wish, is_released, wishes};
use self::studio::{Order, Studio};
use super::ledger::Ledger;
use super::source::Source;
use super::write::{self, Filled, Notebook};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::hash::Digest;
use crate::package::Package;
use crate::picture::card;
use crate::problem::Problem;
use crate::stop::Stop;

/// The pictures that the desk has made for a revision, by their paths in the package.
#[derive(Debug, Default)]
pub struct Illustrated {
    /// The cover, unless the author gave one.
    pub cover: Option<PathBuf>,
    /// Whether that is a title card.
    pub cover_is_card: bool,
    /// The illustrations, by chapter, apart from the author's own files.
    pub chapters: BTreeMap<usize, PathBuf>,
}

/// The checkpoint that the article's pictures need, or `None` if they need no GPU. With `None` the
/// step runs in the desk's own lane.
pub fn checkpoint(desk: &Desk, package: &Package, source: &Source) -> Result<Option<String>, Stop> {
    let filled = Notebook::read(package.folder())?.filled;
    for wish in wishes(desk, package, source, &filled)? {
        match wish.need {
            Need::Redrawing(recipe) => return Ok(Some(recipe.inputs.model)),
            Need::Drawing => {
                let ledger = Ledger::load(&desk.templates())?;
                return Ok(Some(plan::genre(&ledger, source, &filled)?.checkpoint().to_owned()));
            }
            _ => {}
        }
    }
    Ok(None)
}

/// The step. In the ComfyUI lane, `worker` is the index of the server whose lock is held.
pub fn run(desk: &Desk, package: &mut Package, worker: usize, cx: &Cx) -> Result<(), Stop> {
    let mut source = Source::read(package.folder())?;
    write::fill_in(package, &mut source)?;
    let filled = Notebook::read(package.folder())?.filled;
    let mut orders = Vec::new();
    for wish in wishes(desk, package, &source, &filled)? {
        match &wish.need {
            Need::Met(_) => {}
            Need::Card => {
                let template = desk.templates().text(card::TEMPLATE)?;
                let card = Fresh::card(source.title(), source.keys.genre.as_deref(), template)?;
                card.keep(package.folder(), wish.slot, wish.keys, cx.now())?;
                package.log("drew a title card");
            }
            Need::Unmeetable => {
                package
                    .log(format!("left out {}: this desk has no `comfyui` to draw it", wish.slot));
            }
            Need::Redrawing(recipe) => orders.push(Order::exactly(wish.slot, &wish.keys, recipe)),
            Need::Drawing => orders.push(order(desk, package, &source, &filled, &wish)?),
        }
    }
    if orders.is_empty() {
        return Ok(());
    }
    let article = super::record(package);
    if article.checkpoint.is_none() {
        // An edit since `prepare` has brought this work to a lane that holds no server's lock.
        article.checkpoint = Some(orders[0].recipe.inputs.model.clone());
        return Err(Stop::Later("waiting for a GPU".into()));
    }
    Studio::new(desk, package, worker, cx)?.draw(orders, |order, fresh| {
        fresh.keep(package.folder(), order.slot, order.keys.clone(), cx.now())?;
        package.log(format!("drew {} with {}", order.slot, order.recipe.inputs.model));
        Ok(())
    })
}

/// The pictures for the files as `source` has them, or `None` if some have yet to be made. Stops
/// for review if the vision model objects to one.
pub fn finished(
    desk: &Desk,
    package: &Package,
    source: &Source,
) -> Result<Option<Illustrated>, Stop> {
    let filled = Notebook::read(package.folder())?.filled;
    let (mut illustrated, mut objections) = (Illustrated::default(), Vec::new());
    for Wish { slot, need, .. } in wishes(desk, package, source, &filled)? {
        let made = match need {
            Need::Met(made) => made,
            Need::Unmeetable => continue,
            Need::Card | Need::Drawing | Need::Redrawing(_) => return Ok(None),
        };
        objections.extend(objection(package, slot, &made));
        illustrated.cover_is_card |= matches!(made.origin, Origin::Card { .. });
        match slot {
            Slot::Cover => illustrated.cover = Some(slot.png()),
            Slot::Chapter(number) => drop(illustrated.chapters.insert(number, slot.png())),
        }
    }
    // Each finding names its picture's hash, so an approval lasts as long as the picture does.
    package.progress.approvals.require(Digest::default(), objections)?;
    Ok(Some(illustrated))
}

fn objection(package: &Package, slot: Slot, made: &Made) -> Option<Problem> {
    let Origin::Comfyui { objection: Some(why), .. } = &made.origin else { return None };
    let what = format!("the vision model objects to picture {}: {why}", made.sha256.short(8));
    let again = format!("henshubu regenerate {} {slot} --new-seed", package.id());
    let remedy = format!("Look at it. `approved` publishes it, and `{again}` makes another");
    Some(Problem::new(what, remedy).in_file(slot.png()))
}

fn order(
    desk: &Desk,
    package: &Package,
    source: &Source,
    filled: &Filled,
    wish: &Wish,
) -> Result<Order, Stop> {
    let Wish { slot, keys, .. } = wish;
    let subject = wish.subject(filled).map_or_else(
        || {
            let subject = plan::makeshift_subject(source, *slot);
            package.log(format!("{slot} has no prompt, so it is drawn as: {subject}"));
            subject
        },
        str::to_owned,
    );
    let owner = package.progress.article.as_ref().map(|article| &article.owner);
    let seed = keys.seed.unwrap_or_else(|| studio::seed_from(&(owner, slot.to_string())));
    let templates = desk.templates();
    let ledger = Ledger::load(&templates)?;
    let genre = plan::genre(&ledger, source, filled)?;
    let recipe = genre.recipe(&subject, seed, *slot == Slot::Cover, &templates)?;
    Ok(Order {
        slot: *slot,
        keys: keys.clone(),
        recipe,
        is_judged: true,
        may_reseed: keys.seed.is_none(),
    })
}
