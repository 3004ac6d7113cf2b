//! Making one of a package's pictures again.

use super::borrow::with_package;
use crate::article::illustrate::Slot;
use crate::article::illustrate::remake::{Original, Remade};
use crate::article::route::lanes;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::services::comfyui::Comfyui;
use crate::stop::Stop;

/// Which seed a picture is made with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seed {
    /// The one on record, to see whether the same picture comes out.
    Same,
    /// Another, for a picture that takes the old one's place wherever the article is published.
    New,
}

/// Makes the picture in `slot` of the package `id` again, queueing for a GPU if it needs one.
pub fn regenerate(desk: &Desk, id: &str, slot: Slot, seed: Seed, cx: &Cx) -> Result<Remade, Stop> {
    let server =
        Original::read(desk, id, slot)?.checkpoint().map(|name| server_with(desk, name, cx));
    let lock = server.map(|index| Lock::new(desk, &format!("{}-{}", lanes::COMFYUI, index + 1)));
    let gpu = lock.map(|lock| lock.wait("regenerate", cx)).transpose()?;
    with_package(desk, id, cx, |package| {
        let _released_when_drawn = gpu;
        // The desk may have replaced it during the wait.
        let (original, worker) = (Original::read(desk, id, slot)?, server.unwrap_or_default());
        match seed {
            Seed::Same => original.repeat(desk, package, worker, cx),
            Seed::New => original.reseed(desk, package, worker, cx),
        }
    })
}

/// The first server that has a checkpoint. If none has, the first of all says why.
fn server_with(desk: &Desk, checkpoint: &str, cx: &Cx) -> usize {
    let has_it = |names: Vec<String>| names.iter().any(|name| name == checkpoint);
    let mut servers = desk.settings().comfyui.iter().flat_map(|comfyui| comfyui.servers.iter());
    servers.position(|address| Comfyui::at(address).checkpoints(cx).is_ok_and(has_it)).unwrap_or(0)
}
