//! The calls on the publication: its profile, lists, tags, sections and pictures.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::api::{invalid, not_found, refuse};
use super::{PUBLICATION, Post, Shared, Site, USER};

type Params = Query<BTreeMap<String, String>>;

pub async fn profile(State(site): State<Shared>) -> Json<Value> {
    let subdomain = site.lock().switches.other_publication.unwrap_or(PUBLICATION);
    let publication = json!({"id": 9, "name": "編集部", "subdomain": subdomain,
        "custom_domain": null, "custom_domain_optional": false});
    let role = json!({"id": 1, "role": "admin", "is_primary": true, "publication": publication});
    Json(json!({"id": USER, "name": "編集部", "handle": "desk", "publicationUsers": [role]}))
}

pub async fn own_list(
    State(site): State<Shared>,
    Path(shelf): Path<String>,
    Query(query): Params,
) -> Response {
    let number = |name| query.get(name).and_then(|number| number.parse::<usize>().ok());
    let (Some(offset), Some(limit @ ..=50)) = (number("offset"), number("limit")) else {
        return invalid("limit");
    };
    let order = if shelf == "published" { "post_date" } else { "draft_updated_at" };
    if query.get("order_by").is_none_or(|by| by != order) || !query.contains_key("order_direction")
    {
        return invalid("order_by");
    }
    let site = site.lock();
    let all = listed(&site, &shelf);
    let total = all.len().min(site.switches.total_cap.unwrap_or(usize::MAX));
    let posts: Vec<_> = all.iter().skip(offset).take(limit).collect();
    let is_capped = total < all.len();
    Json(json!({"posts": posts, "offset": offset, "limit": limit, "total": total, "isCapped": is_capped}))
        .into_response()
}

pub async fn public_list(State(site): State<Shared>, Query(query): Params) -> Response {
    match query.get("limit").map_or(Ok(12), |limit| limit.parse()) {
        Ok(limit @ ..=49) => {
            let newest = listed(&site.lock(), "published").into_iter().take(limit);
            Json(newest.collect::<Vec<_>>()).into_response()
        }
        _ => invalid("limit"),
    }
}

fn listed(site: &Site, shelf: &str) -> Vec<Value> {
    let shelf_of = |post: &Post| match (post.is_published, post.schedules.is_empty()) {
        (true, _) => "published",
        (false, false) => "scheduled",
        (false, true) => "drafts",
    };
    let item = |post: &Post| json!({"id": post.id, "title": post.title, "draft_title": post.draft_title, "slug": post.slug});
    let posts = site.posts.iter().rev().skip(site.switches.list_lag);
    posts.filter(|post| shelf_of(post) == shelf).map(item).collect()
}

pub async fn sections(State(site): State<Shared>) -> Json<Value> {
    labels(&site.lock().sections)
}

pub async fn tags(State(site): State<Shared>) -> Json<Value> {
    labels(&site.lock().tags)
}

fn labels(names: &BTreeMap<impl serde::Serialize, String>) -> Json<Value> {
    Json(names.iter().map(|(id, name)| json!({"id": id, "name": name})).collect())
}

pub async fn create_tag(State(site): State<Shared>, Json(sent): Json<Value>) -> Response {
    let Some(name) = sent["name"].as_str() else { return invalid("name") };
    let mut site = site.lock();
    if site.tags.values().any(|known| known.to_lowercase() == name.to_lowercase()) {
        return refuse("Tag already exists");
    }
    let id = format!("7a60c0de-0000-4000-8000-{:012x}", site.next());
    site.tags.insert(id.clone(), name.into());
    Json(json!({"id": id, "name": name})).into_response()
}

pub async fn attach(State(site): State<Shared>, Path(pair): Path<(u64, String)>) -> Response {
    let mut site = site.lock();
    if !site.tags.contains_key(&pair.1) {
        return not_found();
    } else if !site.tagged.contains(&pair) {
        site.tagged.push(pair);
    } else if site.switches.refuses_second_attach {
        return refuse("Something went wrong");
    }
    Json(json!({})).into_response()
}

pub async fn detach(State(site): State<Shared>, Path(pair): Path<(u64, String)>) -> Json<Value> {
    site.lock().tagged.retain(|other| *other != pair);
    Json(json!({}))
}

/// Takes JSON or a form, but no multipart and no address to fetch.
pub async fn upload(State(site): State<Shared>, sent: Bytes) -> Response {
    if site.lock().switches.uploads_hang {
        return std::future::pending().await;
    }
    let in_json = serde_json::from_slice::<Value>(&sent).ok();
    let in_json = in_json.and_then(|sent| sent["image"].as_str().map(String::from));
    let in_form = || url::form_urlencoded::parse(&sent).find(|(name, _)| name == "image");
    let image = in_json.or_else(|| in_form().map(|(_, image)| image.into())).unwrap_or_default();
    let decoded = image.strip_prefix("data:").and_then(|data| data.split_once(";base64,"));
    let Some((mime, Ok(bytes))) = decoded.map(|(mime, data)| (mime, BASE64_STANDARD.decode(data)))
    else {
        return refuse("Failed to fetch image");
    };
    let mut site = site.lock();
    let reader = image::ImageReader::new(std::io::Cursor::new(&bytes)).with_guessed_format();
    let size = reader.unwrap().into_dimensions().ok().filter(|_| !site.switches.refuses_pictures);
    let Some((width, height)) = size else { return invalid("image") };
    let id = site.next();
    let name = format!("{id:08x}_{width}x{height}.{}", mime.trim_start_matches("image/"));
    let stored = json!({"id": id, "url": format!("{}/public/images/{name}", site.storage),
        "contentType": mime, "bytes": bytes.len(), "imageWidth": width, "imageHeight": height});
    site.files.insert(name, bytes);
    site.uploads += 1;
    Json(stored).into_response()
}

/// Serves a picture at the address of its upload, and through the resizing proxy that pages use.
pub fn storage() -> Router<Shared> {
    let serve = async |State(site): State<Shared>, Path(path): Path<String>| {
        let name = path.rsplit('/').next().unwrap_or_default();
        site.lock().files.get(name).cloned().ok_or(StatusCode::NOT_FOUND)
    };
    Router::new().route("/{*path}", get(serve))
}
