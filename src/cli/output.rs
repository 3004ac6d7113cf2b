//! Results on stdout, as JSON or for people.

use std::fmt::Write as _;
use std::io::{self, BufWriter, Write};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::Global;
use crate::desk::Desk;
use crate::ops::status::Status;

impl Global {
    /// Prints how these packages and drops stand.
    pub fn report_statuses(&self, desk: &Desk, list: &[Status]) -> io::Result<()> {
        self.report(&list, || statuses(list, &desk.settings().zone()))
    }

    /// Prints `value` as JSON with `--json`, and otherwise the text that `for_people` makes.
    pub fn report(
        &self,
        value: &impl Serialize,
        for_people: impl FnOnce() -> String,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            serde_json::to_writer_pretty(&mut out, value)?;
            writeln!(out)?;
        } else {
            for line in for_people().lines() {
                writeln!(out, "{}", harmless(line))?;
            }
        }
        out.flush()
    }
}

/// Authors' text without the control characters that would act on a terminal.
pub fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', " ")
}

/// A moment on the desk's clock.
pub fn local_time(at: Timestamp, zone: &TimeZone) -> String {
    at.to_zoned_datetime(zone.clone()).strftime("%F %T").to_string()
}

/// Each status as a line, with its addresses and problem below it.
pub fn statuses(statuses: &[Status], zone: &TimeZone) -> String {
    let width = statuses.iter().map(|status| status.state.word().len()).max().unwrap_or_default();
    let mut text = String::new();
    for status in statuses {
        let title = if status.title == status.id { "" } else { &status.title };
        let _ = writeln!(
            text,
            "{}",
            format!("{:width$}  {}  {title}", status.state, status.id).trim_end()
        );
        let urls = status.urls.iter().map(|(target, url)| format!("{target}: {url}"));
        let problem = status.problem.iter().flat_map(|problem| problem.lines()).map(str::to_owned);
        let retry = status.retry_at.map(|at| format!("next try: {}", local_time(at, zone)));
        for line in urls.chain(problem).chain(retry) {
            let _ = writeln!(text, "{:width$}  {line}", "");
        }
    }
    text
}
