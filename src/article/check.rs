//! Having a real browser read a published page, and keeping what it saw in `checks/`.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::publish::Outlet;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::hash::Digest;
use crate::package::Package;
use crate::package::names::CHECKS;
use crate::problem::Problem;
use crate::readable::{self, Defect, Expected, Report, Viewport};
use crate::services::browser::{self, Browser, Options};
use crate::stop::Stop;
use crate::target::Target;
use crate::{durable, record};

/// `checks/<target>.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Check {
    /// When the page was read.
    pub at: Timestamp,
    /// Where.
    pub url: String,
    /// Whether it had no defects.
    pub readable: bool,
    /// What stood in a reader's way.
    pub defects: Vec<Defect>,
}

impl Check {
    /// The last check of the package in `folder` at `target`.
    pub fn read(folder: &Path, target: Target) -> io::Result<Option<Self>> {
        record::read(&Self::path(folder, target))
    }

    fn path(folder: &Path, target: Target) -> PathBuf {
        folder.join(CHECKS).join(format!("{target}.json"))
    }
}

/// The path of a screenshot within its package.
pub fn screenshot(target: Target, viewport: Viewport) -> String {
    format!("{CHECKS}/{target}-{}.jpg", viewport.name())
}

/// The `check` step.
pub(super) fn run(outlet: &Outlet<'_>, batch: &mut [Package], cx: &Cx) -> Vec<Result<(), Stop>> {
    let pages: Vec<_> = batch.iter().map(|package| (*outlet, package)).collect();
    let judge = |(package, report): (&Package, Result<Report, Stop>)| {
        let mut findings: Vec<_> = report?.defects.iter().map(Defect::problem).collect();
        if let Some(last) = findings.last_mut() {
            let shots = screenshot(outlet.target, Viewport::Mobile);
            last.remedy = format!(
                "{}. See {shots}; `retry` looks again, and `approved` accepts the page as it is",
                last.remedy.trim_end_matches('.')
            );
        }
        let released = package
            .progress
            .article
            .as_ref()
            .and_then(|article| article.released)
            .unwrap_or_default();
        package.progress.approvals.require(Digest::of_json(&(released, outlet.target)), findings)
    };
    batch.iter().zip(read_and_keep(&pages, cx)).map(judge).collect()
}

/// Reads each package's page at its target, in one browser, and keeps the result in the package.
pub fn read_and_keep(pages: &[(Outlet<'_>, &Package)], cx: &Cx) -> Vec<Result<Report, Stop>> {
    let Some((first, _)) = pages.first() else { return Vec::new() };
    let expect = |(outlet, package): &(Outlet<'_>, &Package)| {
        outlet.with_post(package, |publisher, post| publisher.expect(post, cx))
    };
    let expectations: Vec<_> = pages.iter().map(expect).collect();
    let expected: Vec<_> =
        expectations.iter().flatten().map(|(expected, _)| expected.clone()).collect();
    let mut reports = read(first.desk, &expected, cx).into_iter();
    let conclude =
        |((outlet, package), expectation): (&(Outlet<'_>, &Package), Result<(_, Vec<_>), Stop>)| {
            let (expected, beyond_the_page) = expectation?;
            let mut report = reports.next().expect("each page has a report")?;
            beyond_the_page.into_iter().for_each(|defect| report.add(defect));
            keep(package.folder(), outlet.target, &expected, &report, cx.now())?;
            Ok(report)
        };
    pages.iter().zip(expectations).map(conclude).collect()
}

/// Reads pages in a browser that is started for them and ended afterwards.
pub fn read(desk: &Desk, pages: &[Expected], cx: &Cx) -> Vec<Result<Report, Stop>> {
    #[cfg(debug_assertions)]
    if std::env::var_os("HENSHUBU_TEST_NO_BROWSER").is_some() {
        return pages.iter().map(|page| readable::over_http(page, cx)).collect();
    }
    let program = desk.settings().chrome.clone();
    // Waiting does not install a browser, so the owner hears of it at once.
    let missing = |stop: Stop| {
        Stop::Login(Problem::new(
            stop.to_string(),
            "Do not resend; the desk goes on by itself once there is one",
        ))
    };
    let launch = || {
        browser::find(program.as_deref()).map_err(missing).and_then(|_| {
            Browser::launch(&Options { program: program.clone(), ..Options::default() }, cx)
        })
    };
    match (!pages.is_empty()).then(launch) {
        None => Vec::new(),
        Some(Ok(browser)) => readable::check(&browser, pages, cx),
        Some(Err(stop)) => vec![Err(stop); pages.len()],
    }
}

fn keep(
    folder: &Path,
    target: Target,
    expected: &Expected,
    report: &Report,
    at: Timestamp,
) -> io::Result<()> {
    if let Some(shots) = &report.screenshots {
        durable::write(&folder.join(screenshot(target, Viewport::Desktop)), &shots.desktop)?;
        durable::write(&folder.join(screenshot(target, Viewport::Mobile)), &shots.mobile)?;
    }
    let check = Check {
        at,
        url: expected.url.to_string(),
        readable: report.readable,
        defects: report.defects.clone(),
    };
    record::write(&Check::path(folder, target), &check)
}
