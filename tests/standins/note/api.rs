//! The API's routes, and what stands in front of all of them.

use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{delete, get, post, put};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::{Barrier, SESSION, Shared, reads, storage, writes};

/// Whether a call came with a good login.
#[derive(Clone, Copy)]
pub struct LoggedIn(pub bool);

pub fn routes(site: &Shared) -> Router<Shared> {
    Router::new()
        .route("/api/v2/current_user", get(reads::current_user))
        .route("/api/v2/note_list/contents", get(reads::own_list))
        .route("/api/v2/creators/{account}/contents", get(reads::public_list))
        .route("/api/v3/notes/{key}", get(reads::note))
        .route("/api/v3/challenges", get(reads::challenges))
        .route("/api/v1/my/magazines", get(reads::magazines))
        .route("/api/v1/text_notes", post(writes::create))
        .route("/api/v1/text_notes/draft_save", post(writes::save_draft))
        .route("/api/v1/text_notes/draft_delete", delete(writes::delete_draft))
        .route("/api/v1/text_notes/{id}", put(writes::publish))
        .route("/api/v2/notes/{key}/change_status", post(writes::change_status))
        .route("/api/v2/embed_by_external_api", get(writes::embed_outside))
        .route("/api/v1/embed", post(writes::embed_note))
        .route("/api/v1/image_upload/note_eyecatch", post(storage::cover))
        .route("/api/v3/images/upload/presigned_post", post(storage::slot))
        .layer(middleware::from_fn_with_state(site.clone(), gate))
}

pub fn data(status: u16, data: Value) -> Response {
    reply(status, json!({"data": data}))
}

pub fn invalid(status: u16, message: &str) -> Response {
    reply(status, json!({"error": {"code": "invalid", "message": message}}))
}

pub fn not_found() -> Response {
    reply(404, json!({"error": {"message": "", "type": "not_found"}}))
}

pub fn opaque_500() -> Response {
    (StatusCode::INTERNAL_SERVER_ERROR, Html("<h1>500</h1>")).into_response()
}

pub fn reply(status: u16, body: Value) -> Response {
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}

async fn gate(State(site): State<Shared>, mut request: Request, next: Next) -> Response {
    match admit(&site, request.method(), request.uri().path(), request.headers()) {
        Ok(logged_in) => {
            request.extensions_mut().insert(logged_in);
            next.run(request).await
        }
        Err(refusal) => *refusal,
    }
}

fn admit(
    site: &Shared,
    method: &Method,
    path: &str,
    headers: &HeaderMap,
) -> Result<LoggedIn, Box<Response>> {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let mut site = site.lock();
    let expired = site.switches.expires_at_call.is_some_and(|at| site.call_times.len() >= at);
    site.call_times.push(Instant::now());
    if !header("user-agent").starts_with("henshubu/") {
        site.offences.push(format!("it calls itself {}", header("user-agent")));
    }
    let cookie = format!("_note_session_v5={SESSION}");
    let logged_in = !expired && header("cookie").split("; ").any(|pair| pair == cookie);
    let is_write = method != Method::GET;
    let from_editor = header("x-requested-with") == "XMLHttpRequest"
        && header("origin") == "https://editor.note.com"
        && header("referer") == "https://editor.note.com/";
    let blocked = "<title>ERROR: The request could not be satisfied</title>Request blocked.";
    let refusal = match site.switches.barrier {
        Some(Barrier::Throttled) => StatusCode::FORBIDDEN.into_response(),
        Some(Barrier::Blocked) => (StatusCode::FORBIDDEN, Html(blocked)).into_response(),
        Some(Barrier::Down) => StatusCode::BAD_GATEWAY.into_response(),
        None if !logged_in && path.starts_with("/api/v1/") => {
            reply(201, json!({"error": {"code": "auth", "message": "not_login"}}))
        }
        None if is_write && (!logged_in || site.switches.throttles_writes) => {
            StatusCode::FORBIDDEN.into_response()
        }
        None if is_write && !from_editor => reply(422, json!({"error": "Unprocessable Entity"})),
        None => return Ok(LoggedIn(logged_in)),
    };
    Err(refusal.into())
}
