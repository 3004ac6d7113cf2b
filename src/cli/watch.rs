//! `henshubu watch`.

use super::{Exit, Failure, Global, terminal};
use crate::board::Server;
use crate::engine::Mode;
use crate::ops::office::{Host, Office};

#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args, global: &Global) -> Result<Exit, Failure> {
    let (desk, cancel) = (global.open_desk()?, terminal::on_signal()?);
    terminal::show_log();
    let mut office =
        Office::enter(&desk, "watch")?.map_err(|occupant| Failure::Fault(occupant.to_string()))?;
    let mut server = Server::at_listen();
    let address = server.serve(office.desk()).map_err(Failure::usage)?.served;
    let mut announce = Some(|| {
        tracing::info!("watching {}; the board is at {address}board/", desk.inbox().display())
    });
    office.work(Mode::Watch, &mut server, &mut |_| {
        announce.take().inspect(|announce| announce());
        cancel.is_cancelled()
    })?;
    tracing::info!("stopped");
    Ok(Exit::Well)
}
