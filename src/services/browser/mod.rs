//! Chrome, as a child that cannot outlive the desk.
//!
//! headless_chrome carries the calls. Each takes about 100 ms whatever it asks, so its own launcher
//! and tabs, which make many, are not used: a tab here costs one call and each action one or two.

mod process;
mod profile;
mod protocol;
mod tab;

use std::path::PathBuf;

use serde_json::json;

use self::process::Process;
pub use self::process::find;
pub use self::profile::Profile;
use self::protocol::{Connection, method};
pub use self::tab::{Cookie, Landing, Screen, Tab};
use crate::cx::Cx;
use crate::stop::Stop;

/// How to start Chrome. The default is headless, with no memory of any earlier visit.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The program to run, in place of the one that [`find`] would choose.
    pub program: Option<PathBuf>,
    /// Where its cookies live.
    pub profile: Profile,
    /// Whether a person is to see its window.
    pub visible: bool,
}

/// A running Chrome. It ends when this is dropped, or when the desk dies in any way.
#[derive(Debug)]
pub struct Browser {
    connection: Connection,
    process: Process,
}

impl Browser {
    /// Starts Chrome. Having none is an outage whose message says how to get one.
    pub fn launch(options: &Options, cx: &Cx) -> Result<Self, Stop> {
        let (process, address) = Process::start(options, cx)?;
        Ok(Self { connection: Connection::open(address, cx)?, process })
    }

    /// The id of Chrome's process, and of its process group.
    pub fn process_id(&self) -> u32 {
        self.process.id()
    }

    /// Chrome's name and version.
    pub fn version(&self, cx: &Cx) -> Result<String, Stop> {
        Ok(self.connection.call(method::GetVersion(json!({})), cx)?.product)
    }

    /// Opens an empty tab, which has the profile's cookies.
    pub fn tab(&self, cx: &Cx) -> Result<Tab<'_>, Stop> {
        Tab::open(&self.connection, None, cx)
    }

    /// Begins a visit that shares no cookies or cache with the profile or with any other visit.
    pub fn anonymous(&self, cx: &Cx) -> Result<Visit<'_>, Stop> {
        let context =
            self.connection.call(method::CreateContext(json!({})), cx)?.browser_context_id;
        let no_downloads = json!({"behavior": "deny", "browserContextId": context});
        self.connection.notify(method::SetDownloads(no_downloads));
        Ok(Visit { connection: &self.connection, context })
    }
}

/// A logged-out visit. Dropping it closes its tabs.
#[derive(Debug)]
pub struct Visit<'a> {
    connection: &'a Connection,
    context: String,
}

impl Visit<'_> {
    /// Opens an empty tab.
    pub fn tab(&self, cx: &Cx) -> Result<Tab<'_>, Stop> {
        Tab::open(self.connection, Some(&self.context), cx)
    }
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        self.connection.notify(method::DisposeContext(json!({"browserContextId": self.context})));
    }
}
