//! The HTTP server at `listen`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use parking_lot::RwLock;
use tokio::runtime::Runtime;

use crate::desk::Desk;
use crate::ops::office::Host;
use crate::ops::wiring;
use crate::problem::Problem;
use crate::targets::LocalBlog;

/// The desk under the settings now in force.
type Current = Arc<RwLock<Desk>>;

/// Serves a desk from when it is first asked to until it is dropped.
pub struct Server {
    insists: bool,
    running: Option<Running>,
}

struct Running {
    listen: SocketAddr,
    bound: SocketAddr,
    desk: Current,
    _runtime: Runtime,
}

impl Server {
    /// The daemon's server, which must have the address in `listen`.
    pub fn at_listen() -> Self {
        Self { insists: true, running: None }
    }

    /// A server for checking the local blog, which takes any loopback port if `listen` is in use.
    pub fn anywhere() -> Self {
        Self { insists: false, running: None }
    }

    fn start(&self, desk: &Desk) -> std::io::Result<Running> {
        let listen = desk.settings().listen;
        let listener = TcpListener::bind(listen).or_else(|error| {
            if self.insists { Err(error) } else { TcpListener::bind((Ipv4Addr::LOCALHOST, 0)) }
        })?;
        listener.set_nonblocking(true)?;
        let (bound, current) = (listener.local_addr()?, Current::new(desk.clone().into()));
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        runtime.spawn(
            axum::serve(listener, Router::new().fallback(local_blog).with_state(current.clone()))
                .into_future(),
        );
        Ok(Running { listen, bound, desk: current, _runtime: runtime })
    }
}

impl Host for Server {
    fn serve(&mut self, desk: &Desk) -> Result<LocalBlog, Problem> {
        let listen = desk.settings().listen;
        let running = match &mut self.running {
            Some(running) if running.listen == listen => running,
            _ => {
                let refused = |error| {
                    Problem::new(
                        format!("cannot listen on {listen}: {error}"),
                        "Stop what uses it, or set another `listen` in henshubu.yaml",
                    )
                };
                let running = self.start(desk).map_err(refused)?;
                self.running.insert(running)
            }
        };
        *running.desk.write() = desk.clone();
        Ok(wiring::local_blog(desk, running.bound))
    }
}

async fn local_blog(State(desk): State<Current>, uri: Uri) -> Response {
    let desk = desk.read().clone();
    let served = crate::targets::blog::serve_local(&desk, uri.path());
    let status = StatusCode::from_u16(served.status).unwrap_or_default();
    let location = AppendHeaders(served.redirect.map(|to| (header::LOCATION, to)));
    (status, [(header::CONTENT_TYPE, served.media_type)], location, served.bytes).into_response()
}
