//! Looking through the account for an article that no receipt vouches for.

use std::collections::BTreeSet;

use super::memo::Memo;
use super::{Account, Article, Listed, Remote, Site, Status, roster};
use crate::cx::Cx;
use crate::hash::Digest;
use crate::package::identity::Identity;
use crate::package::receipt::Receipt;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::targets::Post;

/// The most look-alikes that are read in full. The rest count as other articles of the same title.
const READ: usize = 20;

/// The posts that could be an article's, and that no other package claims.
#[derive(Debug, Default)]
pub struct LookAlikes {
    /// Live, with its title and its words.
    pub twins: Vec<Remote>,
    /// Drafts with its title and its words, which may once have been live.
    pub sleepers: Vec<Remote>,
    /// Empty drafts with its title.
    pub blanks: Vec<Remote>,
    /// Posts that are or were public, and are like it in some ways only.
    pub rivals: Vec<Remote>,
    /// The ids of look-alikes beyond those that were read.
    pub unread: Vec<String>,
    /// Whether the desk knows that it once published the article, in a post that the receipt lacks.
    pub was_published: bool,
}

impl LookAlikes {
    /// The ids of all that could pass for the article.
    pub fn ids(&self) -> BTreeSet<String> {
        let read = self.twins.iter().chain(&self.sleepers).chain(&self.rivals);
        read.map(|post| post.id.clone()).chain(self.unread.iter().cloned()).collect()
    }
}

impl<S: Site> Account<'_, S> {
    /// Every post of the account, drafts included.
    pub(super) fn all_posts(&self, cx: &Cx) -> Result<Vec<Listed>, Stop> {
        let (account, mut posts) = (Digest::of(self.site.destination()).short(12), Vec::new());
        for shelf in 0..S::SHELVES {
            let cache = self.desk.cache().join(format!("{}-{account}-{shelf}.json", S::TARGET));
            posts.extend(roster::all(&cache, cx.now(), |page| self.site.list(shelf, page, cx))?);
        }
        Ok(posts)
    }

    /// Whether a post is neither this article's nor known to be another's.
    pub(super) fn is_stray(&self, id: &str, post: Post<'_>, receipt: &Receipt<Memo>) -> bool {
        receipt.remote_id.as_deref() != Some(id)
            && !receipt.memo.others.contains(id)
            && self.desk.index().claimant(S::TARGET.name(), id, post.package.id()).is_none()
    }

    pub(super) fn look_alikes(
        &self,
        login: &S::Login,
        article: &Article<'_>,
        receipt: &Receipt<Memo>,
        cx: &Cx,
    ) -> Result<LookAlikes, Stop> {
        let (post, revision) = (article.post, article.post.revision);
        let lines = self.ledger()?.lines;
        // What the desk's other records say of where the article went.
        let url = post.package.progress.urls.get(S::TARGET.name());
        let names: Vec<_> = (lines.iter().filter(|line| line.owner == revision.owner))
            .map(|line| line.post.id.clone())
            .chain(url.and_then(|url| S::name_in(&url.parse().ok()?)))
            .collect();
        let is_named = |listed: &Listed| names.iter().any(|name| listed.answers_to(name));
        let (title, mut seen) = (Identity::fold_title(&revision.title), BTreeSet::new());
        let mut candidates = self.all_posts(cx)?;
        candidates.extend(lines.into_iter().map(|line| line.post));
        candidates.retain(|listed| {
            let is_like = Identity::fold_title(&listed.title) == title
                || listed.slug.as_ref() == Some(&revision.slug);
            (is_like || is_named(listed))
                && self.is_stray(&listed.id, post, receipt)
                && seen.insert(listed.id.clone())
        });

        let mut found = LookAlikes {
            unread: candidates.iter().skip(READ).map(|listed| listed.id.clone()).collect(),
            was_published: receipt.remote_id.is_none() && !names.is_empty(),
            ..LookAlikes::default()
        };
        for listed in candidates.iter().take(READ) {
            let Some(other) = self.site.get(login, &listed.id, cx)? else { continue };
            let is_private = other.status == Status::Draft && !other.was_live;
            let has_title = other.version.is_titled(&revision.title);
            let pile = match (has_title, article.reads_like(&other.version), other.status) {
                (true, true, Status::Live) => &mut found.twins,
                (true, true, Status::Draft) => &mut found.sleepers,
                (true, false, _) if is_private && other.version.is_empty() => &mut found.blanks,
                _ if is_named(listed) => &mut found.rivals,
                (true, ..) | (_, true, _) if !is_private => &mut found.rivals,
                _ => continue,
            };
            pile.push(other);
        }
        Ok(found)
    }

    /// The finding that `others` could be this article, with what each answer would do.
    pub(super) fn doubt(post: Post<'_>, what: &str, others: &[Remote], then: &str) -> Problem {
        let address = |other: &Remote| match other.status {
            Status::Live => other.url.to_string(),
            _ => other.editor.to_string(),
        };
        let addresses: Vec<_> = others.iter().map(address).collect();
        let adopt = format!("henshubu adopt {} {}", post.package.id(), S::TARGET);
        Problem::new(
            format!("{what} ({})", addresses.join(", ")),
            format!(
                "If this article's post exists, run `{adopt} URL`, and the desk's text replaces \
                 that post's. {then}"
            ),
        )
    }
}
