//! Starting the threads, watching over them, and deciding when to stop.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use super::auditor::Auditor;
use super::chore::Attendant;
use super::clerk::Clerk;
use super::heartbeat::{self, Heartbeat};
use super::queue::{Due, Queue};
use super::worker::Worker;
use super::{Chore, Hub, Lane};
use crate::clock;
use crate::desk::settings::OnBusy;

/// How often the caller is asked whether to stop, when nothing else stirs.
const TICK: Duration = Duration::from_millis(250);
/// How long work in hand may go on once the engine is stopping, before it is interrupted.
const GRACE: Duration = Duration::from_secs(3);
/// How far past its deadline a thread may be before it counts as hung.
const OVERRUN: Duration = Duration::from_mins(2);
/// How long each chore's last round may take.
const LAST_ROUND: Duration = Duration::from_mins(10);

/// For how long the engine runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Until it is told to stop.
    Watch,
    /// Until nothing can move within this time of when something last did.
    Run(Duration),
    /// Only to obey commands and bring the audit log up to date. No step is run.
    Settle,
}

/// Runs the engine until `mode` is satisfied or `should_stop` says so. The caller holds the desk's lock.
pub fn run(
    hub: &Arc<Hub>,
    chores: Vec<Box<dyn Chore>>,
    mode: Mode,
    should_stop: &mut dyn FnMut(&Hub) -> bool,
) -> io::Result<()> {
    let attend = |chore| Attendant::new(chore, hub, mode == Mode::Watch);
    let auditor = attend(Box::new(Auditor::new()));
    let mut attendants: Vec<_> = chores.into_iter().map(attend).collect();
    let mut supervisor = Supervisor { hub, beat: None };
    supervisor.beat();
    attendants.extend([attend(Box::new(Clerk::open_up(hub)?)), auditor]);
    hub.note_progress();
    if let Mode::Run(max_wait) = mode {
        hub.queue.lock().max_wait = Some(max_wait);
    }
    if mode != Mode::Settle {
        thread::scope(|scope| {
            for lane in &hub.lanes {
                for number in 0..lane.resources.len() {
                    scope.spawn(move || Worker::new(hub, lane, number).work());
                }
            }
            for attendant in &mut attendants {
                scope.spawn(|| attendant.attend());
            }
            supervisor.watch_over(mode, should_stop);
            supervisor.wind_down();
        });
    }
    hub.queue.lock().draining = true;
    for attendant in &mut attendants {
        attendant.finish(LAST_ROUND);
        supervisor.beat();
    }
    Ok(())
}

struct Supervisor<'a> {
    hub: &'a Hub,
    beat: Option<Heartbeat>,
}

impl Supervisor<'_> {
    fn watch_over(&mut self, mode: Mode, should_stop: &mut dyn FnMut(&Hub) -> bool) {
        while !should_stop(self.hub) {
            self.beat();
            let mut queue = self.hub.queue.lock();
            end_if_hung(&queue);
            if mode != Mode::Watch && !self.can_move(&queue) {
                return;
            }
            self.hub.stirred.wait_for(&mut queue, TICK);
        }
    }

    fn wind_down(&self) {
        let mut queue = self.hub.queue.lock();
        queue.draining = true;
        self.hub.stirred.notify_all();
        self.hub.stirred.wait_while_for(&mut queue, |queue| !queue.running.is_empty(), GRACE);
        self.hub.cancel.cancel();
        while !queue.running.is_empty() {
            end_if_hung(&queue);
            self.hub.stirred.wait_for(&mut queue, TICK);
        }
    }

    fn can_move(&self, queue: &Queue) -> bool {
        let now = self.hub.now();
        let patience = clock::between(now, queue.cutoff());
        let comes_in_time = |lane: &Lane, due: &Due| match queue.ready_at(due, lane, now) {
            Some(at) if due.awaits_person && at > now => false,
            Some(_) => lane.resources.iter().any(|resource| queue.is_in_time(due, resource, now)),
            None => self.hub.desk().settings().on_busy == OnBusy::Wait && !patience.is_zero(),
        };
        let is_expected = |at: Instant| {
            !patience.is_zero() && at.saturating_duration_since(Instant::now()) <= patience
        };
        !queue.running.is_empty()
            || queue.posts.values().any(|post| post.rung || post.pending.is_some_and(is_expected))
            || self
                .hub
                .lanes
                .iter()
                .any(|lane| queue.in_lane(lane.name).any(|(_, due)| comes_in_time(lane, due)))
    }

    fn beat(&mut self) {
        let beat = Heartbeat {
            at: self.hub.now(),
            pauses: self.hub.pauses(),
            troubles: self.hub.troubles(),
        };
        let says_as_much =
            |last: &Heartbeat| (&last.pauses, &last.troubles) == (&beat.pauses, &beat.troubles);
        // By the wall clock, as its readers judge it: after a sleep or a jump it is due at once.
        let is_due = |last: &Heartbeat| clock::apart(last.at, beat.at) >= heartbeat::EVERY;
        if self.beat.as_ref().is_none_or(|last| is_due(last) || !says_as_much(last)) {
            let written = beat.write(self.hub.desk());
            self.hub.report(
                "disk",
                written.err().map(|error| {
                    format!("cannot write in {}: {error}", self.hub.desk().state().display())
                }),
            );
            self.beat = Some(beat);
        }
    }
}

/// A hung thread cannot be stopped, and it holds locks. Ending the process frees them, and the
/// service manager starts the desk again.
fn end_if_hung(queue: &Queue) {
    if let Some((name, _)) = queue.running.iter().find(|(_, deadline)| deadline.elapsed() > OVERRUN)
    {
        tracing::error!(
            "`{name}` has overrun its deadline, so the desk is ending. It resumes where it stopped when started again"
        );
        std::process::exit(1);
    }
}
