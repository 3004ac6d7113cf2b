//! Logs and progress on stderr, and the signals that end long work.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::prelude::*;

use super::output::harmless;
use crate::cx::Cancel;
use crate::desk::secrets;

/// Draws only on a terminal.
static SPINNERS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Writes a line to stderr, above any spinner.
pub fn say(line: impl Display) {
    // With stderr gone there is nobody left to tell.
    let _ = SPINNERS.suspend(|| writeln!(io::stderr(), "{}", harmless(&line.to_string())));
}

/// Shows on a terminal that work is going on, until it is dropped.
pub fn spinner(doing: impl Into<String>) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
        .expect("a valid template");
    let spinner =
        SPINNERS.add(ProgressBar::new_spinner().with_style(style).with_message(doing.into()));
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

/// Sends the desk's log to stderr. `HENSHUBU_LOG` may name another level than `info`.
pub fn show_log() {
    let level = std::env::var("HENSHUBU_LOG")
        .ok()
        .and_then(|level| level.parse().ok())
        .unwrap_or(Level::INFO);
    let clock: fn(&mut Writer<'_>) -> std::fmt::Result =
        |out| write!(out, "{}", jiff::ZonedDateTime::now().strftime("%F %T"));
    let lines = tracing_subscriber::fmt::layer()
        .with_target(false)
        .with_timer(clock)
        .with_writer(|| LogLine);
    // Libraries log addresses, and some addresses are secrets.
    tracing_subscriber::registry()
        .with(lines.with_filter(Targets::new().with_target("henshubu", level)))
        .init();
}

struct LogLine;

impl Write for LogLine {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        say(secrets::redact(String::from_utf8_lossy(line).trim_end()));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A flag that SIGINT, SIGTERM and SIGHUP raise. A second signal ends the process at once, which is
/// as safe as any crash.
pub fn on_signal() -> io::Result<Cancel> {
    let (mut signals, cancel) = (Signals::new([SIGINT, SIGTERM, SIGHUP])?, Cancel::default());
    let raised = cancel.clone();
    std::thread::spawn(move || {
        for signal in &mut signals {
            if raised.is_cancelled() {
                std::process::exit(128 + signal);
            }
            raised.cancel();
        }
    });
    Ok(cancel)
}
