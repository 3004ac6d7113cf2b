//! The calls that only read. None of them tells a dead login so in plain words.

use std::collections::BTreeMap;

use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use serde_json::{Value, json};

use super::api::{LoggedIn, data, not_found, reply};
use super::{ACCOUNT, Note, Shared, Site, Status, dialect};

type Params = Query<BTreeMap<String, String>>;

pub async fn current_user(State(site): State<Shared>, login: Extension<LoggedIn>) -> Response {
    let switches = &site.lock().switches;
    let name = switches.other_account.unwrap_or(ACCOUNT);
    match (login.0.0, switches.guest) {
        (true, _) => data(200, json!({"id": 7, "urlname": name, "email": "owner@example.com"})),
        (false, true) => not_found(),
        (false, false) => reply(401, json!({"data": "認証に失敗しました"})),
    }
}

pub async fn own_list(
    State(site): State<Shared>,
    login: Extension<LoggedIn>,
    Query(query): Params,
) -> Response {
    let size = query.get("limit").map_or(10, |limit| limit.parse::<usize>().unwrap().min(20));
    list(&site.lock(), "notes", &query, size, |note| login.0.0 && note.status != Status::Deleted)
}

pub async fn public_list(
    State(site): State<Shared>,
    Path(account): Path<String>,
    Query(query): Params,
) -> Response {
    if account != ACCOUNT || query.get("kind").is_none_or(|kind| kind != "note") {
        return not_found();
    }
    list(&site.lock(), "contents", &query, 6, |note| note.status == Status::Published)
}

fn list(
    site: &Site,
    member: &str,
    query: &BTreeMap<String, String>,
    size: usize,
    shown: impl Fn(&Note) -> bool,
) -> Response {
    let page: usize = query.get("page").map_or(1, |page| page.parse().unwrap());
    let notes = site.notes.iter().rev().skip(site.switches.list_lag);
    let notes: Vec<_> = notes.filter(|note| shown(note)).collect();
    let item = |note: &&Note| {
        json!({
            "id": note.id,
            "key": note.key,
            "name": (note.status != Status::Draft).then_some(&note.live.title),
            "status": word(note.status),
            "publishAt": note.published_at,
            "noteDraft": note.draft.as_ref().map(|draft| json!({"name": draft.title})),
        })
    };
    let items: Vec<_> = notes.iter().skip((page - 1) * size).take(size).map(item).collect();
    let is_last = page * size >= notes.len();
    data(200, json!({member: items, "totalCount": notes.len(), "isLastPage": is_last}))
}

pub async fn note(
    State(site): State<Shared>,
    login: Extension<LoggedIn>,
    Path(key): Path<String>,
) -> Response {
    let site = site.lock();
    let visible = |note: &&Note| note.key == key && (login.0.0 || note.status == Status::Published);
    match site.notes.iter().find(visible) {
        Some(note) => data(200, detail(&site, note, login.0.0)),
        None => not_found(),
    }
}

pub fn detail(site: &Site, note: &Note, is_mine: bool) -> Value {
    let shown = note.draft.as_ref().filter(|_| note.status == Status::Draft).unwrap_or(&note.live);
    let draft = note.draft.as_ref().filter(|_| is_mine);
    let tags: Vec<_> = note.tags.iter().map(|tag| json!({"hashtag": {"name": tag}})).collect();
    json!({
        "id": note.id,
        "key": note.key,
        "slug": format!("slug-{}", note.key),
        "status": word(note.status),
        "name": shown.title,
        "body": dialect::sanitise(&shown.body),
        "note_draft": draft.map(|draft| json!({"name": draft.title, "body": draft.body})),
        "has_draft": draft.is_some(),
        "is_my_note": is_mine,
        "is_limited": false,
        "price": note.price,
        "publish_at": note.published_at,
        "note_url": site.url(note),
        "eyecatch": note.cover,
        "hashtag_notes": tags,
        "belonging_magazine_keys": note.magazines,
        "index": [],
        "user": {"id": 7, "urlname": ACCOUNT, "nickname": "編集部"},
    })
}

pub async fn challenges(State(site): State<Shared>, Query(query): Params) -> Response {
    let asked = query.get("via").is_some_and(|via| via == "note_post");
    let wanted = asked && site.lock().switches.announces_challenge;
    data(200, json!({"challenges": Vec::from_iter(wanted.then_some("reCAPTCHAv3"))}))
}

pub async fn magazines(State(site): State<Shared>) -> Response {
    let site = site.lock();
    let all = site.magazines.iter().map(|(key, name)| json!({"key": key, "name": name}));
    data(200, json!({"magazines": all.collect::<Vec<_>>()}))
}

fn word(status: Status) -> String {
    format!("{status:?}").to_lowercase()
}
