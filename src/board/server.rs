//! The HTTP server at `listen`: the local blog at `/`, and the daemon's board at `/board/`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Extension, Router};
use parking_lot::RwLock;
use tokio::runtime::{Handle, Runtime};

use super::{access, detail, files, overview, steer};
use crate::desk::Desk;
use crate::ops::office::Host;
use crate::ops::{board_token, wiring};
use crate::problem::Problem;
use crate::targets::{LocalBlog, blog};

/// The blog shares the board's origin, so no page of it may run a script or send a form.
const BLOG_POLICY: &str = "script-src 'none'; object-src 'none'; form-action 'none'; \
    base-uri 'none'; frame-ancestors 'none'";

/// How long a port may stay in use after the desk has closed it.
const LINGER: Duration = Duration::from_secs(1);

/// The desk under the settings now in force.
type Current = Arc<RwLock<Desk>>;

/// Serves a desk from when it is first asked to until it is dropped.
pub struct Server {
    is_daemon: bool,
    running: Option<Running>,
}

struct Running {
    listen: SocketAddr,
    bound: SocketAddr,
    desk: Current,
    _runtime: Runtime,
}

impl Server {
    /// The daemon's server, which must have the address in `listen`, and has the board.
    pub fn at_listen() -> Self {
        Self { is_daemon: true, running: None }
    }

    /// A server for checking the local blog, which takes any loopback port if `listen` is in use.
    pub fn anywhere() -> Self {
        Self { is_daemon: false, running: None }
    }

    fn start(&self, desk: &Desk) -> std::io::Result<Running> {
        let listen = desk.settings().listen;
        let listener = TcpListener::bind(listen).or_else(|error| {
            if self.is_daemon { Err(error) } else { TcpListener::bind((Ipv4Addr::LOCALHOST, 0)) }
        })?;
        listener.set_nonblocking(true)?;
        let (bound, current) = (listener.local_addr()?, Current::new(desk.clone().into()));
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
        let router = if self.is_daemon { board() } else { Router::new() }
            .fallback(local_blog)
            .layer(middleware::from_fn_with_state((current.clone(), bound), receive));
        let service = router.into_make_service_with_connect_info::<SocketAddr>();
        runtime.spawn(axum::serve(listener, service).into_future());
        Ok(Running { listen, bound, desk: current, _runtime: runtime })
    }

    /// Serves at the address that `desk` names, or else goes on at the old one.
    fn move_to(&mut self, desk: &Desk) -> std::io::Result<&mut Running> {
        // The same port cannot be had on another interface until the old socket is closed.
        let in_the_way =
            self.running.take_if(|it| it.bound.port() == desk.settings().listen.port());
        let before = in_the_way.map(|running| running.desk.read().clone());
        let mut started = self.start(desk);
        // A child that is being started has a copy of the old socket for a moment.
        let closed = Instant::now();
        while started.is_err() && before.is_some() && closed.elapsed() < LINGER {
            std::thread::sleep(LINGER / 50);
            started = self.start(desk);
        }
        match (started, before) {
            (Ok(running), _) => Ok(self.running.insert(running)),
            (Err(error), None) => Err(error),
            (Err(error), Some(before)) => {
                self.running = Some(self.start(&before)?);
                Err(error)
            }
        }
    }
}

impl Host for Server {
    fn serve(&mut self, desk: &Desk) -> Result<LocalBlog, Problem> {
        let listen = desk.settings().listen;
        let running = match &mut self.running {
            Some(running) if running.listen == listen => running,
            _ => {
                if self.is_daemon {
                    board_token::required_at(listen)?;
                }
                let refused = |error| {
                    Problem::new(
                        format!("cannot listen on {listen}: {error}"),
                        "Stop what uses it, or set another `listen` in henshubu.yaml",
                    )
                };
                self.move_to(desk).map_err(refused)?
            }
        };
        *running.desk.write() = desk.clone();
        Ok(wiring::local_blog(desk, running.bound))
    }
}

fn board() -> Router {
    Router::new()
        .route("/", get(front_page))
        .route("/board", get(Redirect::temporary("/board/")))
        .route("/board/", get(overview::page))
        .route("/board/pulse", get(overview::pulse))
        .route("/board/static/{name}", get(files::furniture))
        .route(
            "/board/packages/{id}",
            get(async |uri: Uri| Redirect::temporary(&format!("{}/", uri.path()))),
        )
        .route("/board/packages/{id}/", get(detail::page))
        .route("/board/packages/{id}/withdraw", get(steer::confirm))
        .route("/board/packages/{id}/steer", post(steer::command))
        .route("/board/packages/{id}/cover", get(files::cover))
        .route("/board/packages/{id}/pictures/{*path}", get(files::picture))
        .route("/board/packages/{id}/view/{*path}", get(files::copy))
}

/// Every request passes here: it is admitted, given the desk, and allowed to block on files.
async fn receive(
    State((desk, bound)): State<(Current, SocketAddr)>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    request.extensions_mut().insert(desk.read().clone());
    tokio::task::block_in_place(|| {
        let response = match access::admit(&request, peer.ip(), bound) {
            Ok(()) => Handle::current().block_on(next.run(request)),
            Err(refusal) => refusal.into_response(),
        };
        access::fortify(response)
    })
}

/// The local blog's front page, if there is such a thing.
async fn front_page(desk: Extension<Desk>, uri: Uri) -> Response {
    if desk.settings().blog.is_some() || !desk.local_site().join("index.html").exists() {
        return Redirect::temporary("/board/").into_response();
    }
    local_blog(desk, uri).await
}

async fn local_blog(Extension(desk): Extension<Desk>, uri: Uri) -> Response {
    let served = blog::serve_local(&desk, uri.path());
    let status = StatusCode::from_u16(served.status).unwrap_or_default();
    let headers = [
        (header::CONTENT_TYPE, served.media_type.as_str()),
        (header::CONTENT_SECURITY_POLICY, BLOG_POLICY),
    ];
    let location = AppendHeaders(served.redirect.map(|to| (header::LOCATION, to)));
    (status, headers, location, served.bytes).into_response()
}
