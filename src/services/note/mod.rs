//! note.com's unofficial API, as its own editor uses it. Nothing here repeats a call.

mod body;
mod call;
pub mod model;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use url::Url;

pub use self::body::{Release, Text};
use self::model::{Magazine, Names, Note, Page, UploadSlot};
use super::http;
use super::session::{self, Failure, Session, Upload};
use crate::cx::Cx;
use crate::picture::COVER_SIZE;
use crate::stop::Stop;

/// The name of the login cookie.
pub const COOKIE: &str = "_note_session_v5";
/// Where note's editor is served.
pub const EDITOR: &str = "https://editor.note.com";

/// One account's client.
#[derive(Debug, Clone)]
pub struct Client {
    /// `https://note.com`.
    pub base: Url,
    /// The login and the pace.
    pub session: Session,
}

impl Client {
    /// A page of the account's own list, drafts included, counted from 1.
    pub fn list(&self, page: usize, cx: &Cx) -> Result<Page, Failure> {
        let request = self.signed(Method::GET, "v2/note_list/contents")?;
        let page: Page = self.call(request.query(&[("page", page), ("limit", 20)]), cx)?;
        if page.notes.is_empty() {
            // A dead login gets an empty list and no error.
            self.current_user(cx)?;
        }
        Ok(page)
    }

    /// A page of the list that anyone sees, counted from 1.
    pub fn public_list(&self, account: &str, page: usize, cx: &Cx) -> Result<Page, Failure> {
        let request = self.anonymous(Method::GET, &format!("v2/creators/{account}/contents"))?;
        self.call_anonymously(request.query(&[("kind", "note"), ("page", &page.to_string())]), cx)
    }

    /// A note with its editor's copy.
    pub fn note(&self, key: &str, cx: &Cx) -> Result<Note, Failure> {
        let uncached = cx.now().as_millisecond().to_string();
        let query = [("draft", "true"), ("draft_reedit", "false"), ("ts", &uncached)];
        self.call(self.signed(Method::GET, &format!("v3/notes/{key}"))?.query(&query), cx)
    }

    /// Makes an empty private draft. This is the only call that makes a note.
    pub fn create(&self, title: &str, cx: &Cx) -> Result<Names, Failure> {
        let draft = Text { title, html: "" }.as_draft();
        self.call(self.signed(Method::POST, "v1/text_notes")?.json(&draft), cx)
    }

    /// Overwrites the editor's copy. Readers of a published note see no change.
    pub fn save_draft(&self, id: u64, text: Text<'_>, cx: &Cx) -> Result<(), Failure> {
        let request = self.signed(Method::POST, "v1/text_notes/draft_save")?;
        let query = [("id", id.to_string()), ("is_temp_saved", true.to_string())];
        self.command(request.query(&query).json(&text.as_draft()), cx)
    }

    /// Whether publishing would ask for a challenge now.
    pub fn wants_challenge(&self, cx: &Cx) -> Result<bool, Failure> {
        #[derive(Deserialize)]
        struct Wanted {
            challenges: Vec<IgnoredAny>,
        }
        let request = self.signed(Method::GET, "v3/challenges")?.query(&[("via", "note_post")]);
        let wanted = session::found(self.call::<Wanted>(request, cx))?;
        Ok(wanted.is_some_and(|wanted| !wanted.challenges.is_empty()))
    }

    /// Publishes a note or updates a published one. Only reading it back tells whether it worked.
    pub fn publish(
        &self,
        note: &Names,
        text: Text<'_>,
        release: Release<'_>,
        cx: &Cx,
    ) -> Result<(), Failure> {
        let request = self.signed(Method::PUT, &format!("v1/text_notes/{}", note.id))?;
        self.command(request.json(&text.as_published(&note.key, release)), cx)
    }

    /// Turns a published note back into a draft. note refuses this for one that has been sold.
    pub fn unpublish(&self, key: &str, cx: &Cx) -> Result<(), Failure> {
        let request = self.signed(Method::POST, &format!("v2/notes/{key}/change_status"))?;
        self.command(request.json(&json!({"status": "draft"})), cx)
    }

    /// Deletes a draft.
    pub fn delete_draft(&self, id: u64, cx: &Cx) -> Result<(), Failure> {
        let request = self.signed(Method::DELETE, "v1/text_notes/draft_delete")?;
        self.command(request.query(&[("id", id)]), cx)
    }

    /// Sets the cover, which must be [`COVER_SIZE`]. It shows at once, also on a published note.
    pub fn set_cover(&self, id: u64, cover: Upload<'_>, cx: &Cx) -> Result<(), Failure> {
        let form = Form::new()
            .text("note_id", id.to_string())
            .part("file", file_part(cover)?)
            .text("width", COVER_SIZE.0.to_string())
            .text("height", COVER_SIZE.1.to_string());
        let request = self.signed(Method::POST, "v1/image_upload/note_eyecatch")?;
        self.command(request.multipart(form), cx)
    }

    /// Puts a picture into note's storage, and returns its address there.
    pub fn upload(&self, picture: Upload<'_>, cx: &Cx) -> Result<String, Failure> {
        let request = self.signed(Method::POST, "v3/images/upload/presigned_post")?;
        let name = Form::new().text("filename", picture.name.to_owned());
        let UploadSlot { action, url, post } = self.call(request.multipart(name), cx)?;
        let beside_base = http::is_loopback(&action) && http::is_loopback(&self.base);
        if action.scheme() != "https" && !beside_base {
            return Err(Failure::Refused("its storage's address is not https".into()));
        }
        // Storage wants every field that note gave, then the file, and must never see the cookie.
        let fields = post.into_iter().fold(Form::new(), |form, (name, value)| match value {
            Value::String(text) => form.text(name, text),
            other => form.text(name, other.to_string()),
        });
        let request = http::request(Method::POST, action)?;
        let request = request.multipart(fields.part("file", file_part(picture)?));
        let reply = http::send("note's storage", request, session::TIMEOUT, cx)?;
        let answer = format!("note's storage answered {}", reply.status);
        match reply.status.as_u16() {
            200..=299 => Ok(url),
            403 if reply.text().contains("expired") => Err(Stop::Later(answer).into()),
            400 | 403 | 413 | 415 => Err(Failure::Refused(answer)),
            _ => Err(Stop::outage(answer).into()),
        }
    }

    /// The key under which the note `key` may show `url` as a card or a player, if note can.
    pub fn embed(
        &self,
        key: &str,
        url: &str,
        service: &str,
        cx: &Cx,
    ) -> Result<Option<String>, Stop> {
        let fields = [("url", url), ("embeddable_key", key), ("embeddable_type", "Note")];
        let (request, pointer) = if service == "note" {
            let fields: serde_json::Map<_, _> =
                fields.iter().map(|(name, value)| ((*name).into(), json!(value))).collect();
            (self.signed(Method::POST, "v1/embed")?.json(&fields), "/embedded_content/key")
        } else {
            let request = self.signed(Method::GET, "v2/embed_by_external_api")?;
            (request.query(&fields).query(&[("service", service)]), "/key")
        };
        match self.call::<Value>(request, cx) {
            Ok(data) => Ok(data.pointer(pointer).and_then(Value::as_str).map(Into::into)),
            // A page that note cannot fetch gives a 500.
            Err(Failure::Missing | Failure::Refused(_) | Failure::Stop(Stop::Later(_))) => {
                cx.check().map(|()| None)
            }
            Err(Failure::Stop(stop)) => Err(stop),
        }
    }

    /// The account's magazines.
    pub fn magazines(&self, cx: &Cx) -> Result<Vec<Magazine>, Failure> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Listed {
            Named { magazines: Vec<Magazine> },
            Bare(Vec<Magazine>),
        }
        let (Listed::Named { magazines } | Listed::Bare(magazines)) =
            self.call(self.signed(Method::GET, "v1/my/magazines")?, cx)?;
        Ok(magazines)
    }
}

/// Without a media type, note answers 500.
fn file_part(Upload { name, mime, bytes }: Upload<'_>) -> Result<Part, Failure> {
    let part = Part::bytes(bytes).file_name(name.to_owned()).mime_str(mime);
    part.map_err(|_| Failure::Refused(format!("{mime} is no media type")))
}
