//! Waiting for a deploy: a push says nothing of what readers are served.

use url::Url;

use super::traces::Traces;
use super::{Blog, Form, entry};
use crate::cx::Cx;
use crate::package::revision::Revision;
use crate::readable::{self, Expected, Kind, Site};
use crate::stop::Stop;

/// What an address is waited on for.
#[derive(Debug, Clone, Copy)]
pub enum Awaited<'a> {
    /// The revision, with none of these traces of the one before.
    Revision(&'a Traces),
    /// No revision of the article.
    Absence,
}

impl Blog<'_> {
    /// What a reader must find at `url`.
    pub(super) fn expected(&self, revision: &Revision, url: Url) -> Result<Expected, Stop> {
        let (site, cover) = match self.form {
            Form::Bundles(bundles) => (Site::with_article(bundles.selector), false),
            Form::Pages => (
                Site { body: Some(".post-body"), cover: Some(".cover img"), ..Site::article() },
                !revision.cover_is_card,
            ),
        };
        Ok(Expected { cover, ..Expected::of(url, site, &revision.title, &revision.document()?) })
    }

    /// Stops unless `url` serves what is awaited of the article of `revision`.
    pub(super) fn check_served(
        &self,
        revision: &Revision,
        url: &Url,
        awaited: Awaited<'_>,
        cx: &Cx,
    ) -> Result<(), Stop> {
        // Asked for too early, the plain address could have the miss cached.
        let mut uncached = url.clone();
        uncached.set_query(Some(&format!("henshubu={}", cx.now().as_millisecond())));
        for (asked, wait) in [(&uncached, "the deploy is not live"), (url, "a cache is stale")] {
            if let Some(why) = self.shortfall(revision, asked, awaited, cx)? {
                return Err(Stop::Later(format!("pushed, but {wait}: {url} {why}")));
            }
        }
        Ok(())
    }

    /// How the page at `url` differs from what is awaited, if it does.
    fn shortfall(
        &self,
        revision: &Revision,
        url: &Url,
        awaited: Awaited<'_>,
        cx: &Cx,
    ) -> Result<Option<String>, Stop> {
        let (_, reply) = readable::fetch(url, cx)?;
        let gone = matches!(awaited, Awaited::Absence);
        match reply.status.as_u16() {
            404 | 410 if gone => return Ok(None),
            200 => {}
            status => return Ok(Some(format!("answers with status {status}"))),
        }
        let (is_article, difference) = match self.form {
            Form::Pages => {
                let page = reply.text();
                let current = page.contains(&entry::marker(revision));
                (
                    page.contains(&entry::key(revision)),
                    (!current).then(|| "another revision".into()),
                )
            }
            // A generator passes no marker on, so the words have to tell.
            Form::Bundles(bundles) => {
                let defects =
                    readable::over_http(&self.expected(revision, url.clone())?, cx)?.defects;
                let of = |kind| defects.iter().find(|defect| defect.kind == kind);
                let difference =
                    of(Kind::Truncated).map(|it| format!("other text ({})", it.detail));
                let is_old = matches!(awaited, Awaited::Revision(before) if before.are_in(&reply.text(), bundles.selector));
                let difference = difference.or(is_old.then(|| "the revision before".into()));
                (of(Kind::WrongPage).is_none(), difference)
            }
        };
        Ok(match (gone, is_article) {
            (true, _) => is_article.then(|| "still shows the post".into()),
            (false, false) => Some("shows another page".into()),
            (false, true) => difference.map(|difference| format!("shows {difference}")),
        })
    }
}
