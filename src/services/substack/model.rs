//! What Substack sends. Fields that the desk has no use for are left out.

use serde::Deserialize;
use serde_json::Value;

/// Whoever is logged in.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    /// The id that bylines take.
    pub id: u64,
    /// Their name.
    pub name: Option<String>,
    /// The publications that they have a role in.
    #[serde(default)]
    pub publication_users: Vec<Role>,
}

/// A user's part in a publication.
#[derive(Debug, Clone, Deserialize)]
pub struct Role {
    /// The publication.
    pub publication: Option<Publication>,
}

/// A publication.
#[derive(Debug, Clone, Deserialize)]
pub struct Publication {
    /// Its name under substack.com.
    pub subdomain: String,
    /// Its own domain, if it has one.
    pub custom_domain: Option<String>,
    /// Whether readers are left on the subdomain all the same.
    pub custom_domain_optional: Option<bool>,
}

/// A post, published or not. The `draft_` fields are the editor's copy; publishing copies them to
/// the others.
#[derive(Debug, Clone, Deserialize)]
pub struct Post {
    /// Its id, which publishing does not change.
    pub id: u64,
    /// Whether readers can see it.
    pub is_published: bool,
    /// The last part of its address.
    pub slug: Option<String>,
    /// The title that readers see.
    pub title: Option<String>,
    /// The subtitle that readers see.
    pub subtitle: Option<String>,
    /// The body that readers see, as a string of JSON.
    pub body: Option<String>,
    /// The editor's title.
    pub draft_title: Option<String>,
    /// The editor's subtitle.
    pub draft_subtitle: Option<String>,
    /// The editor's body, as a string of JSON.
    pub draft_body: Option<String>,
    /// When it was first published. It outlasts unpublishing.
    pub post_date: Option<String>,
    /// When it was mailed.
    pub email_sent_at: Option<String>,
    /// Whether publishing would mail it. A new draft has this on.
    pub should_send_email: Option<bool>,
    /// Who may read it.
    pub audience: Option<String>,
    /// The cover's address.
    pub cover_image: Option<String>,
    /// The section that readers find it in.
    pub section_id: Option<u64>,
    /// The times for which its owner has scheduled it, if the reply says.
    #[serde(rename = "postSchedules")]
    pub schedules: Option<Vec<Value>>,
}

/// One of the publication's own lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shelf {
    /// What readers can see.
    Published,
    /// What waits for its time.
    Scheduled,
    /// The rest.
    Drafts,
}

/// One page of a list.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// The posts.
    pub posts: Vec<Item>,
    /// How many the whole list has, or at least has.
    pub total: Option<usize>,
    /// Whether `total` stopped counting early.
    pub is_capped: Option<bool>,
}

/// A post in a list.
#[derive(Debug, Clone, Deserialize)]
pub struct Item {
    /// Its id.
    pub id: u64,
    /// Its title, unless it is a draft.
    pub title: Option<String>,
    /// The editor's title.
    pub draft_title: Option<String>,
    /// The last part of its address.
    pub slug: Option<String>,
}

/// A tag or a section.
#[derive(Debug, Clone, Deserialize)]
pub struct Label {
    /// A number for a section; a tag's is text.
    pub id: Value,
    /// Its name.
    pub name: String,
}
