//! Looking at pages in Chrome.

use std::panic::resume_unwind;
use std::thread;
use std::time::Duration;

use super::page::{Loading, Page};
use super::{Defect, Expected, Kind, Report, Screenshots, Viewport, fetch, judge};
use crate::cx::Cx;
use crate::services::browser::{Browser, Screen, Visit};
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
/// Each takes two tabs.
const PAGES_AT_ONCE: usize = 3;
/// The time for one address, so that a page that hangs leaves time for the others.
const PER_PAGE: Duration = Duration::from_mins(2);

/// Reads each page as a logged-out stranger would, on a desktop and on a phone.
///
/// A challenge is [`Stop::Login`], and a host that is down or slow is [`Stop::Later`]: neither says
/// anything about the article.
pub fn check(browser: &Browser, pages: &[Expected], cx: &Cx) -> Vec<Result<Report, Stop>> {
    let visit = match browser.anonymous(cx) {
        Ok(visit) => visit,
        Err(stop) => return vec![Err(stop); pages.len()],
    };
    let check = |expected: &Expected| check_one(&visit, expected, &cx.within(PER_PAGE));
    pages.chunks(PAGES_AT_ONCE).flat_map(|batch| side_by_side(batch, check)).collect()
}

fn check_one(visit: &Visit<'_>, expected: &Expected, cx: &Cx) -> Result<Report, Stop> {
    let viewports = [Viewport::Desktop, Viewport::Mobile];
    let views = side_by_side(&viewports, |&viewport| view(visit, expected, viewport, cx));
    let [desktop, mobile] = views.try_into().expect("there is a view for each viewport");
    let ((mut defects, desktop), (more, mobile)) = (desktop?, mobile?);
    defects.extend(more);
    // A page cannot see its own headers, and they may say that it is a challenge.
    if defects.iter().any(|defect| defect.kind == Kind::WrongPage)
        && let Err(challenge @ Stop::Login(_)) = fetch(&expected.url, cx)
    {
        return Err(challenge);
    }
    Ok(Report::new(defects, Some(Screenshots { desktop, mobile })))
}

/// Does `work` on each item in a thread of its own, since a tab spends most of its time waiting.
fn side_by_side<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| work(item))).collect();
        threads.into_iter().map(|it| it.join().unwrap_or_else(|why| resume_unwind(why))).collect()
    })
}

/// The defects and the screenshot at one width. The page is loaded at that width and not resized
/// to it, since scripts choose a layout when they start.
fn view(
    visit: &Visit<'_>,
    expected: &Expected,
    viewport: Viewport,
    cx: &Cx,
) -> Result<(Vec<Defect>, Vec<u8>), Stop> {
    let screen = match viewport {
        Viewport::Desktop => DESKTOP,
        Viewport::Mobile => PHONE,
    };
    let tab = visit.tab(cx)?;
    tab.emulate(screen, cx)?;
    let (landing, page): (_, Page) =
        tab.navigate_and_read(&expected.url, SCRIPT, &expected.site, cx)?;
    let defects = judge::page(expected, &landing, &page, viewport)?;
    let mut pictures = page.articles.iter().flat_map(|article| &article.pictures);
    if let Some(slow) = pictures.find(|picture| picture.state == Loading::Pending) {
        return Err(Stop::Later(format!("the picture {} is still loading", slow.name())));
    }
    let (width, height) = page.layout.map_or((0, 0), |layout| (layout.width, layout.height));
    let height = height.clamp(screen.height, SCREENSHOT_HEIGHT);
    Ok((defects, tab.screenshot(width.clamp(screen.width, DESKTOP.width), height, cx)?))
}
