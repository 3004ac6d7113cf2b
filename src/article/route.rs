//! Which steps an article has, and in what order. Pure.

use crate::engine::Step;
use crate::package::names::ARTICLE;
use crate::package::progress::{Course, Progress};
use crate::package::state::State;
use crate::target::Target;

/// The names of the lanes. Each target also has one, under its own name.
pub mod lanes {
    /// The desk's own work on files and pixels.
    pub const DESK: &str = "desk";
    /// Plain HTTP that needs no account.
    pub const WEB: &str = "web";
    /// The language model.
    pub const LLM: &str = "llm";
    /// The ComfyUI servers.
    pub const COMFYUI: &str = "comfyui";
    /// Chrome.
    pub const BROWSER: &str = "browser";
}

/// A step of an article.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Read the author's files, check them, and work out what they need.
    Prepare,
    /// Fetch the pictures that are given by address.
    Fetch,
    /// Have the language model fill in what is missing.
    Write,
    /// Draw the cover and illustrations.
    Illustrate,
    /// Run the guards and freeze the revision.
    Release,
    /// Wait for `publish_at`.
    Schedule,
    /// Send the revision to a target.
    Publish(Target),
    /// Wait until the target serves it.
    Serve(Target),
    /// Have a browser read it there.
    Check(Target),
    /// Take it off a target.
    Withdraw(Target),
    /// Wait until the target has stopped serving it.
    Vanish(Target),
}

/// The tasks that make a revision, and read the editable files to do so.
pub const MAKING: [Task; 6] =
    [Task::Prepare, Task::Fetch, Task::Write, Task::Illustrate, Task::Release, Task::Schedule];

/// The tasks that bring a revision to one target.
pub fn publishing(target: Target) -> [Task; 3] {
    [Task::Publish(target), Task::Serve(target), Task::Check(target)]
}

/// The tasks that bring a revision to any target.
pub fn all_publishing() -> impl Iterator<Item = Task> {
    Target::ALL.into_iter().flat_map(publishing)
}

fn withdrawing(target: Target) -> [Task; 2] {
    [Task::Withdraw(target), Task::Vanish(target)]
}

/// The tasks of an article, in order.
pub fn tasks(progress: &Progress) -> Vec<Task> {
    let Some(article) = &progress.article else { return vec![Task::Prepare] };
    if progress.course == Course::Withdraw {
        let may_be_up = |target: &Target| {
            article.released.is_some()
                && (article.targets.contains(target)
                    || article.destinations.contains_key(target)
                    || progress.urls.contains_key(target.name()))
        };
        return Target::ALL.into_iter().filter(may_be_up).flat_map(withdrawing).collect();
    }
    let applies = |task: &Task| match task {
        Task::Fetch => article.needs_fetching,
        Task::Write => article.needs_writing,
        Task::Schedule => article.publish_at.is_some(),
        _ => true,
    };
    let targets = Target::ALL.into_iter().filter(|target| article.targets.contains(target));
    MAKING.into_iter().filter(applies).chain(targets.flat_map(publishing)).collect()
}

/// Has these tasks run again.
pub fn undo(progress: &mut Progress, tasks: impl IntoIterator<Item = Task>) {
    for task in tasks {
        progress.done.remove(&task.name());
        progress.halts.remove(&task.name());
    }
}

impl Task {
    /// The name under which it is stored.
    pub fn name(self) -> String {
        match self {
            Self::Prepare => "prepare".into(),
            Self::Fetch => "fetch".into(),
            Self::Write => "write".into(),
            Self::Illustrate => "illustrate".into(),
            Self::Release => "release".into(),
            Self::Schedule => "schedule".into(),
            Self::Publish(target) => format!("{target}.publish"),
            Self::Serve(target) => format!("{target}.serve"),
            Self::Check(target) => format!("{target}.check"),
            Self::Withdraw(target) => format!("{target}.withdraw"),
            Self::Vanish(target) => format!("{target}.vanish"),
        }
    }

    /// The task of that name.
    pub fn named(name: &str) -> Option<Self> {
        let of_targets = Target::ALL
            .into_iter()
            .flat_map(|target| publishing(target).into_iter().chain(withdrawing(target)));
        MAKING.into_iter().chain(of_targets).find(|task| task.name() == name)
    }

    /// The task as the engine sees it.
    pub fn step(self, progress: &Progress) -> Step {
        let making =
            |lane, state, done| Step { rereads: true, ..Step::new(self.name(), lane, state, done) };
        let at_target = |target: Target, lane, done: String| Step {
            subject: Some(target.name()),
            // The blog is the gate, being the easiest to take back.
            track: (target != Target::Blog || progress.course == Course::Withdraw)
                .then_some(target.name()),
            // A challenge on the public pages stops their checks, and neither the browser nor the account.
            service: (lane != target.name()).then(|| format!("{target} pages")),
            ..Step::new(self.name(), lane, states(target).0, done)
        };
        match self {
            Self::Prepare => making(lanes::DESK, State::Preparing, "the files are in order"),
            Self::Fetch => making(lanes::WEB, State::Preparing, ""),
            Self::Write => {
                Step {
                    subject: Some(lanes::LLM),
                    // An outage pauses the briefs, and no article that can do without the model.
                    service: (!progress.files.has(ARTICLE)).then(|| "llm briefs".into()),
                    ..making(lanes::LLM, State::Writing, "")
                }
            }
            Self::Illustrate => {
                match progress.article.as_ref().and_then(|article| article.checkpoint.clone()) {
                    None => making(lanes::DESK, State::Illustrating, ""),
                    affinity => Step {
                        affinity,
                        subject: Some(lanes::COMFYUI),
                        ..making(lanes::COMFYUI, State::Illustrating, "")
                    },
                }
            }
            Self::Release => Step {
                reaches: Some(State::Ready),
                ..making(lanes::DESK, State::Illustrating, "the guards released it")
            },
            Self::Schedule => making(lanes::DESK, State::Ready, "its time has come"),
            Self::Publish(target) | Self::Withdraw(target) => {
                at_target(target, target.name(), String::new())
            }
            Self::Serve(target) => {
                at_target(target, lanes::WEB, format!("{target}: this revision is being served"))
            }
            Self::Vanish(target) => {
                at_target(target, lanes::WEB, format!("{target}: it is not there"))
            }
            Self::Check(target) => Step {
                reaches: Some(states(target).1),
                ..at_target(target, lanes::BROWSER, format!("{target}: a browser has read it"))
            },
        }
    }
}

fn states(target: Target) -> (State, State) {
    match target {
        Target::Blog => (State::BlogPublishing, State::BlogPublished),
        Target::Note => (State::NotePublishing, State::NotePublished),
        Target::Substack => (State::SubstackPublishing, State::SubstackPublished),
    }
}
