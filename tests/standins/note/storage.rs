//! Pictures: the cover's own route, and the storage that body pictures go to with a signed slot.

use axum::Router;
use axum::extract::{Multipart, Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::json;

use super::api::{data, invalid, not_found, opaque_500};
use super::{Shared, writes};

const SIGNED: [&str; 8] = [
    "acl",
    "Expires",
    "policy",
    "x-amz-credential",
    "x-amz-algorithm",
    "x-amz-date",
    "x-amz-signature",
    "x-amz-security-token",
];

pub fn routes() -> Router<Shared> {
    Router::new().route("/", post(receive)).route("/{*path}", get(serve))
}

struct Field {
    name: String,
    mime: Option<String>,
    bytes: Vec<u8>,
}

struct Form(Vec<Field>);

impl Form {
    async fn read(mut parts: Multipart) -> Self {
        let mut fields = Vec::new();
        while let Ok(Some(part)) = parts.next_field().await {
            let (name, mime) = (part.name().unwrap().into(), part.content_type().map(Into::into));
            fields.push(Field { name, mime, bytes: part.bytes().await.unwrap_or_default().into() });
        }
        Self(fields)
    }

    fn field(&self, name: &str) -> Option<&Field> {
        self.0.iter().find(|field| field.name == name)
    }

    fn text(&self, name: &str) -> String {
        self.field(name).map_or_default(|field| String::from_utf8_lossy(&field.bytes).into())
    }
}

pub async fn cover(State(site): State<Shared>, parts: Multipart) -> Response {
    let form = Form::read(parts).await;
    let Some(file) = form.field("file").filter(|file| file.mime.is_some()) else {
        return opaque_500();
    };
    let mut site = site.lock();
    let claimed = form.text("width") == "1280" && form.text("height") == "670";
    if site.switches.refuses_covers || !claimed || size(&file.bytes) != Some((1280, 670)) {
        return invalid(201, "見出し画像は1280:670の縦横比の画像を設定してください");
    }
    let path = format!("production/uploads/images/{}/rectangle_large.png", site.next());
    let url = format!("{}/{path}", site.storage);
    let Some(note) = writes::by_id(&mut site, &form.text("note_id")) else { return not_found() };
    note.cover = Some(url.clone());
    site.files.insert(path, file.bytes.clone());
    site.uploads += 1;
    data(201, json!({"url": url}))
}

pub async fn slot(State(site): State<Shared>, parts: Multipart) -> Response {
    let name = Form::read(parts).await.text("filename");
    let Some((_, extension)) = name.rsplit_once('.') else { return opaque_500() };
    let mut site = site.lock();
    let path = format!("img/1798000000-{:x}.{extension}", site.next());
    let mut post = json!({"key": path});
    for name in SIGNED {
        post[name] = json!(format!("{name}:{path}"));
    }
    let url = format!("{}/{path}", site.storage);
    data(200, json!({"action": site.storage, "url": url, "path": path, "post": post}))
}

async fn receive(State(site): State<Shared>, headers: HeaderMap, parts: Multipart) -> Response {
    let form = Form::read(parts).await;
    let mut site = site.lock();
    if headers.contains_key("cookie") {
        site.offences.push("it sent its cookie to storage".into());
    }
    let path = form.text("key");
    let is_signed = SIGNED.iter().all(|name| form.text(name) == format!("{name}:{path}"));
    let Some(file) = form.0.last().filter(|last| last.name == "file" && is_signed) else {
        return (StatusCode::FORBIDDEN, "<Code>AccessDenied</Code>").into_response();
    };
    if site.switches.stale_slots > 0 {
        site.switches.stale_slots -= 1;
        return (StatusCode::FORBIDDEN, "<Message>Policy expired.</Message>").into_response();
    }
    if site.switches.refuses_pictures || file.bytes.len() > 10 << 20 || size(&file.bytes).is_none()
    {
        return (StatusCode::BAD_REQUEST, "<Code>EntityTooLarge</Code>").into_response();
    }
    site.files.insert(path, file.bytes.clone());
    site.uploads += 1;
    StatusCode::NO_CONTENT.into_response()
}

async fn serve(State(site): State<Shared>, Path(path): Path<String>) -> Response {
    site.lock().files.get(&path).cloned().ok_or(StatusCode::NOT_FOUND).into_response()
}

fn size(picture: &[u8]) -> Option<(u32, u32)> {
    let reader = image::ImageReader::new(std::io::Cursor::new(picture));
    reader.with_guessed_format().ok()?.into_dimensions().ok()
}
