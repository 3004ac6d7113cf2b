//! What note sends and takes. Fields that the desk has no use for are left out.

use serde::Deserialize;
use serde_json::Value;
use url::Url;

/// The two names of a note: writes take the number, reads and addresses the key.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Names {
    /// The number.
    pub id: u64,
    /// `n` and twelve hexadecimal digits.
    pub key: String,
}

/// An account.
#[derive(Debug, Clone, Deserialize)]
pub struct User {
    /// Its name in addresses.
    pub urlname: String,
}

/// A note in full.
#[derive(Debug, Clone, Deserialize)]
pub struct Note {
    /// Its names.
    #[serde(flatten)]
    pub names: Names,
    /// `draft`, `published`, `reserved` or `deleted`.
    pub status: String,
    /// The title.
    pub name: Option<String>,
    /// What readers get; of a draft, only a sanitised rendering.
    pub body: Option<String>,
    /// What was last saved in the editor.
    pub note_draft: Option<Draft>,
    /// Whether a published note has changes that readers do not see yet.
    pub has_draft: Option<bool>,
    /// When it was published.
    pub publish_at: Option<String>,
    /// Its address, which can be on the account's own domain.
    pub note_url: Option<String>,
    /// The cover's address.
    pub eyecatch: Option<String>,
    /// In yen.
    pub price: Option<u64>,
    /// Whether only members may read it.
    pub is_limited: Option<bool>,
    /// Its tags, each as `{"hashtag": {"name": "#tag"}}`.
    pub hashtag_notes: Option<Vec<Value>>,
    /// The magazines that hold it.
    pub belonging_magazine_keys: Option<Vec<String>>,
    /// Whose it is.
    pub user: Option<User>,
}

impl Note {
    /// Its tags, without their `#`.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let names = self.hashtag_notes.iter().flatten().map(|tag| tag["hashtag"]["name"].as_str());
        names.flatten().map(|name| name.trim_start_matches('#'))
    }
}

/// The editor's copy of a note.
#[derive(Debug, Clone, Deserialize)]
pub struct Draft {
    /// The title.
    pub name: Option<String>,
    /// The HTML, as it was saved.
    pub body: Option<String>,
}

/// One page of the account's own list, or of its public one.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    /// The notes.
    #[serde(alias = "contents")]
    pub notes: Vec<Item>,
    /// How many the whole list has.
    pub total_count: Option<usize>,
    /// Whether it ends here.
    pub is_last_page: Option<bool>,
}

/// A note in a list.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Item {
    /// Its key.
    pub key: String,
    /// Its title, unless it is a draft.
    pub name: Option<String>,
    /// The editor's copy, which holds a draft's title.
    pub note_draft: Option<Draft>,
}

/// A magazine of the account.
#[derive(Debug, Clone, Deserialize)]
pub struct Magazine {
    /// Its key.
    pub key: String,
    /// Its name.
    pub name: String,
}

/// Leave to put one file into note's storage. The fields are secrets, so this cannot be printed.
#[derive(Deserialize)]
pub(super) struct UploadSlot {
    pub action: Url,
    pub url: String,
    pub post: serde_json::Map<String, Value>,
}
