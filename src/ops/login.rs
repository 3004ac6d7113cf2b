//! Logging in. The owner does it by hand; the desk only keeps the cookie, once that has been proved.

use std::time::{Duration, Instant};

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::{Held, Lock};
use crate::desk::secrets::Secret;
use crate::desk::settings::Settings;
use crate::reply;
use crate::services::browser::{Browser, Options, Profile};
use crate::services::{self, session};
use crate::stop::Stop;
use crate::targets::account::Probe;
use crate::targets::{note, substack};

/// How often the browser is looked at.
const GLANCE: Duration = Duration::from_millis(500);
/// How often a cookie that has not changed is tried again. A site may keep a guest's cookie.
const RETRY: Duration = Duration::from_secs(10);

/// A site whose login is one cookie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CookieSite {
    /// note.com.
    Note,
    /// Substack.
    Substack,
}

impl CookieSite {
    /// The secret that holds the cookie.
    pub fn secret(self) -> Secret {
        match self {
            Self::Note => Secret::NoteSession,
            Self::Substack => Secret::SubstackSid,
        }
    }

    /// The cookie's names, the usual one first.
    pub fn cookie_names(self) -> &'static [&'static str] {
        match self {
            Self::Note => &[services::note::COOKIE],
            Self::Substack => &services::substack::COOKIES,
        }
    }

    /// Stores the cookie in what a person has pasted. It is proved first if the settings name the
    /// account, and then the proof is returned.
    pub fn take_pasted(
        self,
        pasted: &str,
        settings: &Settings,
        cx: &Cx,
    ) -> Result<Option<Probe>, Stop> {
        let names = self.cookie_names();
        let cookie = session::cookie_in(pasted, names).ok_or_else(|| {
            Stop::invalid(
                format!("that is not the cookie {}", names[0]),
                "Copy its value from the developer tools of a browser that is logged in",
            )
        })?;
        let proof = self.prove(cookie.into(), settings, cx).map_err(|stop| match stop {
            Stop::Login(problem) => {
                Stop::invalid(problem.what, "Nothing was stored; copy the cookie again")
            }
            other => other,
        })?;
        self.secret().store(&cookie.into())?;
        Ok(proof)
    }

    /// Where the owner logs in, if the settings have a section for the site.
    pub fn login_page(self, settings: &Settings) -> Option<Url> {
        Some(match self {
            Self::Note => session::below(&settings.note.as_ref()?.base_url(), "login"),
            Self::Substack => session::below(&settings.substack.as_ref()?.account_url(), "sign-in"),
        })
    }

    /// Shows the login page, and stores the cookie once it is the account's. `report` hears why a
    /// cookie that has just appeared will not do.
    pub fn take_from_browser(
        self,
        page: &Url,
        desk: &Desk,
        mut report: impl FnMut(&str),
        cx: &Cx,
    ) -> Result<Option<Probe>, Stop> {
        let (_turn, browser) = open_browser(desk, cx)?;
        let tab = browser.tab(cx)?;
        tab.navigate(page, cx)?;
        let mut tried: Option<(SecretString, Instant)> = None;
        loop {
            cx.sleep(GLANCE)?;
            let cookies = tab.cookies(page, cx).map_err(|_| closed_early(cx))?;
            let named = |name: &&str| cookies.iter().find(|cookie| cookie.name == *name);
            let Some(cookie) = self.cookie_names().iter().find_map(named) else { continue };
            let same =
                tried.as_ref().filter(|(it, _)| it.expose_secret() == cookie.value.expose_secret());
            if same.is_some_and(|(_, when)| when.elapsed() < RETRY) {
                continue;
            }
            match self.prove(cookie.value.clone(), desk.settings(), cx) {
                Ok(proof) => {
                    self.secret().store(&cookie.value)?;
                    return Ok(proof);
                }
                // The first cookie is a guest's, which is no news.
                Err(_) if tried.is_none() || same.is_some() => {}
                Err(Stop::Login(problem)) => report(&problem.what),
                Err(stop) => report(&stop.to_string()),
            }
            tried = Some((cookie.value.clone(), Instant::now()));
        }
    }

    fn prove(
        self,
        cookie: SecretString,
        settings: &Settings,
        cx: &Cx,
    ) -> Result<Option<Probe>, Stop> {
        match self {
            Self::Note => settings.note.as_ref().map(|it| note::probe(it, Some(cookie), cx)),
            Self::Substack => {
                settings.substack.as_ref().map(|it| substack::probe(it, Some(cookie), cx))
            }
        }
        .transpose()
    }
}

/// Shows `page` in the browser whose profile the desk keeps, until the owner closes it.
pub fn show_until_closed(page: &Url, desk: &Desk, cx: &Cx) -> Result<(), Stop> {
    let (_turn, browser) = open_browser(desk, cx)?;
    let tab = browser.tab(cx)?;
    let landed = tab.navigate(page, cx);
    while tab.cookies(page, cx).is_ok() {
        // A window that is closed while its page still loads has not failed.
        landed.clone()?;
        cx.sleep(GLANCE)?;
    }
    cx.check()
}

/// Two Chromes cannot share a profile, so a desk's patrol is kept waiting meanwhile.
fn open_browser(desk: &Desk, cx: &Cx) -> Result<(Option<Held>, Browser), Stop> {
    let patrols = desk.settings().replies.is_some();
    let turn = patrols.then(|| Lock::new(desk, reply::BROWSER).wait("login", cx)).transpose()?;
    let profile = Profile::owners();
    let options = Options { program: desk.settings().chrome.clone(), profile, visible: true };
    Ok((turn, Browser::launch(&options, cx)?))
}

fn closed_early(cx: &Cx) -> Stop {
    let closed =
        || Stop::invalid("the window was closed before the login", "Run the command again");
    cx.check().err().unwrap_or_else(closed)
}
