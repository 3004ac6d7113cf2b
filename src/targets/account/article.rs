//! A released revision as one site is to get it.

use super::{Draft, Remote, Site, Version};
use crate::document::Document;
use crate::hash::Digest;
use crate::package::revision::Picture;
use crate::render::{self, Assets, EmbedRequest, PlacedPicture};
use crate::services::http;
use crate::services::session::Upload;
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::Post;

/// A revision, and all that can be known of its copy without calling the site.
pub struct Article<'a> {
    pub post: Post<'a>,
    pub document: Document,
    /// The hash of all that the site is sent. What concerns only other targets is no part of it.
    pub hash: Digest,
    /// Its text, with no picture or card in its final place.
    pub version: Version,
    /// The cards that it would like.
    pub cards: Vec<EmbedRequest>,
}

impl<'a> Article<'a> {
    pub fn new<S: Site>(post: Post<'a>) -> Result<Self, Stop> {
        let (revision, document) = (post.revision, post.revision.document()?);
        let assets =
            assets(post, |picture| Some(format!("https://unplaced.invalid/{}", picture.file)));
        let copy = render::render(&document, S::TARGET, &assets);
        let version = S::version(Draft::of(revision, &copy.body));
        let sent = (version.whole, &copy.body, &revision.tags, revision.cover.sha256);
        Ok(Self {
            hash: Digest::of_json(&(sent, S::options(revision))),
            version,
            cards: copy.embeds,
            post,
            document,
        })
    }

    /// Whether `post` says all that this article says, to no wider an audience. Pictures, tags and
    /// cover cannot be compared.
    pub fn is_in<S: Site>(&self, post: &Remote) -> bool {
        self.version.shape == post.version.shape
            && (post.restricted || !S::restricts(self.post.revision))
    }

    /// One of its pictures, read from the released revision.
    pub fn upload_of<'p>(&self, picture: &'p Picture) -> Result<Upload<'p>, Stop> {
        let bytes = picture.read(self.post.package.folder())?;
        Ok(Upload { name: &picture.file, mime: &picture.mime, bytes })
    }

    /// Whether `other` has this article's words.
    pub fn reads_like(&self, other: &Version) -> bool {
        self.version.words == other.words
    }
}

/// The pictures of a post at the addresses that `place` gives. One that has none was refused.
pub fn assets(post: Post<'_>, place: impl Fn(&Picture) -> Option<String>) -> Assets {
    let home = post.package.progress.urls.get(Target::Blog.name()).and_then(|url| url.parse().ok());
    let mut assets = Assets {
        // A blog that only this machine serves is no place to send readers.
        home: home.filter(|home| !http::is_loopback(home)),
        ..Assets::default()
    };
    for (src, picture) in &post.revision.pictures {
        let Picture { width, height, bytes, mime, .. } = picture.clone();
        if let Some(url) = place(picture) {
            assets.pictures.insert(src.clone(), PlacedPicture { url, width, height, bytes, mime });
        } else {
            assets.refused.insert(src.clone());
        }
    }
    assets
}
