//! The calls on one post.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::api::{invalid, not_found, refuse};
use super::{Post, Shared, Site, USER, page};

/// What a new draft takes. It has email on, whatever it was sent.
const ON_CREATION: [&str; 6] = [
    "draft_title",
    "draft_subtitle",
    "draft_body",
    "draft_section_id",
    "section_chosen",
    "audience",
];
const ON_UPDATE: [&str; 4] = ["slug", "cover_image", "description", "should_send_email"];

pub async fn create(State(site): State<Shared>, Json(sent): Json<Value>) -> Response {
    if sent["draft_bylines"][0]["id"] != USER {
        return invalid("draft_bylines");
    }
    let mut site = site.lock();
    let id = 150_000_000 + site.next();
    let blank =
        Post { id, should_send_email: true, audience: "everyone".into(), ..Post::default() };
    match changed(&site, &blank, &sent, &ON_CREATION) {
        Ok(post) => {
            site.posts.push(post.clone());
            Json(post).into_response()
        }
        Err(refusal) => *refusal,
    }
}

pub async fn read(State(site): State<Shared>, Path(id): Path<u64>) -> Response {
    with_post(&site, id, |site, index| {
        let mut post = json!(site.posts[index]);
        if site.switches.omits_schedules {
            post.as_object_mut().unwrap().remove("postSchedules");
        }
        Json(post).into_response()
    })
}

pub async fn schedules(State(site): State<Shared>, Path(id): Path<u64>) -> Response {
    with_post(&site, id, |site, index| {
        let times = site.posts[index].schedules.iter().map(|at| json!({"trigger_at": at}));
        Json(times.collect::<Vec<_>>()).into_response()
    })
}

pub async fn update(
    State(site): State<Shared>,
    Path(id): Path<u64>,
    Json(sent): Json<Value>,
) -> Response {
    with_post(&site, id, |site, index| {
        let mut fields = [ON_CREATION.as_slice(), &ON_UPDATE].concat();
        fields.retain(|&field| !(site.switches.ignores_email_flag && field == "should_send_email"));
        match changed(site, &site.posts[index], &sent, &fields) {
            Ok(post) => site.posts[index] = post,
            Err(refusal) => return *refusal,
        }
        Json(&site.posts[index]).into_response()
    })
}

pub async fn delete(State(site): State<Shared>, Path(id): Path<u64>) -> Response {
    with_post(&site, id, |site, index| {
        site.posts.remove(index);
        Json(json!({})).into_response()
    })
}

pub async fn prepublish(State(site): State<Shared>) -> Response {
    if site.lock().switches.prepublish_fails {
        return StatusCode::INTERNAL_SERVER_ERROR.into_response();
    }
    Json(json!({"errors": [], "suggestions": []})).into_response()
}

pub async fn publish(
    State(site): State<Shared>,
    Path(id): Path<u64>,
    Json(sent): Json<Value>,
) -> Response {
    with_post(&site, id, |site, index| {
        if !site.sections.is_empty() && !site.posts[index].section_chosen {
            return refuse("Please choose a section.");
        }
        let post = site.posts[index].publish();
        post.should_send_email &= !site.switches.send_flag_wins;
        if sent["send"] != false || post.should_send_email {
            post.email_sent_at = (!site.switches.hides_email_time).then(Timestamp::now);
            site.emails += 1;
        }
        site.publishes += 1;
        let post = site.posts[index].clone();
        site.offences.extend(page::body(site, &post).1);
        if site.switches.publish_errs {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        }
        Json(post).into_response()
    })
}

fn with_post(site: &Shared, id: u64, call: impl FnOnce(&mut Site, usize) -> Response) -> Response {
    let mut site = site.lock();
    let index = site.posts.iter().position(|post| post.id == id);
    index.map_or_else(not_found, |index| call(&mut site, index))
}

/// The post with those of `fields` that were sent. The body is stored unchecked.
fn changed(site: &Site, post: &Post, sent: &Value, fields: &[&str]) -> Result<Post, Box<Response>> {
    let mut post = json!(post);
    for (field, value) in sent.as_object().into_iter().flatten() {
        if fields.contains(&field.as_str()) {
            let as_text = field == "draft_body" && !value.is_string();
            post[field] =
                if as_text { json!(json!(value.to_string()).to_string()) } else { value.clone() };
        }
    }
    let mut post: Post = serde_json::from_value(post).map_err(|_| invalid("body"))?;
    if let (Some(slug), Some(limit)) = (&mut post.slug, site.switches.slug_limit) {
        slug.truncate(limit);
    }
    let is_rival = |other: &Post| other.id != post.id && other.slug == post.slug;
    let title = post.draft_title.as_deref().unwrap_or_default().chars().count();
    let refusal = if !["everyone", "only_paid", "only_free", "founding"].contains(&&*post.audience)
    {
        invalid("audience")
    } else if post.draft_section_id.is_some_and(|id| !site.sections.contains_key(&id)) {
        refuse("Section not found")
    } else if post.slug.is_some() && site.posts.iter().any(is_rival) {
        refuse("There is already another post with this slug")
    } else if post.slug.as_ref().is_some_and(|slug| !slug.is_ascii()) {
        invalid("slug")
    } else if site.switches.title_limit.is_some_and(|limit| title > limit) {
        refuse("Title is too long")
    } else {
        return Ok(post);
    };
    Err(refusal.into())
}
