//! The calls that change a note.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use serde_json::{Value, json};

use super::api::{data, invalid, not_found, opaque_500, reply};
use super::{Note, PutReply, Shared, Site, Status, Text, dialect, reads};

type Params = Query<BTreeMap<String, String>>;

const MALFORMED: &str = "不正なパラメータが渡されました。はじめから操作をやり直してください。";
const UNUSABLE: &str = "本文に利用できない内容が含まれています。";

pub async fn create(State(site): State<Shared>, Json(sent): Json<Value>) -> Response {
    let mut site = site.lock();
    let note = site.write(sent["name"].as_str().unwrap_or_default(), "");
    data(201, json!({"id": note.id, "key": note.key, "body": null, "status": ""}))
}

pub async fn save_draft(
    State(site): State<Shared>,
    Query(query): Params,
    Json(sent): Json<Value>,
) -> Response {
    let Some(id) = query.get("id") else { return reply(400, json!({"error": "id is missing"})) };
    let mut site = site.lock();
    let Some(note) = by_id(&mut site, id) else { return not_found() };
    let Some(text) = text(&sent, "body") else { return invalid(422, MALFORMED) };
    note.draft = Some(text);
    data(201, json!({"result": true, "note_days_count": 0}))
}

pub async fn delete_draft(State(site): State<Shared>, Query(query): Params) -> Response {
    let mut site = site.lock();
    let Some(note) = by_id(&mut site, &query["id"]) else { return not_found() };
    note.draft = None;
    if note.status == Status::Draft {
        note.status = Status::Deleted;
    }
    data(200, json!({}))
}

pub async fn publish(
    State(site): State<Shared>,
    Path(id): Path<String>,
    Json(sent): Json<Value>,
) -> Response {
    let mut site = site.lock();
    site.puts += 1;
    let Some(before) = by_id(&mut site, &id).cloned() else { return not_found() };
    let Some(mut text) = text(&sent, "free_body") else { return invalid(422, MALFORMED) };
    if let Some(refusal) = refusal(&mut site, &before, &text, &sent) {
        return refusal;
    }
    let switches = site.switches.clone();
    if sent["send_notifications_flag"] != false {
        site.notifications += 1;
    }
    text.body = dialect::sanitise(&text.body);
    let note = by_id(&mut site, &id).unwrap();
    note.draft = Some(text);
    note.published_at.take_if(|_| switches.update_moves_date);
    note.tags = dialect::kept_tags(&strings(&sent["hashtags"]), switches.tag_length_limit);
    note.magazines = strings(&sent["magazine_keys"]);
    note.price = sent["price"].as_u64().unwrap_or_default();
    note.cover.take_if(|_| sent.get("eyecatch_image_key").is_some());
    let note = note.publish().clone();
    match switches.put_reply {
        PutReply::Minimal => data(200, json!({})),
        PutReply::Whole => data(200, reads::detail(&site, &note, true)),
        PutReply::Denial => data(200, json!({"result": false})),
        PutReply::Error => opaque_500(),
    }
}

fn refusal(site: &mut Site, note: &Note, text: &Text, sent: &Value) -> Option<Response> {
    let switches = site.switches.clone();
    let body = dialect::read(&text.body);
    let image_keys: Vec<_> =
        body.pictures.iter().map(|src| src.rsplit(['/', '.']).nth(1).unwrap_or_default()).collect();
    let well_shaped = sent["status"] == "published"
        && sent["slug"] == format!("slug-{}", note.key)
        && sent["separator"].is_null()
        && sent["lead_form"].is_object()
        && sent["line_add_friend"].is_object()
        && sent["body_length"] == body.length
        && sent["index"] == body.has_contents
        && sent["image_keys"] == json!(image_keys)
        && strings(&sent["magazine_keys"]).iter().all(|key| site.magazines.contains_key(key));
    let is_hosted = |src: &String| {
        let file = src.strip_prefix(&site.storage).map(|path| path.trim_start_matches('/'));
        !switches.disowns_pictures && file.is_some_and(|file| site.files.contains_key(file))
    };
    let is_own = |key: &String| site.embeds.get(key) == Some(&note.key);
    let over = |limit: Option<usize>, count| limit.is_some_and(|limit| count > limit);
    if let Some(status) = switches.enforces_challenge {
        Some(reply(status, json!({"error": {"code": "required_recaptcha", "message": ""}})))
    } else if !well_shaped {
        site.offences.push(format!("a malformed publishing call for {}", text.title));
        Some(opaque_500())
    } else if text.title.is_empty() || text.body.is_empty() {
        Some(invalid(422, MALFORMED))
    } else if !body.pictures.iter().all(is_hosted) || !body.embed_keys.iter().all(is_own) {
        Some(invalid(422, UNUSABLE))
    } else if !body.faults.is_empty() {
        site.offences.extend(body.faults);
        Some(invalid(422, UNUSABLE))
    } else if over(switches.title_limit, text.title.chars().count()) {
        Some(invalid(422, "タイトルが長すぎます"))
    } else if note.status == Status::Draft && over(switches.daily_limit, site.published().len() + 1)
    {
        Some(invalid(403, "本日の投稿数の上限に達しました"))
    } else {
        None
    }
}

pub async fn change_status(
    State(site): State<Shared>,
    Path(key): Path<String>,
    Json(sent): Json<Value>,
) -> Response {
    match site.lock().notes.iter_mut().find(|note| note.key == key) {
        None => not_found(),
        Some(_) if sent["status"] != "draft" => invalid(422, MALFORMED),
        Some(note) if note.price > 0 => invalid(403, "有料記事は下書きに戻せません"),
        Some(note) => {
            note.unpublish();
            data(200, json!({"result": true}))
        }
    }
}

pub async fn embed_outside(State(site): State<Shared>, Query(query): Params) -> Response {
    let usable = query.contains_key("service") && !is_a_note(&query["url"]);
    let key = embed_key(&mut site.lock(), &query).filter(|_| usable);
    key.map_or_else(opaque_500, |key| data(200, json!({"key": key, "html_for_embed": "<span>"})))
}

pub async fn embed_note(
    State(site): State<Shared>,
    Json(sent): Json<BTreeMap<String, String>>,
) -> Response {
    let key = embed_key(&mut site.lock(), &sent).filter(|_| is_a_note(&sent["url"]));
    key.map_or_else(opaque_500, |key| data(201, json!({"embedded_content": {"key": key}})))
}

fn is_a_note(url: &str) -> bool {
    url.starts_with("https://note.com/") && url.contains("/n/")
}

fn embed_key(site: &mut Site, fields: &BTreeMap<String, String>) -> Option<String> {
    let note = fields.get("embeddable_key").filter(|_| fields["embeddable_type"] == "Note")?;
    let key = format!("emb{:013x}", site.next());
    site.embeds.insert(key.clone(), note.clone());
    (!site.switches.embeds_fail).then_some(key)
}

pub fn by_id<'a>(site: &'a mut Site, id: &str) -> Option<&'a mut Note> {
    site.notes.iter_mut().find(|note| note.id.to_string() == id && note.status != Status::Deleted)
}

fn text(sent: &Value, body: &str) -> Option<Text> {
    Some(Text { title: sent["name"].as_str()?.into(), body: sent[body].as_str()?.into() })
}

fn strings(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap_or_default()
}
