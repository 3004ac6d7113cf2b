//! The API's routes, and what stands in front of all of them.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::{COOKIE, LOCATION};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;

use super::{Barrier, SID, Shared, drafts, publication};

pub fn routes(site: &Shared) -> Router<Shared> {
    let routes = Router::new()
        .route("/user/profile/self", get(publication::profile))
        .route("/publication/sections", get(publication::sections))
        .route("/publication/post-tag", get(publication::tags).post(publication::create_tag))
        .route("/post/{id}/tag/{tag}", post(publication::attach).delete(publication::detach))
        .route("/post_management/{shelf}", get(publication::own_list))
        .route("/posts", get(publication::public_list))
        .route("/image", post(publication::upload))
        .route("/drafts", post(drafts::create))
        .route("/drafts/{id}", get(drafts::read).put(drafts::update).delete(drafts::delete))
        .route("/drafts/{id}/scheduled_release", get(drafts::schedules))
        .route("/drafts/{id}/prepublish", get(drafts::prepublish))
        .route("/drafts/{id}/publish", post(drafts::publish));
    Router::new().nest("/api/v1", routes.layer(middleware::from_fn_with_state(site.clone(), gate)))
}

pub fn refuse(message: &str) -> Response {
    (StatusCode::BAD_REQUEST, Json(json!({"error": message, "type": "single"}))).into_response()
}

pub fn invalid(param: &str) -> Response {
    let errors = json!({"errors": [{"location": "body", "param": param, "msg": "Invalid value"}]});
    (StatusCode::BAD_REQUEST, Json(errors)).into_response()
}

pub fn not_found() -> Response {
    (StatusCode::NOT_FOUND, Json(json!({"error": "Post not found"}))).into_response()
}

async fn gate(State(site): State<Shared>, request: Request, next: Next) -> Response {
    match refusal(&site, &request) {
        Some(refusal) => refusal,
        None => next.run(request).await,
    }
}

fn refusal(site: &Shared, request: &Request) -> Option<Response> {
    let mut site = site.lock();
    let expired = site.switches.expires_at_call.is_some_and(|at| site.calls >= at);
    site.calls += 1;
    let name = if site.switches.wants_connect_sid { "connect.sid" } else { "substack.sid" };
    let cookies = request.headers().get(COOKIE).map_or("", |value| value.to_str().unwrap());
    let is_ours = |pair: &str| pair.replace(':', "%3A") == format!("{name}={SID}");
    let logged_in = !expired && cookies.split("; ").any(is_ours);
    let path = request.uri().path();
    let (is_account, is_public) = (path.starts_with("/user/"), path == "/posts");
    let not_authorized = (StatusCode::FORBIDDEN, "Not authorized");
    Some(match site.switches.barrier {
        Some(Barrier::Challenge(status)) => {
            let page = Html("<title>Just a moment...</title>");
            (StatusCode::from_u16(status).unwrap(), [("cf-mitigated", "challenge")], page)
                .into_response()
        }
        Some(Barrier::Blocked) => (StatusCode::FORBIDDEN, "error code: 1010").into_response(),
        Some(Barrier::Throttled) => {
            (StatusCode::TOO_MANY_REQUESTS, "Too Many Requests").into_response()
        }
        Some(Barrier::Redirected) if !is_account => {
            (StatusCode::MOVED_PERMANENTLY, [(LOCATION, format!("{}{path}", site.storage))])
                .into_response()
        }
        _ if is_public => return None,
        Some(Barrier::NoRights) if !is_account => not_authorized.into_response(),
        _ if logged_in => return None,
        _ if is_account => StatusCode::UNAUTHORIZED.into_response(),
        _ => not_authorized.into_response(),
    })
}
