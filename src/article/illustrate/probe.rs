//! Finding out, without drawing anything, whether the servers can draw what the ledger promises.

use super::job;
use crate::article::ledger::Ledger;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::production::Address;
use crate::problem::Problem;
use crate::services::comfyui::Comfyui;
use crate::stop::Stop;

/// A server that answers.
#[derive(Debug)]
pub struct Probed {
    /// Its version of ComfyUI.
    pub version: String,
    /// Each genre of the ledger, with what would keep this server from drawing it.
    pub genres: Vec<(String, Option<Problem>)>,
}

/// Probes one server.
pub fn server(desk: &Desk, address: &Address, cx: &Cx) -> Result<Probed, Stop> {
    let (server, templates) = (Comfyui::at(address), desk.templates());
    let (version, present) = (server.version(cx)?, server.checkpoints(cx)?);
    let ledger = Ledger::load(&templates)?;
    let genres = ledger.genres().map(|genre| {
        let fault = genre.recipe("", 0, true, &templates).map_or_else(Some, |recipe| {
            let missing =
                recipe.graph.checkpoints().find(|name| !present.iter().any(|it| it == name));
            missing.map(|name| job::no_checkpoint(&server, name, &present))
        });
        (genre.name.to_owned(), fault)
    });
    Ok(Probed { version, genres: genres.collect() })
}
