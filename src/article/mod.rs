//! The article workflow: prepare, write, illustrate and release, then publish to each target and
//! have a browser read it there.

pub mod check;
mod explain;
mod freeze;
pub mod illustrate;
pub mod ledger;
mod lookalike;
pub mod prepare;
pub mod publish;
mod release;
pub mod route;
pub mod slug;
pub mod source;
pub mod validate;
mod write;

use std::time::Duration;

use self::route::{Task, lanes};
use self::slug::Slugs;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::engine::{Job, Lane, Step, Workflow};
use crate::package::Package;
use crate::package::progress::{Article, Kind, Progress};
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::LocalBlog;

pub use self::slug::suffixed;

/// The workflow of articles.
pub struct Articles {
    desk: Desk,
    local: LocalBlog,
    slugs: Slugs,
}

impl Articles {
    /// The workflow for a desk whose local blog is served at `local`.
    pub fn new(desk: Desk, local: LocalBlog) -> Self {
        Self { desk, local, slugs: Slugs::default() }
    }
}

impl Workflow for Articles {
    fn kind(&self) -> Kind {
        Kind::Article
    }

    fn lanes(&self) -> Vec<Lane> {
        let minutes = |minutes: u64| Duration::from_secs(60 * minutes);
        let servers =
            self.desk.settings().comfyui.as_ref().map_or(1, |comfyui| comfyui.servers.len().max(1));
        vec![
            Lane::pool(lanes::DESK, 2, minutes(10)),
            Lane::pool(lanes::WEB, 4, minutes(10)),
            Lane::exclusive(lanes::LLM, minutes(120)),
            Lane { locked: true, ..Lane::pool(lanes::COMFYUI, servers, minutes(120)) },
            Lane {
                batch: 100,
                gathers_from: Some(lanes::DESK),
                ..Lane::exclusive(Target::Blog.name(), minutes(20))
            },
            Lane::exclusive(Target::Note.name(), minutes(60)),
            Lane::exclusive(Target::Substack.name(), minutes(60)),
            Lane { batch: 6, ..Lane::exclusive(lanes::BROWSER, minutes(15)) },
        ]
    }

    fn route(&self, progress: &Progress) -> Vec<Step> {
        route::tasks(progress).into_iter().map(|task| task.step(progress)).collect()
    }

    fn run(&self, job: &Job<'_>, batch: &mut [Package], cx: &Cx) -> Vec<Result<(), Stop>> {
        let Some(task) = Task::named(job.step) else { return Vec::new() };
        let (desk, outlet) =
            (&self.desk, |target| publish::Outlet { desk: &self.desk, local: &self.local, target });
        let mut each =
            |work: &dyn Fn(&mut Package) -> Result<(), Stop>| batch.iter_mut().map(work).collect();
        let ends: Vec<_> = match task {
            Task::Prepare => each(&|package| prepare::run(desk, package)),
            Task::Fetch => each(&|package| prepare::fetch(desk, package, cx)),
            Task::Write => each(&|package| write::run(desk, package, cx)),
            Task::Illustrate => each(&|package| illustrate::run(desk, package, job.worker, cx)),
            Task::Release => each(&|package| release::run(desk, package, &self.slugs, cx)),
            Task::Schedule => each(&|package| release::await_time(package, cx)),
            Task::Serve(target) => each(&|package| outlet(target).await_served(package, cx)),
            Task::Vanish(target) => each(&|package| outlet(target).await_gone(package, cx)),
            Task::Publish(target) => outlet(target).publish(batch, cx),
            Task::Withdraw(target) => outlet(target).withdraw(batch, cx),
            Task::Check(target) => check::run(&outlet(target), batch, cx),
        };
        let explained = batch.iter().zip(ends).map(|(package, end)| {
            end.map_err(|stop| explain::annotate(desk, package, task, stop, cx))
        });
        explained.collect()
    }
}

/// What the desk has fixed about the article in a package.
pub fn record(package: &mut Package) -> &mut Article {
    package.progress.article.get_or_insert_default()
}
