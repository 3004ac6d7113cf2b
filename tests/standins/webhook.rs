//! Discord's, Slack's and a plain webhook, each with the limits of the real one.

use std::sync::Arc;

use axum::extract::{Path, RawQuery, State};
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::server::Server;

/// The secret part of each address.
pub const TOKEN: &str = "rehearsal-webhook-token";

#[derive(Default)]
struct Hooks {
    taken: Vec<(String, Value)>,
    /// A kind of webhook, and the status that it answers with.
    refusal: Option<(&'static str, u16)>,
}

pub struct Webhooks {
    pub server: Server,
    hooks: Arc<Mutex<Hooks>>,
}

impl Webhooks {
    pub fn start() -> Self {
        let hooks = Arc::<Mutex<Hooks>>::default();
        let router = Router::new().route(&format!("/{{kind}}/{TOKEN}"), post(receive));
        Self { server: Server::start(router.with_state(hooks.clone())), hooks }
    }

    /// The address of the `discord`, `slack` or `json` webhook.
    pub fn address(&self, kind: &str) -> String {
        format!("{}/{kind}/{TOKEN}", self.server.url())
    }

    /// The bodies that one kind has accepted.
    pub fn taken(&self, kind: &str) -> Vec<Value> {
        let hooks = self.hooks.lock();
        hooks.taken.iter().filter(|(of, _)| of == kind).map(|(_, body)| body.clone()).collect()
    }

    /// Every alert that the plain webhook has had.
    pub fn alerts(&self) -> Vec<Value> {
        let alerts = |body: Value| body["alerts"].as_array().unwrap().clone();
        self.taken("json").into_iter().flat_map(alerts).collect()
    }

    /// Has one kind answer with a status, or with `None` mends it.
    pub fn refuse(&self, refusal: Option<(&'static str, u16)>) {
        self.hooks.lock().refusal = refusal;
    }
}

async fn receive(
    State(hooks): State<Arc<Mutex<Hooks>>>,
    Path(kind): Path<String>,
    RawQuery(query): RawQuery,
    uri: Uri,
    Json(body): Json<Value>,
) -> Response {
    let mut hooks = hooks.lock();
    match hooks.refusal.filter(|(of, _)| *of == kind).map(|(_, status)| status) {
        Some(429) => {
            let wait = json!({"message": "You are being rate limited.", "retry_after": 1800.5});
            return (StatusCode::TOO_MANY_REQUESTS, Json(wait)).into_response();
        }
        // Like many servers, it repeats the address that it could not serve.
        Some(status) => {
            return (StatusCode::from_u16(status).unwrap(), format!("Cannot POST {uri}"))
                .into_response();
        }
        None => {}
    }
    let (key, longest) = if kind == "discord" { ("content", 2000) } else { ("text", 4000) };
    if !body[key].as_str().is_some_and(|text| (1..=longest).contains(&text.chars().count())) {
        return (StatusCode::BAD_REQUEST, "invalid_payload").into_response();
    }
    hooks.taken.push((kind.clone(), body.clone()));
    match (kind.as_str(), query.as_deref()) {
        ("discord", Some("wait=true")) => Json(body).into_response(),
        ("discord", _) => StatusCode::NO_CONTENT.into_response(),
        _ => "ok".into_response(),
    }
}
