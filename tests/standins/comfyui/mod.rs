//! A ComfyUI server with no GPU, which shares the real one's awkward habits. The conformance tests
//! hold it to recordings of version 0.3.64.

mod gpu;
mod paint;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

pub use self::gpu::{Gpu, Mishap};
use super::server::Server;

#[derive(Clone)]
struct Shared(Arc<Mutex<Gpu>>);

impl Shared {
    fn gpu(&self) -> MutexGuard<'_, Gpu> {
        let mut gpu = self.0.lock();
        gpu.catch_up();
        gpu
    }
}

pub struct Comfyui {
    pub server: Server,
    shared: Shared,
}

impl Comfyui {
    /// A server that has the built-in ledger's checkpoints, and takes `pace` over each job.
    pub fn start(pace: Duration) -> Self {
        let ledger = include_str!("../../../templates/models.yaml").lines();
        let checkpoints = ledger.filter_map(|line| line.trim().strip_prefix("checkpoint: "));
        let mut gpu = Gpu::default();
        (gpu.pace, gpu.version) = (pace, [0, 3, 64]);
        gpu.checkpoints = checkpoints.map(str::to_owned).collect();
        let shared = Shared(Arc::new(Mutex::new(gpu)));
        let router = Router::new()
            .route("/prompt", post(submit).get(remaining))
            .route("/queue", get(queue).post(delete))
            .route("/interrupt", post(interrupt))
            .route("/free", post(|State(shared): State<Shared>| async move { shared.gpu().free() }))
            .route("/history", get(all_history))
            .route("/history/{id}", get(history))
            .route("/view", get(view))
            .route("/system_stats", get(stats))
            .route("/models/checkpoints", get(models))
            .layer(middleware::from_fn_with_state(shared.clone(), gate))
            .with_state(shared.clone());
        Self { server: Server::start(router), shared }
    }

    /// The `comfyui` section of a desk's settings, in block style so that more keys can follow.
    pub fn settings(&self) -> String {
        format!("comfyui:\n  servers: [\"{}\"]\n", self.server.url())
    }

    /// Its state as of now, to look at or to change.
    pub fn gpu(&self) -> MutexGuard<'_, Gpu> {
        self.shared.gpu()
    }
}

async fn gate(State(shared): State<Shared>, request: Request, next: Next) -> Response {
    if shared.gpu().is_down {
        StatusCode::BAD_GATEWAY.into_response()
    } else if request.headers().contains_key(header::ORIGIN) {
        StatusCode::FORBIDDEN.into_response()
    } else {
        next.run(request).await
    }
}

async fn submit(State(shared): State<Shared>, body: Bytes) -> Response {
    let mut gpu = shared.gpu();
    let body = serde_json::from_slice(&body).ok();
    match body.and_then(|body| Some((validate::check(&body, &gpu)?, body))) {
        Some((Ok(accepted), body)) => {
            let (id, number) = gpu.enqueue(&body, accepted.outputs);
            Json(json!({"prompt_id": id, "number": number, "node_errors": accepted.node_errors}))
                .into_response()
        }
        Some((Err(refusal), _)) => (StatusCode::BAD_REQUEST, Json(refusal)).into_response(),
        None => {
            let page = "500 Internal Server Error\n\nServer got itself in trouble";
            (StatusCode::INTERNAL_SERVER_ERROR, page).into_response()
        }
    }
}

async fn remaining(State(shared): State<Shared>) -> Json<Value> {
    Json(json!({"exec_info": {"queue_remaining": shared.gpu().queued().len()}}))
}

async fn queue(State(shared): State<Shared>) -> Json<Value> {
    let items = shared.gpu().queued();
    let (running, pending) = items.split_at(items.len().min(1));
    Json(json!({"queue_running": running, "queue_pending": pending}))
}

async fn delete(State(shared): State<Shared>, Json(body): Json<Value>) {
    shared.gpu().delete(body["delete"].as_array().unwrap());
}

async fn interrupt(State(shared): State<Shared>, Json(body): Json<Value>) {
    shared.gpu().interrupt(&body["prompt_id"]);
}

async fn all_history(State(shared): State<Shared>) -> Json<Value> {
    Json(json!(shared.gpu().history))
}

async fn history(State(shared): State<Shared>, Path(id): Path<String>) -> Json<Value> {
    Json(shared.gpu().history.get(&id).map_or(json!({}), |entry| json!({&id: entry})))
}

async fn view(
    State(shared): State<Shared>,
    Query(query): Query<BTreeMap<String, String>>,
) -> Response {
    if query["filename"].contains("..") {
        return StatusCode::BAD_REQUEST.into_response();
    }
    let path = format!("{}/{}", query["subfolder"], query["filename"]);
    let file = shared.gpu().files.get(&path).cloned();
    file.map_or(StatusCode::NOT_FOUND.into_response(), |png| {
        ([(header::CONTENT_TYPE, "image/png")], png.wait().clone()).into_response()
    })
}

async fn stats(State(shared): State<Shared>) -> Json<Value> {
    let version = shared.gpu().version.map(|part| part.to_string()).join(".");
    let device = json!({"name": "cpu", "type": "cpu", "index": null});
    Json(json!({"system": {"comfyui_version": version}, "devices": [device]}))
}

async fn models(State(shared): State<Shared>) -> Json<Vec<String>> {
    Json(shared.gpu().checkpoints.clone())
}
