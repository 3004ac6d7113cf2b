//! Substack's unofficial API, as its own editor uses it. Nothing here repeats a call.

mod call;
pub mod model;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use self::model::{Item, Label, Page, Post, Shelf};
use super::http;
use super::session::{self, Failure, Session, Upload};
use crate::cx::Cx;

/// The names of the login cookie. Reports differ on which one counts, so both are sent.
pub const COOKIES: [&str; 2] = ["substack.sid", "connect.sid"];
/// The most posts that a list gives at a time.
pub const PAGE_SIZE: usize = 50;

/// One publication's client.
#[derive(Debug, Clone)]
pub struct Client {
    /// `https://<publication>.substack.com`.
    pub base: Url,
    /// `https://substack.com`.
    pub account: Url,
    /// The login and the pace.
    pub session: Session,
}

impl Client {
    /// A page of one of the publication's own lists, newest first.
    pub fn list(&self, shelf: Shelf, offset: usize, cx: &Cx) -> Result<Page, Failure> {
        let (name, order) = match shelf {
            Shelf::Published => ("published", "post_date"),
            Shelf::Scheduled => ("scheduled", "draft_updated_at"),
            Shelf::Drafts => ("drafts", "draft_updated_at"),
        };
        let request = self
            .signed(Method::GET, &format!("post_management/{name}"))?
            .query(&[("offset", offset), ("limit", PAGE_SIZE)])
            .query(&[("order_by", order), ("order_direction", "desc")]);
        self.call(request, cx)
    }

    /// The newest posts of the list that anyone sees.
    pub fn newest(&self, cx: &Cx) -> Result<Vec<Item>, Failure> {
        let request = http::request(Method::GET, session::below(&self.base, "api/v1/posts"))?;
        let reply = self.session.send(request.query(&[("limit", 49), ("offset", 0)]), cx)?;
        Ok(self.session.read(&call::accepted(reply)?)?)
    }

    /// A post, published or not.
    pub fn post(&self, id: &str, cx: &Cx) -> Result<Post, Failure> {
        self.call(self.signed(Method::GET, &format!("drafts/{id}"))?, cx)
    }

    /// The times for which a draft is scheduled.
    pub fn schedules(&self, id: &str, cx: &Cx) -> Result<Vec<Value>, Failure> {
        let request = self.signed(Method::GET, &format!("drafts/{id}/scheduled_release"))?;
        session::found(self.call(request, cx)).map(Option::unwrap_or_default)
    }

    /// Makes an empty private draft with email off. This is the only call that makes a post.
    pub fn create(&self, title: &str, byline: u64, cx: &Cx) -> Result<u64, Failure> {
        #[derive(Deserialize)]
        struct Created {
            id: u64,
        }
        let draft = json!({
            "draft_title": title,
            "draft_subtitle": "",
            "draft_body": json!({"type": "doc", "content": [{"type": "paragraph"}]}).to_string(),
            "draft_bylines": [{"id": byline, "is_guest": false}],
            "type": "newsletter",
            "audience": "everyone",
            "section_chosen": true,
            "draft_section_id": null,
            "should_send_email": false,
        });
        let request = self.signed(Method::POST, "drafts")?.json(&draft);
        self.call(request, cx).map(|created: Created| created.id)
    }

    /// Sets some of a post's fields. Substack can ignore one and still answer 200.
    pub fn update(&self, id: &str, fields: &Value, cx: &Cx) -> Result<(), Failure> {
        self.command(self.signed(Method::PUT, &format!("drafts/{id}"))?.json(fields), cx)
    }

    /// Publishes the editor's copy. Substack accepts a second call, and would mail again.
    pub fn publish(&self, id: &str, send: bool, cx: &Cx) -> Result<(), Failure> {
        let request = self.signed(Method::POST, &format!("drafts/{id}/publish"))?;
        self.command(request.json(&json!({"send": send, "share_automatically": false})), cx)
    }

    /// Deletes a post, even a published one.
    pub fn delete(&self, id: &str, cx: &Cx) -> Result<(), Failure> {
        self.command(self.signed(Method::DELETE, &format!("drafts/{id}"))?, cx)
    }

    /// Puts a picture into Substack's storage, and returns its address there.
    pub fn upload(&self, picture: Upload<'_>, cx: &Cx) -> Result<String, Failure> {
        #[derive(Deserialize)]
        struct Stored {
            url: String,
        }
        let image =
            format!("data:{};base64,{}", picture.mime, BASE64_STANDARD.encode(picture.bytes));
        let request = self.signed(Method::POST, "image")?.json(&json!({"image": image}));
        self.call(request, cx).map(|stored: Stored| stored.url)
    }

    /// The publication's sections.
    pub fn sections(&self, cx: &Cx) -> Result<Vec<Label>, Failure> {
        self.call(self.signed(Method::GET, "publication/sections")?, cx)
    }

    /// The publication's tags.
    pub fn tags(&self, cx: &Cx) -> Result<Vec<Label>, Failure> {
        self.call(self.signed(Method::GET, "publication/post-tag")?, cx)
    }

    /// Adds a tag to the publication.
    pub fn create_tag(&self, name: &str, cx: &Cx) -> Result<Label, Failure> {
        let request = self.signed(Method::POST, "publication/post-tag")?;
        self.call(request.json(&json!({"name": name})), cx)
    }

    /// Puts a tag on a post, or takes it off.
    pub fn set_tag(&self, id: &str, tag: &str, on: bool, cx: &Cx) -> Result<(), Failure> {
        let method = if on { Method::POST } else { Method::DELETE };
        self.command(self.signed(method, &format!("post/{id}/tag/{tag}"))?, cx)
    }
}
