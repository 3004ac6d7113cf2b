//! Drawing one package's pictures in turn. Each is fetched, checked and stored while the next is on
//! the GPU, which therefore rests only as long as it takes to notice that a job has ended.

use std::collections::VecDeque;

use serde::Serialize;

use super::job::{self, Errand, Gpu, Memo};
use super::judge;
use super::made::{Fresh, Keys, Origin, Slot};
use crate::article::ledger::Recipe;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::hash::Digest;
use crate::once;
use crate::package::Package;
use crate::picture::{self, Generated};
use crate::services::comfyui::{Comfyui, File, Size};
use crate::stop::Stop;

/// How many seeds one picture gets before a person is asked.
const SEEDS: usize = 3;

/// A picture to draw.
pub struct Order {
    pub slot: Slot,
    pub keys: Keys,
    pub recipe: Recipe,
    /// Whether the vision model, if there is one, is asked.
    pub is_judged: bool,
    /// Whether the seed is the desk's own, to change if the picture will not do.
    pub may_reseed: bool,
}

impl Order {
    /// The picture of a recipe on record, and no other.
    pub fn exactly(slot: Slot, keys: &Keys, recipe: &Recipe) -> Self {
        Self {
            slot,
            keys: keys.clone(),
            recipe: recipe.clone(),
            is_judged: false,
            may_reseed: false,
        }
    }
}

/// A seed that follows from `origin`. The sampler uses only 32 bits, and JavaScript keeps those.
pub fn seed_from(origin: &impl Serialize) -> u64 {
    let [a, b, c, d, ..] = Digest::of_json(origin).bytes();
    u32::from_be_bytes([a, b, c, d]).into()
}

/// One server, at work on one package.
pub struct Studio<'a> {
    desk: &'a Desk,
    package: &'a Package,
    gpu: Gpu<'a>,
    cx: &'a Cx,
}

impl<'a> Studio<'a> {
    /// The caller holds the lock of the server with the index `worker`.
    pub fn new(
        desk: &'a Desk,
        package: &'a Package,
        worker: usize,
        cx: &'a Cx,
    ) -> Result<Self, Stop> {
        let settings = desk.settings().comfyui.as_ref();
        let gpu = settings.and_then(|settings| {
            Some(Gpu { server: Comfyui::at(settings.servers.get(worker)?), settings })
        });
        let gpu = gpu.ok_or_else(|| {
            Stop::invalid("this desk has no ComfyUI", "Add a `comfyui` section to its settings")
        })?;
        Ok(Self { desk, package, gpu, cx })
    }

    /// Draws each picture, and hands it to `keep`.
    pub fn draw(
        mut self,
        orders: Vec<Order>,
        mut keep: impl FnMut(&Order, Fresh) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let errands = orders.iter().map(|order| Ok((order, self.errand(order)?)));
        let mut waiting = errands.collect::<Result<VecDeque<_>, Stop>>()?;
        // Jobs that a server may have already come before any that would queue behind them.
        waiting.make_contiguous().sort_by_key(|(_, errand)| errand.receipt.memo.ticket.is_none());
        let mut drawn = None;
        while drawn.is_some() || !waiting.is_empty() {
            let mut next = waiting.pop_front();
            let sent =
                next.as_mut().map(|(_, errand)| once::once_for(&mut self.gpu, errand, self.cx));
            if let Some((order, mut errand, file)) = drawn.take() {
                match self.collect(order, &mut errand, &file)? {
                    Some(fresh) => keep(order, fresh)?,
                    None => waiting.push_back((order, errand)),
                }
            }
            sent.transpose()?;
            if let Some((order, mut errand)) = next {
                match self.gpu.wait(&mut errand, self.cx)? {
                    Some(file) => drawn = Some((order, errand, file)),
                    None => waiting.push_front((order, errand)),
                }
            }
        }
        Ok(())
    }

    /// Makes the next drawing of a slot a job of its own, even if a server still has the last.
    pub fn disown(&self, slot: Slot) -> Result<(), Stop> {
        let mut receipt = self.package.receipt::<Memo>(&slot.to_string(), "")?;
        receipt.memo = Memo::default();
        Ok(receipt.save()?)
    }

    fn errand(&self, order: &Order) -> Result<Errand<'a>, Stop> {
        let mut receipt = self.package.receipt::<Memo>(&order.slot.to_string(), "")?;
        let hash = Digest::of_json(&order.recipe);
        if receipt.memo.order != hash {
            receipt.memo = Memo { order: hash, ..Memo::default() };
        }
        let item = match receipt.memo.rejected.last() {
            Some((seed, _)) => order.recipe.reseeded(seed_from(seed)),
            None => order.recipe.clone(),
        };
        Ok(Errand { package: self.package, hash: Digest::of_json(&item), item, receipt })
    }

    /// The picture that a job saved, or `None` if the errand has to be run again.
    fn collect(
        &self,
        order: &Order,
        errand: &mut Errand<'a>,
        file: &File,
    ) -> Result<Option<Fresh>, Stop> {
        let server = self.gpu.holder(errand);
        let downloaded = server.download(file, self.cx)?;
        let picture = match check(downloaded, errand.item.inputs.size) {
            Ok(picture) => picture,
            Err(mishap) => return job::write_off(errand, &mishap).map(|()| None),
        };
        let objection = if picture.is_flat {
            Some("it is one flat colour, as when a model's arithmetic overflows".to_owned())
        } else if order.is_judged {
            judge::objection(self.desk, self.package, order, &picture.png, self.cx)?
        } else {
            None
        };
        let has_seeds_left = order.may_reseed && errand.receipt.memo.rejected.len() + 1 < SEEDS;
        match objection {
            Some(why) if has_seeds_left => {
                let seed = errand.item.inputs.seed;
                self.package.log(format!("discarded {} with seed {seed}: {why}", order.slot));
                errand.receipt.memo.rejected.push((seed, why));
                job::forget(errand)?;
                *errand = self.errand(order)?;
                Ok(None)
            }
            Some(why) if picture.is_flat => job::write_off(errand, &why).map(|()| None),
            objection => {
                let (server_version, recipe) =
                    (server.version(self.cx)?, errand.item.clone().into());
                Ok(Some(Fresh {
                    picture,
                    origin: Origin::Comfyui { server_version, objection, recipe },
                }))
            }
        }
    }
}

/// A whole picture that fills the canvas. It may be larger, since a workflow can scale it up.
fn check(file: Option<Vec<u8>>, canvas: Size) -> Result<Generated, String> {
    let file = file.ok_or("its file was gone from the server")?;
    let picture = picture::generated(&file).map_err(|problem| problem.what)?;
    let Generated { width, height, .. } = picture;
    let [across, down] = [(width, canvas.width), (height, canvas.height)]
        .map(|(got, asked)| f64::from(got) / f64::from(asked));
    if across < 1.0 || (across / down - 1.0).abs() > 0.02 {
        return Err(format!("the picture is {width}x{height}, and {canvas} was asked for"));
    }
    Ok(picture)
}
