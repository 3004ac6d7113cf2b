//! A loopback HTTP server for one test, which can spoil any one call.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use tokio::runtime::Runtime;

/// A way for one call to go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// It gets a 503 and has no effect.
    Fails,
    /// It takes effect, and then the connection breaks.
    LosesReply,
    /// It takes effect and is never answered.
    Hangs,
}

impl Fault {
    pub const ALL: [Self; 3] = [Self::Fails, Self::LosesReply, Self::Hangs];
}

#[derive(Default)]
struct Traffic {
    calls: Vec<String>,
    spoil: Option<(usize, Fault)>,
}

/// Serves until dropped.
pub struct Server {
    pub address: SocketAddr,
    traffic: Arc<Mutex<Traffic>>,
    _runtime: Runtime,
}

impl Server {
    pub fn start(router: Router) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let address = listener.local_addr().unwrap();
        let traffic = Arc::<Mutex<Traffic>>::default();
        let router = router
            .layer(DefaultBodyLimit::disable())
            .layer(middleware::from_fn_with_state(traffic.clone(), intercept));
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()
            .unwrap();
        runtime.spawn(async {
            axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await
        });
        Self { address, traffic, _runtime: runtime }
    }

    /// `http://127.0.0.1:port`, with no slash at the end.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Every call so far, as `METHOD /path?query`.
    pub fn calls(&self) -> Vec<String> {
        self.traffic.lock().calls.clone()
    }

    pub fn call_count(&self) -> usize {
        self.traffic.lock().calls.len()
    }

    /// Spoils the call with this index in [`Self::calls`].
    pub fn spoil(&self, index: usize, fault: Fault) {
        self.traffic.lock().spoil = Some((index, fault));
    }
}

async fn intercept(
    State(traffic): State<Arc<Mutex<Traffic>>>,
    request: Request,
    next: Next,
) -> Response {
    let fault = {
        let mut traffic = traffic.lock();
        let index = traffic.calls.len();
        traffic.calls.push(format!("{} {}", request.method(), request.uri()));
        traffic.spoil.filter(|(spoiled, _)| *spoiled == index).map(|(_, fault)| fault)
    };
    if fault == Some(Fault::Fails) {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    let response = next.run(request).await;
    match fault {
        // A body that fails makes the server drop the connection.
        Some(Fault::LosesReply) => {
            let broken = futures_util::stream::once(async {
                Err::<Vec<u8>, _>(std::io::Error::other("reply lost"))
            });
            Body::from_stream(broken).into_response()
        }
        Some(Fault::Hangs) => std::future::pending().await,
        _ => response,
    }
}
