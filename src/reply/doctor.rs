//! Showing what the desk finds on the site, in the mailbox and in the calendars. It only reads.

use serde::Serialize;
use url::Url;

use super::meeting::{self, Language};
use super::site::{Page, Profile, Site};
use super::thread::Author;
use super::{BROWSER, patrol};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::desk::secrets::{self, Secret};
use crate::desk::settings::replies::Replies;
use crate::stop::Stop;
use crate::text;

/// One thing that was looked at.
#[derive(Debug, Clone, Serialize)]
pub struct Observation {
    /// What it is, such as a selector's name.
    pub name: String,
    /// Whether replies can work with it as it is.
    pub ok: bool,
    /// What was found.
    pub found: String,
}

#[derive(Default)]
struct Report(Vec<Observation>);

impl Report {
    fn add(&mut self, name: &str, ok: bool, found: impl ToString) {
        self.0.push(Observation {
            name: name.to_owned(),
            ok,
            found: secrets::redact(&found.to_string()),
        });
    }

    fn add_result(&mut self, name: &str, result: Result<String, Stop>) {
        self.add(name, result.is_ok(), result.unwrap_or_else(|stop| stop.to_string()));
    }

    fn add_counts(&mut self, page: &Page, needed: &[&str], optional: &[&str]) {
        for &name in needed.iter().chain(optional) {
            let count = page.found.get(name).copied().unwrap_or_default();
            self.add(
                &format!("selector {name}"),
                count > 0 || optional.contains(&name),
                format!("{count} found"),
            );
        }
    }
}

/// Looks at the message list and at `thread`, or else the list's first, which marks that as read.
pub fn examine(desk: &Desk, settings: &Replies, thread: Option<&Url>, cx: &Cx) -> Vec<Observation> {
    let mut report = Report::default();
    let visited = Lock::new(desk, BROWSER).wait("replies doctor", cx).and_then(|_browser| {
        Site::visit(desk, settings, cx, |site| examine_site(site, thread, &mut report, cx))
    });
    if let Err(stop) = visited {
        report.add("site", false, stop);
    }
    if let Some(mailbox) = &settings.mail {
        let profile = Profile::load(&desk.templates(), settings).map_err(Stop::from);
        let read = profile.and_then(|profile| patrol::read_mail(mailbox, &profile, None, cx));
        report.add_result("mailbox", read.map(|_| format!("{} can be read", mailbox.folder)));
    }
    if Secret::Calendars.get().is_ok_and(|addresses| addresses.is_none()) {
        report.add("calendars", true, "none is set, so no meeting times are offered");
    } else {
        let offer =
            meeting::read_agenda(&settings.meetings, desk.settings().zone(), cx).map(|agenda| {
                let slots = agenda.offer(cx.now()).into_iter();
                let times: Vec<_> =
                    slots.map(|slot| Language::English.label(slot, &agenda.zone)).collect();
                format!("{} busy times; would offer [{}]", agenda.busy.len(), times.join("; "))
            });
        report.add_result("calendars", offer);
    }
    let model = desk.settings().llm.as_ref().map(|llm| llm.model.as_str());
    report.add("model", model.is_some(), model.unwrap_or("none: add `llm` to the settings"));
    report.0
}

fn examine_site(
    site: &Site<'_>,
    thread: Option<&Url>,
    report: &mut Report,
    cx: &Cx,
) -> Result<(), Stop> {
    let (_, list) = site.open(&site.profile().inbox(1), cx)?;
    report.add_counts(&list, &["inbox"], &["row_link", "row", "challenge"]);
    let first = list.rows.iter().find_map(|row| site.profile().message(&row.link));
    let Some(link) = thread.or(first.as_ref()) else {
        report.add("thread", false, "the list shows none, so the other selectors are untried");
        return Ok(());
    };
    let (landed, page) = site.open(link, cx)?;
    let needed = ["thread", "bubble", "sender", "body", "time", "box", "button"];
    report.add_counts(&page, &needed, &["own", "notice", "never", "status"]);
    match page.obstacle {
        Some(obstacle) => report.add("form", false, format!("the page {obstacle}")),
        None => report.add("form", true, "one reply box and one send button"),
    }
    let thread = site.read_thread(&landed, &page)?;
    report.add(
        "thread",
        thread.doubt().is_none(),
        format!("{} {}", thread.url, thread.doubt().unwrap_or("is clear")),
    );
    let yours = if thread.shows_owner() {
        "are recognised"
    } else {
        "none is recognised. If you have written here, correct `replies.name`; if not, try a thread \
         in which you have"
    };
    report.add("your messages", thread.shows_owner(), yours);
    let status = if thread.outside_contact_approved { "approved" } else { "not approved" };
    report.add("outside contact", true, status);
    for (number, message) in (1..).zip(&thread.messages) {
        let whose = match message.author {
            Author::Owner => "yours",
            Author::Client => "the client's",
            Author::Unknown => "of unknown author",
        };
        let at = message.at.map_or_else(|| "no time".into(), |at| at.to_string());
        let opening = text::shorten(&text::one_line(&message.text), 30);
        let found = format!("{whose} ({}, {at}): {opening}", message.sender);
        report.add(&format!("message {number}"), message.author != Author::Unknown, found);
    }
    Ok(())
}
