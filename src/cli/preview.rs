//! `henshubu preview`.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use super::{Exit, Failure, Global, terminal};
use crate::board;
use crate::ops::preview::Preview;

/// Next to the board's. Keeping to one port lets an open tab pick up the next preview.
const USUAL_PORT: u16 = 8723;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// An article's folder or a Markdown file
    path: PathBuf,
    /// The port on 127.0.0.1 [default: 8723, or any that is free]
    #[arg(long)]
    port: Option<u16>,
}

pub fn run(Args { path, port }: Args, global: &Global) -> Result<Exit, Failure> {
    let preview = Preview::new(global.open_desk()?, &path).map_err(Failure::usage)?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = match port {
        Some(port) => bind(port).map_err(|error| {
            Failure::usage(format!("cannot listen on port {port}: {error}. Choose another --port"))
        })?,
        None => bind(USUAL_PORT).or_else(|_| bind(0))?,
    };
    let stop = terminal::on_signal()?;
    let url = format!("http://{}/", listener.local_addr()?);
    global.report(&serde_json::json!({ "url": url }), || url.clone())?;
    terminal::say("The page follows each save. Stop with Ctrl-C.");

    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        let stopped =
            tokio::task::spawn_blocking(move || while !stop.wait(Duration::from_hours(1)) {});
        axum::serve(listener, board::preview::router(preview))
            .with_graceful_shutdown(async { _ = stopped.await })
            .await
    })?;
    Ok(Exit::Well)
}
