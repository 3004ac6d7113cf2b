//! The steps at a target, short of the browser: publish, wait to be served, and the same in reverse.

use url::Url;

use super::route::Task;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::hash::Digest;
use crate::package::Package;
use crate::package::progress::Hold;
use crate::package::receipt::ReceiptFile;
use crate::package::revision::Revision;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::{self, LocalBlog, Post, Published, Publisher};

/// One target of one desk.
#[derive(Debug, Clone, Copy)]
pub struct Outlet<'a> {
    /// The desk.
    pub desk: &'a Desk,
    /// Where its local blog is served.
    pub local: &'a LocalBlog,
    /// The target.
    pub target: Target,
}

impl Outlet<'_> {
    pub(super) fn publish(&self, batch: &mut [Package], cx: &Cx) -> Vec<Result<(), Stop>> {
        let revisions = batch
            .iter_mut()
            .map(|package| {
                // The clock that let it pass its `publish_at` may have been corrected since.
                super::release::await_time(package, cx)?;
                self.follow_move(package)?;
                self.revision(package)
            })
            .collect();
        let ends =
            self.for_posts(batch, revisions, |publisher, posts| publisher.publish(posts, cx));
        batch
            .iter_mut()
            .zip(ends)
            .map(|(package, end)| end.map(|published| self.record(package, published)))
            .collect()
    }

    pub(super) fn withdraw(&self, batch: &mut [Package], cx: &Cx) -> Vec<Result<(), Stop>> {
        let mut ends = vec![Ok(()); batch.len()];
        let was_sent: Vec<_> = batch.iter().map(|package| self.was_sent(package)).collect();
        let revisions = batch
            .iter()
            .zip(&was_sent)
            .map(
                |(package, sent)| if *sent { self.revision(package) } else { Err(Stop::Cancelled) },
            )
            .collect();
        let taken_down =
            self.for_posts(batch, revisions, |publisher, posts| publisher.withdraw(posts, cx));
        for (index, end) in taken_down.into_iter().enumerate() {
            if was_sent[index] {
                ends[index] =
                    end.inspect(|()| batch[index].log(format!("{}: taken down", self.target)));
            } else {
                batch[index].progress.done.insert(Task::Vanish(self.target).name());
            }
        }
        ends
    }

    pub(super) fn await_served(&self, package: &Package, cx: &Cx) -> Result<(), Stop> {
        self.with_post(package, |publisher, post| publisher.await_served(post, false, cx))
    }

    pub(super) fn await_gone(&self, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
        self.with_post(package, |publisher, post| publisher.await_served(post, true, cx))?;
        package.progress.urls.remove(self.target.name());
        Ok(())
    }

    /// Records a person's word that the post at `url` is this article's, or that none is, and has
    /// the target's steps run again from there.
    pub fn adopt(&self, package: &mut Package, url: Option<&Url>, cx: &Cx) -> Result<(), Stop> {
        self.with_post(package, |publisher, post| publisher.adopt(post, url, cx))?;
        super::route::undo(&mut package.progress, super::route::publishing(self.target));
        package.progress.halts.remove(&Task::Withdraw(self.target).name());
        Ok(())
    }

    /// Calls `work` with this target's publisher and the package's released revision.
    pub fn with_post<T>(
        &self,
        package: &Package,
        work: impl FnOnce(&dyn Publisher, Post<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let revision = self.revision(package)?;
        work(&*self.publisher()?, Post { package, revision: &revision })
    }

    /// Calls `work` once, for all the packages whose revision could be had.
    fn for_posts<T>(
        &self,
        batch: &[Package],
        revisions: Vec<Result<Revision, Stop>>,
        work: impl FnOnce(&dyn Publisher, &[Post<'_>]) -> Vec<Result<T, Stop>>,
    ) -> Vec<Result<T, Stop>> {
        let posts: Vec<_> = batch
            .iter()
            .zip(&revisions)
            .filter_map(|(package, revision)| {
                Some(Post { package, revision: revision.as_ref().ok()? })
            })
            .collect();
        let ends = match self.publisher() {
            _ if posts.is_empty() => Vec::new(),
            Ok(publisher) => work(&*publisher, &posts),
            Err(stop) => posts.iter().map(|_| Err(stop.clone())).collect(),
        };
        let mut ends = ends.into_iter();
        let end_of = |revision: &Result<_, Stop>| {
            revision
                .as_ref()
                .map_err(Stop::clone)
                .and_then(|_| ends.next().expect("each post has an end"))
        };
        revisions.iter().map(end_of).collect()
    }

    fn record(&self, package: &mut Package, published: Published) {
        let target = self.target;
        match published {
            Published::At(url) => {
                package.log(format!("{target}: published at {url}"));
                package.progress.urls.insert(target.to_string(), url.into());
            }
            Published::TakenDown => {
                let news =
                    format!("{target}: its owner has taken the post down there, and it stays so");
                package.log(&news);
                package.progress.urls.remove(target.name());
                package
                    .progress
                    .done
                    .extend([Task::Serve(target).name(), Task::Check(target).name()]);
                // What is no longer wanted on the blog should not go on to the others unasked.
                match target {
                    Target::Blog => {
                        package.progress.hold = Some(Hold::Because(format!(
                            "{news}. `retry` goes on to the other targets"
                        )))
                    }
                    Target::Note | Target::Substack => package.progress.notice = Some(news),
                }
            }
        }
    }

    fn publisher(&self) -> Result<Box<dyn Publisher + '_>, Stop> {
        targets::publisher(self.desk, self.target, self.local).ok_or_else(|| self.unconfigured())
    }

    fn unconfigured(&self) -> Stop {
        Stop::Handover(Problem::new(
            "the desk's settings have no section for it any more",
            "Put the section back, or take the target out of `targets` and write `state: retry`",
        ))
    }

    /// The destination that the package was accepted for and the one in the settings, if they differ.
    fn moved(&self, package: &Package) -> Result<Option<(String, String)>, Stop> {
        let now =
            self.desk.settings().destination(self.target).ok_or_else(|| self.unconfigured())?;
        let fixed = package
            .progress
            .article
            .as_ref()
            .and_then(|article| article.destinations.get(&self.target));
        Ok(fixed.filter(|fixed| **fixed != now).map(|fixed| (fixed.clone(), now)))
    }

    /// Changed settings send an old article nowhere new, unless a person approves that.
    fn follow_move(&self, package: &mut Package) -> Result<(), Stop> {
        let Some((fixed, now)) = self.moved(package)? else { return Ok(()) };
        let finding = Problem::new(
            format!("it was accepted for {fixed}, but the settings now name {now}"),
            "Put the settings back and write `state: retry`; `approved` publishes it at the new place, and leaves the old as it is",
        );
        package.progress.approvals.require(Digest::of(package.id()), vec![finding])?;
        let receipt: ReceiptFile = package.receipt(self.target.name(), &now)?;
        if receipt.destination != now {
            receipt.start_afresh(&now)?;
        }
        package.log(format!("{}: moved from {fixed} to {now}", self.target));
        super::record(package).destinations.insert(self.target, now);
        Ok(package.save()?)
    }

    fn revision(&self, package: &Package) -> Result<Revision, Stop> {
        if let Some((fixed, now)) = self.moved(package)? {
            return Err(Stop::Handover(Problem::new(
                format!("it is at {fixed}, but the settings now name {now}"),
                "Put the settings back, or see to it there by hand",
            )));
        }
        let released = package.progress.article.as_ref().and_then(|article| article.released);
        let revision = Revision::read(package.folder())
            .ok()
            .flatten()
            .filter(|revision| Some(revision.hash()) == released);
        revision.ok_or_else(|| {
            let problem = Problem::new(
                "it is missing, or is not what the guards released",
                "Write `state: retry` to release the files again",
            );
            problem.in_file(Revision::path("".as_ref())).into()
        })
    }

    /// In doubt, it was.
    fn was_sent(&self, package: &Package) -> bool {
        let receipt: Result<ReceiptFile, _> = package.receipt(self.target.name(), "");
        package.progress.urls.contains_key(self.target.name())
            || receipt
                .map_or(true, |receipt| receipt.may_have_acted() || receipt.remote_id.is_some())
    }
}
