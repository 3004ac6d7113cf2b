//! What readers should find of a post, and whether they find it twice.

use std::time::Duration;

use super::memo::Memo;
use super::{Account, Site};
use crate::clock;
use crate::cx::Cx;
use crate::package::identity::Identity;
use crate::package::receipt::Receipt;
use crate::readable::{self, Defect, Expected, Kind, Viewport};
use crate::stop::Stop;
use crate::targets::Post;

/// How long a cache may serve an earlier revision before that counts as a defect.
const CACHED_FOR: Duration = Duration::from_mins(2);

impl<S: Site> Account<'_, S> {
    /// The desk's text, or the owner's where they finished or edited the post themselves.
    pub(super) fn expected(post: Post<'_>, receipt: &Receipt<Memo>) -> Result<Expected, Stop> {
        let page = S::page(Self::url_in(receipt)?, post.revision);
        Ok(match receipt.memo.post.owners_version.clone() {
            Some(version) => Expected {
                title: version.title,
                literal: version.passages.join("\n"),
                passages: version.passages,
                pictures: version.pictures,
                cover: false,
                paywalled: true,
                ..page
            },
            None => {
                let Expected { url, site, title, cover, paywalled, .. } = page;
                let text = Expected::of(url, site, &title, &post.revision.document()?);
                Expected { cover, paywalled, ..text }
            }
        })
    }

    /// The site's own answer has shown which revision is live, so the page need only be there. What
    /// is wrong with it is for the browser to say.
    pub(super) fn look_at_page(&self, post: Post<'_>, gone: bool, cx: &Cx) -> Result<(), Stop> {
        let receipt = self.receipt(post)?;
        if gone && receipt.url.is_none() {
            return Ok(());
        }
        let expected = Self::expected(post, &receipt)?;
        let report = readable::over_http(&expected, cx)?;
        let is_there = report.defects.iter().all(|defect| defect.kind != Kind::WrongPage);
        let is_fresh_update = receipt.proof.is_some_and(|proof| {
            receipt.intents.iter().any(|intent| intent.hash != proof.hash)
                && clock::between(proof.at, cx.now()) < CACHED_FOR
        });
        let is_behind =
            is_fresh_update && report.defects.iter().any(|it| it.kind == Kind::Truncated);
        match (gone, is_there) {
            (true, true) => Err(Stop::Later(format!("{} is still served", expected.url))),
            (false, _) if !is_there || is_behind => {
                Err(Stop::Later(format!("{} does not show this revision yet", expected.url)))
            }
            _ => Ok(()),
        }
    }

    /// The account's other public posts with this title that no one has accounted for. Older ones
    /// than the site shows first were looked for before publishing.
    pub(super) fn duplicates(
        &self,
        post: Post<'_>,
        receipt: &Receipt<Memo>,
        cx: &Cx,
    ) -> Result<Vec<Defect>, Stop> {
        let title = Identity::fold_title(&post.revision.title);
        let mut posts = self.site.newest_public(cx)?;
        posts.retain(|it| {
            Identity::fold_title(&it.title) == title && self.is_stray(&it.id, post, receipt)
        });
        let defect = |name| Defect {
            kind: Kind::DuplicatePost,
            viewport: Viewport::Desktop,
            detail: format!("the post {name} on {} has the same title", S::TARGET),
        };
        Ok(posts.into_iter().map(|it| defect(it.slug.unwrap_or(it.id))).collect())
    }
}
