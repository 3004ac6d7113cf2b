//! Looking at pages in Chrome.

use std::time::Duration;
use std::{panic, thread};

use super::page::{Loading, Page};
use super::{Defect, Expected, Kind, Report, Screenshots, Viewport, judge, over_http};
use crate::cx::Cx;
use crate::services::browser::{Browser, Screen, Tab, Visit};
use crate::stop::Stop;

/// The function that looks at a page from within. It takes a [`Site`](super::Site).
pub const SCRIPT: &str = concat!(
    "async (site) => {",
    include_str!("script/settle.js"),
    include_str!("script/sight.js"),
    include_str!("script/overlap.js"),
    include_str!("script/pictures.js"),
    include_str!("script/look.js"),
    "return look(site); }",
);

const DESKTOP: Screen = Screen { width: 1280, height: 800, mobile: false };
const PHONE: Screen = Screen { width: judge::PHONE_WIDTH, height: 844, mobile: true };
/// A screenshot ends here, though the check goes on to the foot of the page.
const SCREENSHOT_HEIGHT: u32 = 10_000;
/// Addresses that are open at once.
const TABS: usize = 4;
/// The time for one address, so that a page that hangs leaves time for the others.
const PER_PAGE: Duration = Duration::from_secs(120);

/// Reads each page as a logged-out stranger would, on a desktop and on a phone.
///
/// A challenge is [`Stop::Login`], and a host that is down or slow is [`Stop::Later`]: neither says
/// anything about the article.
pub fn check(browser: &Browser, pages: &[Expected], cx: &Cx) -> Vec<Result<Report, Stop>> {
    let visit = &match browser.anonymous(cx) {
        Ok(visit) => visit,
        Err(stop) => return vec![Err(stop); pages.len()],
    };
    let side_by_side = |batch: &[Expected]| {
        thread::scope(|scope| {
            let begin =
                |expected| scope.spawn(move || check_one(visit, expected, &cx.within(PER_PAGE)));
            let running: Vec<_> = batch.iter().map(begin).collect();
            let finish = |tab: thread::ScopedJoinHandle<'_, _>| {
                tab.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
            };
            running.into_iter().map(finish).collect::<Vec<_>>()
        })
    };
    pages.chunks(TABS).flat_map(side_by_side).collect()
}

fn check_one(visit: &Visit<'_>, expected: &Expected, cx: &Cx) -> Result<Report, Stop> {
    let tab = visit.tab(cx)?;
    let (mut defects, desktop) = view(&tab, expected, Viewport::Desktop, cx)?;
    // A page cannot see its own headers, and they may say that it is a challenge.
    if defects.iter().any(|defect| defect.kind == Kind::WrongPage)
        && let Err(challenge @ Stop::Login(_)) = over_http(expected, cx)
    {
        return Err(challenge);
    }
    let (more, mobile) = view(&tab, expected, Viewport::Mobile, cx)?;
    defects.extend(more);
    Ok(Report::new(defects, Some(Screenshots { desktop, mobile })))
}

/// Loads the page afresh at one width, since scripts choose a layout when they start.
fn view(
    tab: &Tab<'_>,
    expected: &Expected,
    viewport: Viewport,
    cx: &Cx,
) -> Result<(Vec<Defect>, Vec<u8>), Stop> {
    let screen = match viewport {
        Viewport::Desktop => DESKTOP,
        Viewport::Mobile => PHONE,
    };
    // With a fragment, the second visit would only scroll.
    let mut url = expected.url.clone();
    url.set_fragment(None);
    tab.emulate(screen, cx)?;
    let (landing, page): (_, Page) = tab.navigate_and_read(&url, SCRIPT, &expected.site, cx)?;
    let defects = judge::page(expected, &landing, &page, viewport)?;
    let mut pictures = page.articles.iter().flat_map(|article| &article.pictures);
    if let Some(slow) = pictures.find(|picture| picture.state == Loading::Pending) {
        return Err(Stop::Later(format!("the picture {} is still loading", slow.name())));
    }
    let (width, height) = page.layout.map_or((0, 0), |layout| (layout.width, layout.height));
    let height = height.clamp(screen.height, SCREENSHOT_HEIGHT);
    Ok((defects, tab.screenshot(width.clamp(screen.width, DESKTOP.width), height, cx)?))
}
