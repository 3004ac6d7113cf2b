//! Publishing to an account on someone else's site, written once for note and Substack.
//!
//! Neither site has an idempotency key, so the post's id stands in for one: a private draft is made
//! first, its id is stored, and every later call names that id. What differs between the sites is
//! behind [`Site`].

mod article;
mod check;
mod effect;
mod ledger;
mod memo;
mod probe;
mod roster;
mod search;
mod send;
mod site;
mod standing;
mod steer;
mod version;

use std::time::Duration;

use url::Url;

pub(super) use self::article::Article;
use self::effect::{Posting, Task};
use self::ledger::Ledger;
use self::memo::Memo;
pub use self::probe::Probe;
pub(super) use self::probe::{probe, try_draft};
pub(super) use self::site::{
    Draft, ListPage, Listed, Remote, Sending, Site, Status, named, segment_after, web_address,
};
pub(super) use self::version::{Reading, Version};
use super::{Post, Published, Publisher};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::once::{self, Errand, Outcome};
use crate::package::receipt::{Receipt, ReceiptFile};
use crate::readable::{Defect, Expected};
use crate::stop::Stop;

/// One account, as a place of publication.
pub(super) struct Account<'a, S> {
    pub desk: &'a Desk,
    pub site: S,
    /// The least time between two new posts.
    pub spacing: Duration,
}

impl<S: Site> Account<'_, S> {
    fn publish_one(&self, post: Post<'_>, cx: &Cx) -> Result<Published, Stop> {
        let receipt = self.receipt(post)?;
        if receipt.remote_id.is_none() && !receipt.may_have_acted() {
            // Asking now spares the site a look for each article of a backlog that wakes too early.
            self.await_turn(post, cx)?;
        }
        let article = Article::new::<S>(post)?;
        let login = self.site.prove_login(cx)?;
        let (package, hash) = (post.package, article.hash);
        let mut errand = Errand { package, item: Task::new(article), hash, receipt };
        match once::once_for(&mut Posting { account: self, login }, &mut errand, cx)? {
            Outcome::LeftWithdrawn => Ok(Published::TakenDown),
            Outcome::Acted | Outcome::Found => Self::url_in(&errand.receipt).map(Published::At),
        }
    }

    /// The receipt, or a blank one unless it is this article's and concerns this account.
    fn receipt(&self, post: Post<'_>) -> Result<ReceiptFile<Memo>, Stop> {
        let destination = self.site.destination();
        let mut receipt = post.package.receipt::<Memo>(S::TARGET.name(), &destination)?;
        // The audit log also gives back the receipt of a deleted package that had the same name.
        if receipt.memo.owner != post.revision.owner || receipt.destination != destination {
            let memo = Memo { owner: post.revision.owner.clone(), ..Memo::default() };
            *receipt = Receipt { destination, memo, ..Receipt::default() };
        }
        Ok(receipt)
    }

    fn ledger(&self) -> Result<Ledger, Stop> {
        Ok(Ledger::open(self.desk, S::TARGET, self.site.destination())?)
    }

    fn await_turn(&self, post: Post<'_>, cx: &Cx) -> Result<(), Stop> {
        self.ledger()?.await_turn(post.revision, self.spacing, cx)
    }

    fn url_in(receipt: &Receipt<Memo>) -> Result<Url, Stop> {
        receipt.url.as_deref().and_then(|url| url.parse().ok()).ok_or_else(|| {
            Stop::invalid(
                format!("its receipt names no address on {}", S::TARGET),
                format!("Write `state: {}_publishing` to look for it again", S::TARGET),
            )
        })
    }
}

impl<S: Site> Publisher for Account<'_, S> {
    fn publish(&self, posts: &[Post<'_>], cx: &Cx) -> Vec<Result<Published, Stop>> {
        posts.iter().map(|&post| self.publish_one(post, cx)).collect()
    }

    fn withdraw(&self, posts: &[Post<'_>], cx: &Cx) -> Vec<Result<(), Stop>> {
        posts.iter().map(|&post| self.take_down(post, cx)).collect()
    }

    fn await_served(&self, post: Post<'_>, gone: bool, cx: &Cx) -> Result<(), Stop> {
        self.look_at_page(post, gone, cx)
    }

    fn expect(&self, post: Post<'_>, cx: &Cx) -> Result<(Expected, Vec<Defect>), Stop> {
        let receipt = self.receipt(post)?;
        Ok((Self::expected(post, &receipt)?, self.duplicates(post, &receipt, cx)?))
    }

    fn adopt(&self, post: Post<'_>, url: Option<&Url>, cx: &Cx) -> Result<(), Stop> {
        self.settle(post, url, cx)
    }
}
