//! A throwaway desk, driven through the real program.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use henshubu::intake::seal::Seal;
use henshubu::package::listing::Listing;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

/// Quick waits and a free port. Settings that a test gives take their place, key by key.
const QUICK: [&str; 3] =
    ["listen: 127.0.0.1:0", "settle: 100ms", "retry: {first: 20ms, longest: 200ms, give_up: 1h}"];

/// A desk with a home folder of its own beside it. Its pages are read over plain HTTP, unless it is
/// given a browser.
pub struct TestDesk {
    scratch: TempDir,
    env: BTreeMap<String, String>,
    program: PathBuf,
}

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }
}

impl TestDesk {
    pub fn new() -> Self {
        Self::with_settings("")
    }

    pub fn with_settings(settings: &str) -> Self {
        let env = BTreeMap::from([("HENSHUBU_TEST_NO_BROWSER".into(), "1".into())]);
        // Examples are not told where the program is, but it is built beside them.
        let beside =
            || std::env::current_exe().unwrap().parent().unwrap().with_file_name("henshubu");
        let program = option_env!("CARGO_BIN_EXE_henshubu").map_or_else(beside, PathBuf::from);
        let desk = Self { scratch: tempfile::tempdir().unwrap(), env, program };
        for folder in [desk.path("inbox"), desk.outside("home")] {
            fs::create_dir_all(folder).unwrap();
        }
        desk.configure(settings);
        desk
    }

    /// Has real Chrome read its pages.
    pub fn with_browser(mut self) -> Self {
        self.env.remove("HENSHUBU_TEST_NO_BROWSER");
        self
    }

    pub fn with_env(mut self, name: &str, value: impl Into<String>) -> Self {
        self.set_env(name, value);
        self
    }

    pub fn set_env(&mut self, name: &str, value: impl Into<String>) {
        self.env.insert(name.to_owned(), value.into());
    }

    /// Shifts the clock, also that of a desk which was started after the first call.
    pub fn set_clock(&mut self, shift: &str) {
        let file = self.outside("clock");
        henshubu::durable::write(&file, shift).unwrap();
        self.set_env("HENSHUBU_TEST_CLOCK", file.display().to_string());
    }

    /// Replaces the settings.
    pub fn configure(&self, settings: &str) {
        let is_given = |default: &str| {
            settings.lines().any(|line| line.split(':').next() == default.split(':').next())
        };
        let defaults: String =
            QUICK.iter().filter(|line| !is_given(line)).map(|line| format!("{line}\n")).collect();
        self.write("henshubu.yaml", format!("{defaults}{settings}\n"));
    }

    pub fn root(&self) -> PathBuf {
        self.outside("desk")
    }

    /// A path within the desk.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    /// A path beside the desk, for a sender's files or a remote repository.
    pub fn outside(&self, path: &str) -> PathBuf {
        self.scratch.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        write(&self.path(path), bytes.as_ref());
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Makes a folder of files beside the desk.
    pub fn folder(&self, name: &str, files: &[(&str, &[u8])]) -> PathBuf {
        let folder = self.outside(name);
        files.iter().for_each(|(path, bytes)| write(&folder.join(path), bytes));
        folder
    }

    /// Drops files, sealed, by moving their folder into the inbox.
    pub fn drop_files(&self, name: &str, files: &[(&str, &[u8])]) {
        let folder = self.folder(&format!("sending/{name}"), files);
        seal(&folder);
        fs::rename(folder, self.path("inbox").join(name)).unwrap();
    }

    /// Drops a manifest and a text, sealed.
    pub fn drop_article(&self, name: &str, manifest: &str, text: &str) {
        self.drop_files(
            name,
            &[("manifest.yaml", manifest.as_bytes()), ("article.md", text.as_bytes())],
        );
    }

    /// The program, set up for this desk and knowing none of the user's own secrets.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        henshubu::child::withhold_secrets(&mut command);
        command.current_dir(self.root()).args(arguments).stdin(Stdio::null());
        command
            .env("HOME", self.outside("home"))
            .env_remove("XDG_CONFIG_HOME")
            .env("USER", "owner")
            .envs(&self.env);
        command
    }

    pub fn henshubu(&self, arguments: &[&str]) -> Outcome {
        finish(self.command(arguments))
    }

    /// Works until nothing has moved for two seconds, or nothing can.
    pub fn run(&self) -> Outcome {
        self.henshubu(&["run", "--max-wait", "2s"])
    }

    pub fn watch(&self) -> Daemon {
        self.spawn(self.command(&["watch"]))
    }

    /// Starts a command in the background, with its stderr kept.
    pub fn spawn(&self, mut command: Command) -> Daemon {
        let log = self.outside(&format!("{}.log", uuid::Uuid::new_v4()));
        let child =
            command.stdout(Stdio::null()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        Daemon { child, log }
    }

    /// What `status --json` lists.
    pub fn statuses(&self) -> Vec<Value> {
        serde_json::from_value(self.henshubu(&["status", "--json"]).json()).unwrap()
    }

    /// The status of a package or drop, or null if there is none.
    pub fn status(&self, id: &str) -> Value {
        self.statuses().into_iter().find(|status| status["id"] == id).unwrap_or_default()
    }

    pub fn state(&self, id: &str) -> String {
        self.status(id)["state"].as_str().unwrap_or_default().to_owned()
    }

    pub fn problem(&self, id: &str) -> String {
        self.status(id)["problem"].as_str().unwrap_or_default().to_owned()
    }

    /// Asserts a state, and that the problem holds some words.
    #[track_caller]
    pub fn expect(&self, id: &str, state: &str, words: &str) {
        let status = self.status(id);
        let problem = status["problem"].as_str().unwrap_or_default();
        assert!(
            status["state"] == state && problem.contains(words),
            "{id} should be {state} with `{words}`: {status:#}"
        );
    }

    /// Waits for a running desk to bring a package to a state.
    #[track_caller]
    pub fn await_state(&self, id: &str, state: &str) {
        if !eventually(|| self.state(id) == state) {
            self.expect(id, state, "");
        }
    }

    /// Edits `state` in a manifest, as a person would.
    pub fn steer(&self, id: &str, word: &str) {
        let path = format!("packages/{id}/manifest.yaml");
        let edit = |line: &str| {
            if line.starts_with("state:") {
                format!("state: {word}\n")
            } else {
                format!("{line}\n")
            }
        };
        self.write(&path, self.read(&path).lines().map(edit).collect::<String>());
    }

    /// Runs git in a folder of the desk, and returns what it printed.
    #[track_caller]
    pub fn git(&self, folder: &str, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path(folder))
            .args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"])
            .args(arguments);
        finish(git).exits(0).stdout
    }

    /// The slugs of the posts on the local blog.
    pub fn posts(&self) -> Vec<String> {
        let folders = fs::read_dir(self.path("site/posts")).into_iter().flatten().flatten();
        let posts = folders.filter(|folder| folder.path().join("index.html").exists());
        let mut slugs: Vec<_> =
            posts.map(|folder| folder.file_name().into_string().unwrap()).collect();
        slugs.sort();
        slugs
    }

    /// Asserts that the audit log is sound and holds everything.
    #[track_caller]
    pub fn assert_audited(&self) {
        self.git("packages", &["fsck", "--strict"]);
        assert_eq!(self.git("packages", &["status", "--porcelain"]), "");
    }
}

/// A process in the background. It is killed when this is dropped.
pub struct Daemon {
    child: Child,
    log: PathBuf,
}

impl Daemon {
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into_owned()
    }

    /// Waits until `watch` is ready, and returns its address as `http://127.0.0.1:port`.
    #[track_caller]
    pub fn url(&self) -> String {
        let url = || {
            Some(self.log().split_once("the board is at ")?.1.split_once("/board/")?.0.to_owned())
        };
        assert!(eventually(|| url().is_some()), "{}", self.log());
        url().unwrap()
    }

    /// Its resident memory in megabytes.
    pub fn megabytes(&self) -> f64 {
        let mut ps = Command::new("ps");
        ps.args(["-o", "rss=", "-p", &self.id().to_string()]);
        finish(ps).stdout.trim().parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for it to end by itself.
    pub fn wait(mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }

    /// Asks it to stop, and waits until it has.
    pub fn stop(self) -> ExitStatus {
        self.signal(Signal::TERM);
        self.wait()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Whether something becomes true within a time that only a fault would need.
pub fn eventually(mut is_so: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_so() {
        if start.elapsed() > Duration::from_secs(90) {
            return false;
        }
        std::thread::sleep(
            (start.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_millis(300)),
        );
    }
    true
}

/// Runs a command to its end.
pub fn finish(mut command: Command) -> Outcome {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        code: output.status.code(),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

/// Writes a folder's `SHA256SUMS`.
pub fn seal(folder: &Path) {
    fs::write(folder.join("SHA256SUMS"), Seal::text_for(&Listing::scan(folder).unwrap()).unwrap())
        .unwrap();
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}
