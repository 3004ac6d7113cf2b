//! The blog as the article workflow sees it.

use url::Url;

use super::content::Content;
use super::push::{Job, Memo, Push, Wish};
use super::served::Awaited;
use super::{Blog, Form};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::hash::Digest;
use crate::once::{Errand, once};
use crate::package::receipt::ReceiptFile;
use crate::readable::{Defect, Expected};
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::{LocalBlog, Post, Published, Publisher};

/// The blog's publisher. Its `publish` and `withdraw` need the `blog` lock.
pub fn publisher<'a>(desk: &'a Desk, local: &'a LocalBlog) -> Box<dyn Publisher + 'a> {
    let blog = Blog::of(desk, &local.public);
    let served = if blog.settings.is_some() { blog.url.clone() } else { local.served.clone() };
    Box::new(BlogPublisher { blog, served })
}

struct BlogPublisher<'a> {
    blog: Blog<'a>,
    /// Where this process can fetch the front page.
    served: Url,
}

impl Publisher for BlogPublisher<'_> {
    fn publish(&self, posts: &[Post<'_>], cx: &Cx) -> Vec<Result<Published, Stop>> {
        let at =
            |post| Ok(Published::At(self.address(post, &self.blog.url)?.ok_or_else(unpushed)?));
        let ends = self.push(posts, true, cx).into_iter().zip(posts);
        ends.map(|(end, &post)| end.and_then(|()| at(post))).collect()
    }

    fn withdraw(&self, posts: &[Post<'_>], cx: &Cx) -> Vec<Result<(), Stop>> {
        self.push(posts, false, cx)
    }

    fn await_served(&self, post: Post<'_>, gone: bool, cx: &Cx) -> Result<(), Stop> {
        let receipt = self.receipt(post)?;
        let awaited = if gone { Awaited::Absence } else { Awaited::Revision(&receipt.memo.traces) };
        match &receipt.memo.spot {
            Some(spot) => {
                let url = self.blog.address(&self.served, spot)?;
                self.blog.check_served(post.revision, &url, awaited, cx)
            }
            None if gone => Ok(()),
            None => Err(unpushed()),
        }
    }

    fn expect(&self, post: Post<'_>, _cx: &Cx) -> Result<(Expected, Vec<Defect>), Stop> {
        let url = self.address(post, &self.served)?.ok_or_else(unpushed)?;
        Ok((self.blog.expected(post.revision, url)?, Vec::new()))
    }

    fn adopt(&self, _post: Post<'_>, _url: Option<&Url>, _cx: &Cx) -> Result<(), Stop> {
        Err(Stop::invalid(
            "there is nothing to adopt on the blog, whose repository records whose each post is",
            "Use `retry`, or `approve` what the problem describes",
        ))
    }
}

impl BlogPublisher<'_> {
    /// Puts `posts` up or takes them down, all with one push.
    fn push(&self, posts: &[Post<'_>], up: bool, cx: &Cx) -> Vec<Result<(), Stop>> {
        let mut jobs = Vec::new();
        let made = posts.iter().map(|&post| self.job(post, up).map(|job| jobs.push(job)));
        let mut ends: Vec<_> = made.collect();
        let pushed = self
            .blog
            .with_branch(cx, |branch| Ok(once(&mut Push::to(&self.blog, branch)?, &mut jobs, cx)));
        let pushed = pushed.flatten().unwrap_or_else(|stop| vec![Err(stop); jobs.len()]);
        for (end, pushed) in ends.iter_mut().filter(|end| end.is_ok()).zip(pushed) {
            *end = pushed.map(drop);
        }
        ends
    }

    fn job<'a>(&self, post: Post<'a>, up: bool) -> Result<Job<'a, 'a>, Stop> {
        let revision = post.revision;
        let content = up.then(|| Content::released(revision, self.blog.generator())).transpose()?;
        let hash = match self.blog.form {
            _ if !up => Digest::of_json(&("withdrawn", revision.hash())),
            Form::Pages => revision.hash(),
            // A bundle that broke the build is written again once these settings are corrected.
            Form::Bundles(it) => Digest::of_json(&(revision.hash(), it.folder, it.front_matter)),
        };
        let (item, receipt) = (Wish::new(revision, content), self.receipt(post)?);
        Ok(Errand { package: post.package, item, hash, receipt })
    }

    fn receipt(&self, post: Post<'_>) -> Result<ReceiptFile<Memo>, Stop> {
        let destination = self.blog.desk.settings().destination(Target::Blog).unwrap_or_default();
        let receipt = post.package.receipt(Target::Blog.name(), &destination)?;
        if receipt.destination != destination {
            return Err(Stop::invalid(
                format!(
                    "it went to {}, and the settings now name {destination}",
                    receipt.destination
                ),
                "Put the settings back, or drop the article again as a new one",
            ));
        }
        Ok(receipt)
    }

    /// The post's address, if it has ever been seen in the repository.
    fn address(&self, post: Post<'_>, front: &Url) -> Result<Option<Url>, Stop> {
        let spot = self.receipt(post)?.memo.spot.take();
        Ok(spot.map(|spot| self.blog.address(front, &spot)).transpose()?)
    }
}

fn unpushed() -> Stop {
    Stop::invalid("it has not been pushed to the blog", "Write `state: ready` to publish it")
}
