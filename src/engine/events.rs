//! File events, as a hint to look sooner. They can fail or be lost at any time without harm.

use std::path::Path;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Bell;

/// Rings a chore's bell when a watched path changes.
pub struct Listener {
    watcher: Option<RecommendedWatcher>,
    is_whole: bool,
}

impl Listener {
    /// `matters` is told of each changed path, and says whether that is worth a round.
    pub fn new(bell: Bell, matters: impl Fn(&Path) -> bool + Send + 'static) -> Self {
        let on_event = move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| event.paths.iter().filter(|path| matters(path)).count() > 0)
            {
                bell.ring();
            }
        };
        // The default mask reports opens, so the desk's own scans would wake it.
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let watcher = RecommendedWatcher::new(on_event, config);
        let deaf = |error: &_| {
            tracing::warn!("no file events, so changes are noticed by scanning: {error}")
        };
        Self { is_whole: watcher.is_ok(), watcher: watcher.inspect_err(deaf).ok() }
    }

    /// Adds a folder, if the system allows one more.
    pub fn watch(&mut self, folder: &Path, mode: RecursiveMode) {
        if let Some(Err(error)) = self.watcher.as_mut().map(|watcher| watcher.watch(folder, mode)) {
            tracing::debug!("no file events for {}: {error}", folder.display());
            self.is_whole = false;
        }
    }

    /// Whether every folder that it was given is being watched.
    pub fn is_whole(&self) -> bool {
        self.is_whole
    }
}
