//! The places of publication, behind one interface. Each keeps its receipt under its own name and
//! goes through `once`.

pub mod account;
pub mod blog;
pub mod note;
pub mod substack;

use url::Url;

use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::package::revision::Revision;
use crate::readable::{Defect, Expected};
use crate::stop::Stop;
use crate::target::Target;

/// A released revision, and the package that it belongs to.
#[derive(Debug, Clone, Copy)]
pub struct Post<'a> {
    /// The package, for its receipts, approvals and history.
    pub package: &'a Package,
    /// What is published.
    pub revision: &'a Revision,
}

/// How a post stands on a target after publishing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Published {
    /// This revision is there, for readers to find at this address.
    At(Url),
    /// The owner has unpublished or deleted it there, and it stays so.
    TakenDown,
}

/// What the article workflow asks of a target.
pub trait Publisher {
    /// Publishes each post, or updates it in place. Only the blog is given more than one.
    fn publish(&self, posts: &[Post<'_>], cx: &Cx) -> Vec<Result<Published, Stop>>;

    /// Takes each post down, if it is or may be up. Where the service does not allow that, the stop
    /// is a [`Stop::Handover`] with a link.
    fn withdraw(&self, posts: &[Post<'_>], cx: &Cx) -> Vec<Result<(), Stop>>;

    /// Looks once, over plain HTTP, whether readers are served this revision, or with `gone` that
    /// they are not served the post any more. If not yet, the stop is [`Stop::Later`].
    fn await_served(&self, post: Post<'_>, gone: bool, cx: &Cx) -> Result<(), Stop>;

    /// What a browser must find on the post's page, and the defects that only the account's public
    /// list can show.
    fn expect(&self, post: Post<'_>, cx: &Cx) -> Result<(Expected, Vec<Defect>), Stop>;

    /// Records a person's word that the post at `url` is this article's, or that none is.
    fn adopt(&self, post: Post<'_>, url: Option<&Url>, cx: &Cx) -> Result<(), Stop>;
}

/// Where the local blog is being served at the moment, as `http://127.0.0.1:8722/`.
#[derive(Debug, Clone)]
pub struct LocalBlog {
    /// The address that its posts are given, from the `listen` setting.
    pub public: Url,
    /// The address at which this process serves it, which differs if `listen` was taken.
    pub served: Url,
}

/// The publisher for `target`, or `None` if the settings have no section for it.
pub fn publisher<'a>(
    desk: &'a Desk,
    target: Target,
    local: &'a LocalBlog,
) -> Option<Box<dyn Publisher + 'a>> {
    match target {
        Target::Blog => Some(blog::publisher(desk, local)),
        Target::Note => note::publisher(desk),
        Target::Substack => substack::publisher(desk),
    }
}
