//! What the fronts can do about replies.

use std::io;

use url::Url;

use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::replies::DEFAULT_SITE;
use crate::problem::Problem;
use crate::reply;
pub use crate::reply::doctor::Observation;
use crate::reply::site::Profile;

/// Where the owner logs in to the crowdsourcing site.
pub fn login_page(desk: &Desk) -> Result<Url, Problem> {
    let profile = match &desk.settings().replies {
        Some(settings) => Profile::load(&desk.templates(), settings),
        None => Profile::named(&desk.templates(), DEFAULT_SITE),
    };
    Ok(profile?.login())
}

/// Has a desk that answers clients look for messages at once, or when it next runs.
pub fn request_patrol(desk: &Desk) -> io::Result<()> {
    desk.settings().replies.as_ref().map_or(Ok(()), |_| reply::request_patrol(desk))
}

/// What the desk finds on the site, in `thread` or else the newest, in the mailbox and in the
/// calendars. It only reads.
pub fn doctor(desk: &Desk, thread: Option<&Url>, cx: &Cx) -> Result<Vec<Observation>, Problem> {
    Ok(reply::doctor::examine(desk, reply::settings(desk)?, thread, cx))
}
