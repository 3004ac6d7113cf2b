//! The blog: a branch of a git repository that a host deploys, or the desk's own `site/`.
//!
//! The repository, not the desk, records which files are whose and what the lists hold. Each push
//! is worked out from that record at the remote's head, so other people, other desks and a restored
//! backup can all share one blog.

mod allowance;
mod bundle;
mod content;
mod draft;
mod entry;
mod lists;
mod local;
mod output;
mod publisher;
mod push;
mod rebuild;
mod served;
mod table;
mod theme;
mod traces;
mod trial;

use std::path::PathBuf;
use std::sync::OnceLock;

use jiff::Timestamp;
use url::Url;

use self::allowance::Tally;
use self::bundle::Bundles;
pub use self::content::{Heading, beside};
use self::entry::Spot;
pub use self::local::{Served, serve_local};
pub use self::publisher::publisher;
pub use self::rebuild::{Built, rebuild};
use self::theme::Theme;
pub use self::trial::{Sample, sample_page, trial};
use crate::cx::Cx;
use crate::desk::{Desk, settings};
use crate::hash::Digest;
use crate::problem::Problem;
use crate::render::Generator;
use crate::services::git::{Branch, Remote};
use crate::stop::Stop;

/// The blog that a desk's settings describe.
struct Blog<'a> {
    desk: &'a Desk,
    /// `None` for the local blog.
    settings: Option<&'a settings::blog::Blog>,
    form: Form<'a>,
    /// The address of its front page.
    url: Url,
    theme: OnceLock<Result<Theme, Problem>>,
}

/// What the desk commits.
#[derive(Clone, Copy)]
enum Form<'a> {
    /// The finished pages of the built-in blog.
    Pages,
    /// Markdown for the owner's generator.
    Bundles(Bundles<'a>),
}

impl<'a> Blog<'a> {
    /// The desk's blog, which is at `local` if it has none configured.
    fn of(desk: &'a Desk, local: &Url) -> Self {
        let settings = desk.settings().blog.as_ref();
        Self {
            desk,
            settings,
            form: settings.and_then(Bundles::of).map_or(Form::Pages, Form::Bundles),
            url: settings.map_or(local, |settings| &settings.url.0).clone(),
            theme: OnceLock::new(),
        }
    }

    /// Does `work` on the branch as it is now, and once more if the mirror turns out to be damaged.
    /// The caller holds the `blog` lock.
    fn with_branch<T>(&self, cx: &Cx, mut work: impl FnMut(&Branch) -> T) -> Result<T, Stop> {
        let open = || match self.settings {
            Some(blog) => Branch::mirror(&mirror(self.desk, blog), remote(self.desk, blog), cx),
            None => Branch::checkout(&self.desk.local_site(), cx),
        };
        let branch = open()?;
        let result = work(&branch);
        if !branch.is_discarded() {
            return Ok(result);
        }
        drop(branch);
        Ok(work(&open()?))
    }

    fn theme(&self) -> Result<&Theme, Stop> {
        let load = || Theme::load(self.desk.templates(), &self.desk.settings().site, &self.url);
        self.theme.get_or_init(load).as_ref().map_err(|problem| Stop::Handover(problem.clone()))
    }

    fn generator(&self) -> Option<Generator> {
        match self.form {
            Form::Pages => None,
            Form::Bundles(bundles) => Some(bundles.generator),
        }
    }

    fn posts_folder(&self) -> &str {
        match self.form {
            Form::Pages => "posts",
            Form::Bundles(bundles) => bundles.folder,
        }
    }

    fn page_name(&self) -> &'static str {
        match self.form {
            Form::Pages => "index.html",
            Form::Bundles(_) => "index.md",
        }
    }

    /// The path in the repository of one of a post's files.
    fn path(&self, slug: &str, name: &str) -> String {
        format!("{}/{slug}/{name}", self.posts_folder())
    }

    /// A post's address, where the front page is at `front`.
    fn address(&self, front: &Url, spot: &Spot) -> Result<Url, Problem> {
        let below = match self.form {
            Form::Pages => theme::post_address(&spot.slug),
            Form::Bundles(bundles) => bundles.address(&spot.slug, spot.date),
        };
        front.join(&format!("./{below}")).map_err(|error| {
            Problem::new(format!("{below} makes no address ({error})"), "Correct `url_pattern`")
        })
    }

    /// Stops if the host would refuse a site of so many files: then no later change could go live.
    fn check_room(&self, files: usize) -> Result<(), Stop> {
        match (self.settings.map(|blog| blog.max_files.get()), self.form) {
            (Some(limit), Form::Pages) if files > limit as usize => {
                Err(Stop::Handover(Problem::new(
                    format!("the blog would have more than the {limit} files that its host allows"),
                    "Move to a larger plan and raise `max_files`, or withdraw some posts",
                )))
            }
            _ => Ok(()),
        }
    }
}

/// How much of one of the host's limits is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Share {
    /// What is used.
    pub used: u64,
    /// What is allowed.
    pub limit: u64,
}

impl Share {
    /// Whether it has reached the 80% at which the owner is told.
    pub fn is_high(&self) -> bool {
        self.used * 5 >= self.limit * 4
    }
}

/// How the blog stands against its host's limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Usage {
    /// The files in the repository.
    pub files: Share,
    /// The pushes in this month, by UTC.
    pub builds: Share,
}

/// The blog's usage as of the last fetch or push, read offline. There is none for the local blog,
/// which has no limits, or before the first fetch.
pub fn usage(desk: &Desk, now: Timestamp) -> Option<Usage> {
    let blog = desk.settings().blog.as_ref()?;
    let branch = Branch::mirror_as_last_seen(&mirror(desk, blog), remote(desk, blog))?;
    let tally = Tally::of(&branch.snapshot().ok()?).ok()?;
    Some(Usage {
        files: Share { used: tally.files as u64, limit: blog.max_files.get().into() },
        builds: Share { used: tally.builds(now).into(), limit: blog.builds_per_month.get().into() },
    })
}

/// Proves that the configured repository has its branch and lets this machine push, without
/// changing it. The local blog needs no proof.
pub fn probe(desk: &Desk, cx: &Cx) -> Result<(), Stop> {
    desk.settings().blog.as_ref().map_or(Ok(()), |blog| remote(desk, blog).probe(cx))
}

fn remote(desk: &Desk, blog: &settings::blog::Blog) -> Remote {
    Remote { address: blog.repo.clone(), branch: blog.branch.0.clone(), base: desk.root().into() }
}

fn mirror(desk: &Desk, blog: &settings::blog::Blog) -> PathBuf {
    desk.cache().join(format!("blog-{}.git", Digest::of(blog.destination()).short(12)))
}
