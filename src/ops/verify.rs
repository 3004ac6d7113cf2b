//! Checking live pages on request.

use std::collections::BTreeMap;
use std::path::Path;

use url::Url;

use super::office::Host;
use super::{borrow, render};
use crate::article::check;
use crate::article::publish::Outlet;
use crate::article::route::lanes;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::readable::{Expected, Report, Site};
use crate::stop::Stop;
use crate::target::Target;

/// Reads the pages of the package `id` at each target where it is published, and keeps the results
/// in its `checks/`. Its state does not change.
pub fn package(
    desk: &Desk,
    id: &str,
    host: &mut dyn Host,
    cx: &Cx,
) -> Result<BTreeMap<Target, Report>, Stop> {
    let local = host.serve(desk)?;
    let _browser = Lock::new(desk, lanes::BROWSER).wait("verify", cx)?;
    borrow::with_package(desk, id, cx, |package| {
        let targets: Vec<_> = Target::ALL
            .into_iter()
            .filter(|target| package.progress.urls.contains_key(target.name()))
            .collect();
        if targets.is_empty() {
            return Err(Stop::invalid(
                format!("{id} is not published anywhere"),
                "`henshubu status` says why",
            ));
        }
        let pages: Vec<_> = targets
            .iter()
            .map(|&target| (Outlet { desk, local: &local, target }, &*package))
            .collect();
        targets
            .iter()
            .zip(check::read_and_keep(&pages, cx))
            .map(|(&target, report)| Ok((target, report?)))
            .collect()
    })
}

/// Reads the `<article>` at `url` against a folder or Markdown file.
pub fn page(desk: &Desk, path: &Path, url: Url, cx: &Cx) -> Result<Report, Stop> {
    let (mut document, title) = render::body(path)?;
    let title = title
        .or_else(|| document.leading_title().inspect(|title| document.drop_title(title)))
        .unwrap_or_default();
    check::read(desk, &[Expected::of(url, Site::article(), &title, &document)], cx)
        .pop()
        .expect("each page has a report")
}
