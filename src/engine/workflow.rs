//! What a workflow tells the engine: which steps there are, where they run, and how to run one.

use std::time::Duration;

use crate::cx::Cx;
use crate::package::Package;
use crate::package::progress::{Kind, Progress};
use crate::package::state::State;
use crate::stop::Stop;

/// One kind of package, from acceptance to rest.
pub trait Workflow: Send + Sync {
    /// The packages that it is for.
    fn kind(&self) -> Kind;

    /// The lanes that its steps run in. Workflows share a lane by giving it the same name.
    fn lanes(&self) -> Vec<Lane>;

    /// Every step of a package, in order, finished or not. Pure.
    fn route(&self, progress: &Progress) -> Vec<Step>;

    /// Runs a step for each package, and says how each ended. A step may be run again at any time,
    /// after a crash or a command, and must then do no harm. Changes to a package's progress are
    /// stored afterwards; removing a step from `done` has it run again.
    fn run(&self, job: &Job<'_>, batch: &mut [Package], cx: &Cx) -> Vec<Result<(), Stop>>;
}

/// The workflows of a desk.
pub struct Workflows(pub Vec<Box<dyn Workflow>>);

impl Workflows {
    pub(super) fn of(&self, kind: Kind) -> Option<&dyn Workflow> {
        self.0.iter().map(AsRef::as_ref).find(|workflow| workflow.kind() == kind)
    }

    /// Every lane, once.
    pub fn lanes(&self) -> Vec<Lane> {
        let mut lanes: Vec<_> = self.0.iter().flat_map(|workflow| workflow.lanes()).collect();
        lanes.sort_by_key(|lane| lane.name);
        lanes.dedup_by_key(|lane| lane.name);
        lanes
    }
}

/// What a worker has been given to do.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    /// The step's name.
    pub step: &'a str,
    /// Which of its lane's workers this is, from 0.
    pub worker: usize,
}

/// A piece of work on one package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    /// Its name, which is stored once it is done.
    pub name: String,
    /// The lane that it runs in.
    pub lane: &'static str,
    /// The package's state while this is its earliest unfinished step.
    pub state: State,
    /// What the history says when it is done.
    pub done: String,
    /// A state that the package passes through when it is done.
    pub reaches: Option<State>,
    /// A step with no track holds back all later ones. A step on a track holds back that track, and
    /// other tracks only until it halts.
    pub track: Option<&'static str>,
    /// What its problems are said to be about, such as a target.
    pub subject: Option<&'static str>,
    /// What pauses when it meets an outage or a login page. Default: the worker's resource.
    pub service: Option<String>,
    /// Workers prefer a step with the affinity of their last, such as a model already loaded.
    pub affinity: Option<String>,
    /// Whether `retry` has it run again, because it reads the editable files.
    pub rereads: bool,
}

impl Step {
    /// A step on no track, with nothing special about it.
    pub fn new(
        name: impl Into<String>,
        lane: &'static str,
        state: State,
        done: impl Into<String>,
    ) -> Self {
        let (name, done) = (name.into(), done.into());
        Self {
            name,
            lane,
            state,
            done,
            reaches: None,
            track: None,
            subject: None,
            service: None,
            affinity: None,
            rereads: false,
        }
    }
}

/// A queue and its workers.
#[derive(Debug, Clone)]
pub struct Lane {
    /// Its name.
    pub name: &'static str,
    /// One worker for each, named after the resource that it uses.
    pub resources: Vec<String>,
    /// Whether each resource has a lock that other programs can take.
    pub locked: bool,
    /// How many packages a worker takes at once.
    pub batch: usize,
    /// How long one batch may take.
    pub allowed: Duration,
    /// A lane whose work in hand is worth a short wait, so that it joins the batch.
    pub gathers_from: Option<&'static str>,
}

impl Lane {
    /// A lane with one worker, which holds the lock of the same name.
    pub fn exclusive(name: &'static str, allowed: Duration) -> Self {
        Self {
            name,
            resources: vec![name.to_owned()],
            locked: true,
            batch: 1,
            allowed,
            gathers_from: None,
        }
    }

    /// A lane with several workers, `name-1` and so on, and no locks.
    pub fn pool(name: &'static str, workers: usize, allowed: Duration) -> Self {
        let resources = (1..=workers).map(|number| format!("{name}-{number}")).collect();
        Self { resources, locked: false, ..Self::exclusive(name, allowed) }
    }
}
