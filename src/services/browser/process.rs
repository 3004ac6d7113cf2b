//! Finding, starting and ending Chrome's process.
//!
//! Chrome is given a debugging pipe that is never written to. It quits when the pipe closes, which
//! the kernel sees to even after `kill -9`.

use std::env;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use url::Url;

use super::profile::Scratch;
use super::{Options, Profile};
use crate::cx::Cx;
use crate::stop::Stop;
use crate::{child, text};

const START: Duration = Duration::from_mins(1);
/// How long a kept profile gets to write its cookies down.
const FAREWELL: Duration = Duration::from_secs(10);
/// Chrome puts a socket 46 bytes below its temporary folder, and a socket's path has 104 at most.
const SCRATCH_PATH_BYTES: usize = 56;

const PROGRAMS: [&str; 4] =
    ["chromium", "google-chrome-stable", "google-chrome", "chromium-browser"];
const MAC_APPS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--remote-debugging-port=0",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // No prompt for a keychain, which would stall an unattended desk.
    "--password-store=basic",
    "--use-mock-keychain",
    // No traffic but the page's own.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    "--disable-features=AutofillServerCommunication,BackForwardCache,MediaRouter,\
     NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,RenderDocument,\
     SpareRendererForSitePerProcess,Translate,InitialWebUI,PreloadTopChromeWebUI,\
     WebUIOmniboxAimPopup,WebUIOmniboxPopup",
    // Tabs work side by side, so none may be slowed for being behind another.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
];
const HEADLESS_FLAGS: &[&str] =
    &["--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio"];

/// The browser to run: `program` if one is named, or else the first that is installed.
pub fn find(program: Option<&Path>) -> Result<PathBuf, Stop> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    let on_path = |name: &Path| {
        env::split_paths(&search_path).map(|folder| folder.join(name)).find(|path| path.is_file())
    };
    let in_applications = |app: &str| {
        let folders = [Some(PathBuf::from("/")), env::home_dir()].into_iter().flatten();
        folders
            .map(|folder| folder.join(format!("Applications/{app}.app/Contents/MacOS/{app}")))
            .find(|path| path.is_file())
    };
    let found = match program {
        Some(program) if program.is_file() => Some(program.to_owned()),
        Some(program) => on_path(program),
        None => (PROGRAMS.into_iter().map(Path::new).find_map(on_path))
            .or_else(|| MAC_APPS.into_iter().find_map(in_applications)),
    };
    found.ok_or_else(|| {
        let place = program.map_or_default(|path| format!(" at {}", path.display()));
        Stop::outage(format!(
            "there is no browser{place}. Install Chrome or Chromium: `sudo apt-get install \
             chromium` on Debian, or `brew install --cask google-chrome` on a Mac"
        ))
    })
}

/// Chrome's process, with all that it starts.
#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    lifeline: Option<(PipeWriter, PipeReader)>,
    kept: bool,
    _scratch: Scratch,
}

impl Process {
    /// Starts Chrome and waits for the address that it listens on.
    pub fn start(options: &Options, cx: &Cx) -> Result<(Self, Url), Stop> {
        cx.check()?;
        let program = find(options.program.as_deref())?;
        let failed = |why| Stop::outage(format!("{} did not start: {why}", program.display()));
        let mut process = Self::spawn(&program, options).map_err(|e| failed(e.to_string()))?;
        let stderr = process.child.stderr.take().expect("stderr is piped");
        match cx.within(START).interruptible(move || await_address(stderr)) {
            Ok(Ok(address)) => Ok((process, address)),
            Ok(Err(why)) | Err(Stop::Later(why)) => Err(failed(why)),
            Err(stop) => Err(stop),
        }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    fn spawn(program: &Path, options: &Options) -> io::Result<Self> {
        let scratch = Scratch::new(&env::temp_dir())?;
        let (its_input, our_output) = io::pipe()?;
        let (our_input, its_output) = io::pipe()?;
        let kept = options.profile != Profile::Throwaway;
        let mut command = Command::new(program);
        child::withhold_secrets(&mut command);
        if scratch.path().as_os_str().len() <= SCRATCH_PATH_BYTES {
            command.env("TMPDIR", scratch.path());
        }
        let child = command
            .args(FLAGS)
            .args(if options.visible { &[] } else { HEADLESS_FLAGS })
            // The same as the profile's own preference, which Chrome on a Mac resets as unsigned.
            .args(kept.then_some("--restore-last-session"))
            // Chrome refuses to run its sandbox as root.
            .args(geteuid().is_root().then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", scratch.prepare(&options.profile)?.display()))
            .fd_mappings(vec![
                FdMapping { parent_fd: its_input.into(), child_fd: 3 },
                FdMapping { parent_fd: its_output.into(), child_fd: 4 },
            ])
            .map_err(io::Error::other)?
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        Ok(Self { child, lifeline: Some((our_output, our_input)), kept, _scratch: scratch })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.lifeline = None;
        let asked = Instant::now();
        while self.kept && asked.elapsed() < FAREWELL && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(20));
        }
        // Either call fails only if there is nothing left to end.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}

/// The address that Chrome announces, or else its last words.
fn await_address(stderr: ChildStderr) -> Result<Url, String> {
    let mut lines = BufReader::new(stderr).lines().map_while(Result::ok);
    let mut said = Vec::new();
    while let Some(line) = lines.next() {
        if let Some(address) = line.strip_prefix("DevTools listening on ") {
            // Chrome would block on a full pipe.
            thread::spawn(move || lines.for_each(|line| tracing::trace!("Chrome: {line}")));
            return address.parse().map_err(|error| format!("its address is wrong ({error})"));
        }
        said.push(line);
    }
    Err(match said[said.len().saturating_sub(3)..].join(" ") {
        last if last.is_empty() => "it ended without a word".into(),
        last => text::shorten(&text::one_line(&last), 400),
    })
}
