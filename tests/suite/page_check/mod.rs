//! The page check, on pages that are sound and on pages that are broken on purpose.

mod broken;
mod browser;
mod command;
mod conformance;
mod hosts;
mod pages;
mod sound;

use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::readable::{self, Expected, Kind, Report, Viewport};
use henshubu::services::browser::{Browser, Options};

fn cx() -> Cx {
    Cx::standalone(Duration::from_mins(5))
}

fn chrome() -> Browser {
    Browser::launch(&Options::default(), &cx()).unwrap()
}

fn kinds(report: &Report, viewport: Viewport) -> Vec<Kind> {
    let seen = report.defects.iter().filter(|defect| defect.viewport == viewport);
    seen.map(|defect| defect.kind).collect()
}

/// A page, and the defects that it has on the desktop and on the phone.
struct Case {
    name: &'static str,
    html: String,
    desktop: Vec<Kind>,
    mobile: Vec<Kind>,
}

impl Case {
    fn new(name: &'static str, html: String, kinds: &[Kind]) -> Self {
        Self { name, html, desktop: kinds.to_vec(), mobile: kinds.to_vec() }
    }

    fn on_phone(name: &'static str, html: String, kinds: &[Kind]) -> Self {
        Self { desktop: Vec::new(), ..Self::new(name, html, kinds) }
    }
}

/// Checks every case in Chrome, and lists all that are judged wrongly.
fn assert_in_chrome(cases: &[Case], adjust: impl Fn(Expected) -> Expected) {
    let (_host, expected) = pages::serve(cases.iter().map(|case| case.html.clone()));
    let expected: Vec<_> = expected.into_iter().map(adjust).collect();
    let reports = readable::check(&chrome(), &expected, &cx());
    let wrong = cases.iter().zip(reports).filter(|(case, report)| {
        !report.as_ref().is_ok_and(|report| {
            kinds(report, Viewport::Desktop) == case.desktop
                && kinds(report, Viewport::Mobile) == case.mobile
        })
    });
    let wrong: Vec<_> = wrong.map(|(case, report)| format!("{}: {report:?}", case.name)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// The same from the served HTML alone.
fn assert_over_http(cases: &[Case], adjust: impl Fn(Expected) -> Expected) {
    let (_host, expected) = pages::serve(cases.iter().map(|case| case.html.clone()));
    for (case, expected) in cases.iter().zip(expected) {
        let report = readable::over_http(&adjust(expected), &cx()).unwrap();
        assert_eq!(kinds(&report, Viewport::Desktop), case.desktop, "{}: {report:?}", case.name);
    }
}
