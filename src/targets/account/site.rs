//! What a site has to do for [`super::Account`], and the terms in which it answers.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use url::Url;

use super::Version;
use crate::cx::Cx;
use crate::hash::Digest;
use crate::package::revision::Revision;
use crate::package::{Package, manifest};
use crate::problem::Problem;
use crate::readable::Expected;
use crate::render::{Embed, EmbedRequest};
use crate::services::session::{Failure, Upload};
use crate::stop::Stop;
use crate::target::Target;
use crate::text;

/// One account on one site. No method repeats a call, and none decides whether to make it.
pub trait Site {
    /// Which site this is.
    const TARGET: Target;
    /// How many lists the account's posts are spread over.
    const SHELVES: usize;
    /// What proving the login finds out.
    type Login;
    /// A revision's tags, magazines or section, in the site's own terms.
    type Filing;

    /// Names the account.
    fn destination(&self) -> String;
    /// Whether the owner wants readers told of this article when it first appears.
    fn announces(&self, revision: &Revision) -> bool;
    /// What the site is sent of a revision beyond its text, tags and cover.
    fn options(revision: &Revision) -> impl Serialize;
    /// Whether only some readers are to see this revision.
    fn restricts(revision: &Revision) -> bool;
    /// A text as it would be read back.
    fn version(text: Draft<'_>) -> Version;
    /// A page with this revision's title, and whatever else the site shows around the text.
    fn page(url: Url, revision: &Revision) -> Expected;
    /// The id or the slug in the address of a post or of its editor.
    fn name_in(url: &Url) -> Option<String>;

    /// Proves that the login is good and is the account's.
    fn prove_login(&self, cx: &Cx) -> Result<Self::Login, Stop>;
    /// A page of one of the account's own lists. Both are counted from 0.
    fn list(&self, shelf: usize, page: usize, cx: &Cx) -> Result<ListPage, Stop>;
    /// The newest posts that anyone sees.
    fn newest_public(&self, cx: &Cx) -> Result<Vec<Listed>, Stop>;
    /// A post, or `None` if the account certainly has none with this id.
    fn get(&self, login: &Self::Login, id: &str, cx: &Cx) -> Result<Option<Remote>, Stop>;
    /// Whether publishing would ask for a challenge now.
    fn wants_challenge(&self, _cx: &Cx) -> Result<bool, Stop> {
        Ok(false)
    }

    /// Looks up what a revision names, and notes in the history whatever had to be changed.
    fn file(&self, revision: &Revision, package: &Package, cx: &Cx) -> Result<Self::Filing, Stop>;
    /// What someone who publishes the draft by hand must add to it.
    fn left_to_add(_filing: &Self::Filing) -> Option<String> {
        None
    }
    /// Makes an empty private draft, and returns its id.
    fn create(&self, login: &Self::Login, title: &str, cx: &Cx) -> Result<String, Stop>;
    /// Stores a picture, and returns its address.
    fn upload(&self, picture: Upload<'_>, cx: &Cx) -> Result<String, Failure>;
    /// Registers a link card or a player for a post, if the site can.
    fn card(&self, _post: &Remote, _for: &EmbedRequest, _cx: &Cx) -> Result<Option<Embed>, Stop> {
        Ok(None)
    }
    /// Sets the cover. On a live post it shows at once.
    fn set_cover(&self, post: &Remote, cover: Upload<'_>, cx: &Cx) -> Result<(), Failure>;
    /// Overwrites the editor's copy.
    fn fill(&self, post: &Remote, text: Draft<'_>, cx: &Cx) -> Result<(), Failure>;
    /// Sets whatever else must be in place before publishing. `tags` are the ids of those that the
    /// desk has attached, for a site that cannot be asked.
    fn arrange(
        &self,
        _sending: &Sending<'_, Self::Filing>,
        _tags: &mut BTreeSet<String>,
        _cx: &Cx,
    ) -> Result<(), Failure> {
        Ok(())
    }
    /// Shows the editor's copy to readers.
    fn publish(&self, sending: &Sending<'_, Self::Filing>, cx: &Cx) -> Result<(), Failure>;
    /// Turns a live post back into a draft.
    fn unpublish(&self, post: &Remote, cx: &Cx) -> Result<(), Failure>;
    /// Deletes a post that the caller has just seen to be a draft.
    fn delete_draft(&self, post: &Remote, cx: &Cx) -> Result<(), Stop>;
}

/// What a site's editor holds, and saves in one call.
#[derive(Debug, Clone, Copy)]
pub struct Draft<'a> {
    pub title: &'a str,
    /// Only Substack has one.
    pub subtitle: &'a str,
    /// The rendered body.
    pub body: &'a str,
}

impl<'a> Draft<'a> {
    pub fn of(revision: &'a Revision, body: &'a str) -> Self {
        let subtitle = revision.substack.subtitle.as_ref().or(revision.description.as_ref());
        Self { title: &revision.title, subtitle: subtitle.map_or("", |it| it.trim()), body }
    }
}

/// One revision on its way into one post.
pub struct Sending<'a, Filing> {
    pub post: &'a Remote,
    pub revision: &'a Revision,
    pub filing: &'a Filing,
    /// The rendered body.
    pub body: &'a str,
    /// Whether readers are mailed or notified.
    pub announce: bool,
}

/// Who can see a post.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Draft,
    /// Its owner has set a time for it on the site.
    Scheduled,
    Live,
}

/// A post as the site has it now.
#[derive(Debug, Clone)]
pub struct Remote {
    /// What receipts and reads call it.
    pub id: String,
    /// What writes call it.
    pub number: u64,
    pub status: Status,
    /// Whether the site shows that it has been live at some time. The lack of a sign proves nothing.
    pub was_live: bool,
    /// Whether only some readers may see it.
    pub restricted: bool,
    /// Where it is read, or would be.
    pub url: Url,
    /// Where its owner edits it.
    pub editor: Url,
    /// What readers see; of a draft, the editor's copy.
    pub version: Version,
    /// The editor's copy of a live post, if that holds unpublished changes.
    pub pending: Option<Version>,
    /// The hash of whatever else an update would overwrite: cover, tags, audience and the like.
    pub trimmings: Digest,
    /// Its tags, folded, if the site tells them.
    pub tags: Option<BTreeSet<String>>,
}

/// A post in a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    pub id: String,
    pub title: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slug: Option<String>,
}

impl Listed {
    /// Whether an address with `name` in it leads here.
    pub fn answers_to(&self, name: &str) -> bool {
        self.id == name || self.slug.as_deref() == Some(name)
    }
}

/// One page of a list.
#[derive(Debug, Clone)]
pub struct ListPage {
    pub posts: Vec<Listed>,
    /// The length of the whole list, if the site knows it.
    pub total: Option<usize>,
    pub is_last: bool,
}

/// The one of the account's magazines or sections that the manifest calls `name`.
pub fn named<'a, T>(
    kind: &str,
    name: &str,
    all: &'a [T],
    name_of: fn(&T) -> &String,
) -> Result<&'a T, Stop> {
    all.iter().find(|one| text::fold(name_of(one)) == text::fold(name.trim())).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|one| format!("`{}`", name_of(one))).collect();
        let others = if names.is_empty() {
            String::new()
        } else {
            format!(" or name one of {}", names.join(", "))
        };
        let remedy = format!("Make it on the site{others}, then write `state: retry`");
        Problem::new(format!("the account has no {kind} `{name}`"), remedy)
            .in_file(manifest::FILE)
            .into()
    })
}

/// The part of an address's path that follows one of `markers`.
pub fn segment_after(url: &Url, markers: &[&str]) -> Option<String> {
    let segments: Vec<_> = url.path_segments()?.collect();
    let pair =
        segments.windows(2).rfind(|pair| markers.contains(&pair[0]) && !pair[1].is_empty())?;
    Some(pair[1].to_owned())
}

/// An address that a site has given for a post, if a browser may be sent there.
pub fn web_address(given: &str) -> Option<Url> {
    Url::parse(given).ok().filter(|url| matches!(url.scheme(), "https" | "http"))
}
