//! Waiting that can outlast its call. With no daemon the waiter does the work, and a picture that
//! takes longer than a client's patience would never be finished if each call broke it off.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::Mutex;

use crate::board::Server;
use crate::cx::Cancel;
use crate::desk::Desk;
use crate::ops::office::Host;
use crate::ops::submit::{self, Awaited};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::targets::LocalBlog;

/// An article that will not move within this time is not waited for.
pub const HORIZON: Duration = Duration::from_mins(10);

/// The threads that wait, or work.
#[derive(Default)]
pub struct Waiters(Mutex<Vec<(Cancel, JoinHandle<()>)>>);

/// A host that lets on whether it has been asked to serve, as it is only by one who does the work.
struct Telltale(Server, Arc<AtomicBool>);

impl Host for Telltale {
    fn serve(&mut self, desk: &Desk) -> Result<LocalBlog, Problem> {
        self.1.store(true, Ordering::Relaxed);
        self.0.serve(desk)
    }
}

impl Waiters {
    /// Returns when `awaited` has stopped moving, or after `timeout`. Work in hand then goes on.
    pub fn wait(&self, desk: &Desk, awaited: Awaited, timeout: Duration) -> Result<(), Stop> {
        let (cancel, is_working) = (Cancel::default(), Arc::<AtomicBool>::default());
        let (report, reported) = mpsc::channel();
        let thread = thread::spawn({
            let (desk, cancel) = (desk.clone(), cancel.clone());
            let mut host = Telltale(Server::anywhere(), is_working.clone());
            move || {
                let end =
                    submit::wait(&desk, &mut [awaited], HORIZON, &mut host, &cancel, &mut |_| {});
                // The call may have been answered long ago.
                let _ = report.send(end.map(drop));
            }
        });
        {
            let mut waiters = self.0.lock();
            waiters.retain(|(_, thread)| !thread.is_finished());
            waiters.push((cancel.clone(), thread));
        }
        // A moment at least, for the thread to find out whether the work falls to it.
        let end = reported.recv_timeout(timeout.max(Duration::from_secs(1)));
        if !is_working.load(Ordering::Relaxed) {
            cancel.cancel();
        }
        end.unwrap_or(Ok(()))
    }

    /// Stops them all, and waits until the desk has been left in order.
    pub fn end(&self) {
        let waiters = std::mem::take(&mut *self.0.lock());
        waiters.iter().for_each(|(cancel, _)| cancel.cancel());
        // A thread that panicked has said so on stderr.
        waiters.into_iter().for_each(|(_, thread)| drop(thread.join()));
    }
}
