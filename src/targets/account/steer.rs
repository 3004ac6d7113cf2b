//! What a person can ask for: taking a post down, and saying which post is an article's.

use url::Url;

use super::{Account, Article, Remote, Site, Status};
use crate::cx::Cx;
use crate::package::receipt::Mark;
use crate::problem::Problem;
use crate::services::session::Failure;
use crate::stop::Stop;
use crate::targets::Post;

impl<S: Site> Account<'_, S> {
    pub(super) fn take_down(&self, post: Post<'_>, cx: &Cx) -> Result<(), Stop> {
        let mut receipt = self.receipt(post)?;
        let url = post.package.progress.urls.get(S::TARGET.name()).and_then(|url| url.parse().ok());
        let entered =
            self.ledger()?.lines.into_iter().find(|line| line.owner == post.revision.owner);
        let id = receipt.remote_id.clone().or(entered.map(|line| line.post.id));
        if id.is_none() && url.is_none() {
            return Ok(());
        }
        let login = self.site.prove_login(cx)?;
        let remote = match (id, url) {
            (None, Some(url)) => self.post_at(&login, &url, cx)?,
            (id, _) => id.map_or(Ok(None), |id| self.site.get(&login, &id, cx))?,
        };
        let Some(remote) = remote.filter(|remote| remote.status != Status::Draft) else {
            return Ok(());
        };
        receipt.point_to(Some(remote.id.clone()));
        receipt.url = Some(remote.url.to_string());
        (receipt.memo.quiet, receipt.memo.may_return) = (true, true);
        receipt.memo.post.handover = None;
        receipt.save()?;

        let unpublished = self.site.unpublish(&remote, cx);
        let after = self.site.get(&login, &remote.id, cx)?;
        match unpublished {
            _ if after.is_none_or(|after| after.status == Status::Draft) => Ok(()),
            Ok(()) => Err(Stop::Later("it was unpublished, but the site still shows it".into())),
            Err(Failure::Refused(words)) => Err(Stop::Handover(Problem::new(
                format!("the desk cannot unpublish {} ({words})", remote.url),
                format!(
                    "Unpublish or delete it at {} and the desk goes on by itself",
                    remote.editor
                ),
            ))),
            Err(failure) => Err(failure.into()),
        }
    }

    /// Records that the post at `url` is this article's, or that none is.
    pub(super) fn settle(&self, post: Post<'_>, url: Option<&Url>, cx: &Cx) -> Result<(), Stop> {
        let (mut receipt, article) = (self.receipt(post)?, Article::new::<S>(post)?);
        let login = self.site.prove_login(cx)?;
        let remote = match (url, &receipt.remote_id) {
            (Some(url), _) => Some(self.adoptable(&login, post, url, cx)?),
            (None, Some(id)) => self.site.get(&login, id, cx)?,
            (None, None) => None,
        };
        if let Some(live) = remote.as_ref().filter(|it| url.is_none() && it.status != Status::Draft)
        {
            return Err(Stop::invalid(
                format!("it has a post on {}, at {}", S::TARGET, live.url),
                "Delete that post first, or the article would be there twice",
            ));
        }
        receipt.point_to(remote.as_ref().map(|remote| remote.id.clone()));
        let found = self.look_alikes(&login, &article, &receipt, cx)?;
        // A twin stays a duplicate, whatever anyone says.
        let is_twin = |id: &String| found.twins.iter().any(|twin| twin.id == *id);
        receipt.memo.others.extend(found.ids().into_iter().filter(|id| !is_twin(id)));
        (receipt.memo.quiet, receipt.memo.may_return) = (true, true);
        match remote.filter(|_| url.is_some()) {
            Some(remote) if remote.status == Status::Live => {
                receipt.accept(&remote, false);
                let proof = Mark { at: cx.now(), hash: article.hash };
                receipt.proof = article.is_in::<S>(&remote).then_some(proof);
            }
            Some(draft) => drop(receipt.memo.post.replaceable.insert(draft.version.whole)),
            None => {}
        }
        Ok(receipt.save()?)
    }

    fn adoptable(
        &self,
        login: &S::Login,
        post: Post<'_>,
        url: &Url,
        cx: &Cx,
    ) -> Result<Remote, Stop> {
        let remote = self.post_at(login, url, cx)?.ok_or_else(|| {
            Stop::invalid(
                format!("{url} is no post of {}", self.site.destination()),
                "Give the address of the post's page, or of its editor",
            )
        })?;
        match self.desk.index().claimant(S::TARGET.name(), &remote.id, post.package.id()) {
            None => Ok(remote),
            Some(other) => Err(Stop::invalid(
                format!("{url} is the post of the package {other}"),
                "Give another address, or --none",
            )),
        }
    }

    fn post_at(&self, login: &S::Login, url: &Url, cx: &Cx) -> Result<Option<Remote>, Stop> {
        let Some(name) = S::name_in(url) else { return Ok(None) };
        let listed = self.all_posts(cx)?.into_iter().find(|listed| listed.answers_to(&name));
        let remote = self.site.get(login, &listed.map_or(name, |listed| listed.id), cx)?;
        // Another publication can have a post with the same slug.
        let is_there =
            |it: &Remote| [&it.url, &it.editor].iter().any(|own| own.host() == url.host());
        Ok(remote.filter(is_there))
    }
}
