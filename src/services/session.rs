//! What the clients of note and Substack share: a login cookie, a pace, and the ways a call fails.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use reqwest::StatusCode;
use reqwest::blocking::RequestBuilder;
use reqwest::header::{COOKIE, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use url::Url;

use super::http::{self, Reply};
use crate::cx::Cx;
use crate::desk::secrets::Secret;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::target::Target;

/// Long enough for a picture on a slow line.
pub const TIMEOUT: Duration = Duration::from_secs(90);
/// After being throttled, an account rests for at least this many times its pace.
const REST: u32 = 60;

/// Why a call gave no result.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Failure {
    /// The service has no such thing, and the login was good when it said so.
    Missing,
    /// The service understood the call and said no, in these words.
    Refused(String),
    /// Anything else: an outage, a dead login, a challenge.
    Stop(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Missing => Self::Later("the site answered \"not found\"".into()),
            Failure::Refused(words) => Self::invalid(
                format!("the site refused a call ({words})"),
                "Mend what it names, then write `state: retry`",
            ),
            Failure::Stop(stop) => stop,
        }
    }
}

/// Turns [`Failure::Missing`] into `None`.
pub fn found<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(Failure::Missing) => Ok(None),
        other => other.map(Some),
    }
}

/// A picture on its way to a site.
#[derive(Debug, Clone)]
pub struct Upload<'a> {
    /// Its name, with the extension.
    pub name: &'a str,
    /// Its media type.
    pub mime: &'a str,
    /// Its bytes.
    pub bytes: Vec<u8>,
}

/// The way to one account.
#[derive(Debug, Clone)]
pub struct Session {
    target: Target,
    /// The value of the login cookie, or why that cannot be read. Public lists need none.
    cookie: Result<Option<SecretString>, Problem>,
    pace: Duration,
}

impl Session {
    /// A session whose calls start at least `pace` apart. Its login is `cookie`, or else `stored`.
    pub fn new(
        target: Target,
        cookie: Option<SecretString>,
        stored: Secret,
        pace: Duration,
    ) -> Self {
        Self { target, cookie: cookie.map_or_else(|| stored.get(), |it| Ok(Some(it))), pace }
    }

    /// Adds the login cookie under each of `names`.
    pub fn sign(&self, request: RequestBuilder, names: &[&str]) -> Result<RequestBuilder, Stop> {
        let cookie = self.cookie.clone().map_err(Stop::Login)?;
        let cookie = cookie.ok_or_else(|| self.logged_out("there is no login"))?;
        let malformed = || self.logged_out("the stored login is not a cookie");
        let value = cookie_in(cookie.expose_secret(), names).ok_or_else(malformed)?;
        let pairs: Vec<_> = names.iter().map(|name| format!("{name}={value}")).collect();
        let mut header = HeaderValue::from_str(&pairs.join("; ")).map_err(|_| malformed())?;
        header.set_sensitive(true);
        Ok(request.header(COOKIE, header))
    }

    /// Sends a request when its turn has come. Replies that mean the same on any site end here.
    pub fn send(&self, request: RequestBuilder, cx: &Cx) -> Result<Reply, Stop> {
        cx.sleep(self.take_turn())?;
        let service = self.target.name();
        let reply = http::send(service, request, TIMEOUT, cx)?;
        let status = reply.status;
        if is_challenge(&reply) {
            Err(Stop::Login(Problem::new(
                format!("{service} shows a challenge, or blocks this machine"),
                format!(
                    "The desk never answers one. Run `henshubu login {service}` and pass it \
                     yourself, or wait until it lifts; do not resend, the desk goes on by itself"
                ),
            )))
        } else if status == StatusCode::TOO_MANY_REQUESTS {
            Err(self.throttled(&reply, cx))
        } else if status == StatusCode::INTERNAL_SERVER_ERROR {
            // Both sites give this for one bad payload, which must not hold other articles back.
            Err(Stop::Later(format!("{service} answered {status}")))
        } else if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
            let reason = format!("{service} answered {status}");
            Err(Stop::Outage { reason, retry_after: reply.retry_after(cx) })
        } else if status.is_redirection() {
            Err(Stop::outage(format!(
                "{service} redirected a call, and the login is never sent along a redirect; \
                 check the address in the settings"
            )))
        } else {
            Ok(reply)
        }
    }

    /// The body of a good reply.
    pub fn read<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Stop> {
        // The parser's message can quote the reply, which can hold the owner's mail address.
        reply.json().map_err(|error| {
            Stop::outage(format!(
                "{} answered in a form that the desk does not know (at column {})",
                self.target,
                error.column()
            ))
        })
    }

    /// The stop for a login that is missing, dead or someone else's.
    pub fn logged_out(&self, why: &str) -> Stop {
        let service = self.target;
        Stop::Login(Problem::new(
            format!("not logged in to {service}: {why}"),
            format!(
                "Run `henshubu login {service}`; do not resend, the desk then goes on by itself"
            ),
        ))
    }

    /// The stop for being told to slow down.
    pub fn throttled(&self, reply: &Reply, cx: &Cx) -> Stop {
        Stop::Outage {
            reason: format!("{} is throttling this account ({})", self.target, reply.status),
            retry_after: Some(reply.retry_after(cx).unwrap_or_default().max(self.pace * REST)),
        }
    }

    /// Books the next free moment and says how far off it is. A desk has one account on a service
    /// and makes a client for each step, so the bookings belong to the process.
    fn take_turn(&self) -> Duration {
        static LAST: Mutex<BTreeMap<Target, Instant>> = Mutex::new(BTreeMap::new());
        let (now, mut last) = (Instant::now(), LAST.lock());
        let turn = last.get(&self.target).map_or(now, |last| now.max(*last + self.pace));
        last.insert(self.target, turn);
        turn - now
    }
}

/// The value of the cookie with one of these `names`, from any form in which people copy it: alone,
/// as `name=value`, as a row of the developer tools, or within a whole `Cookie` header.
pub fn cookie_in<'a>(pasted: &'a str, names: &[&str]) -> Option<&'a str> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '\'');
    let after_name = names.iter().find_map(|name| Some(pasted.split_once(name)?.1));
    let rest = after_name.map_or(pasted, |rest| rest.trim_start_matches(['=', ':']));
    let mut words = rest.split(is_gap).filter(|word| !word.is_empty());
    let value = words.next().filter(|value| value.bytes().all(|byte| byte.is_ascii_graphic()))?;
    let is_alone = words.next().is_none() && !value.trim_end_matches('=').contains('=');
    (after_name.is_some() || is_alone).then_some(value)
}

/// `path` below `base`, which may have a path of its own.
pub fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

/// Cloudflare's and CloudFront's challenges and blocks. They can come with any error status.
fn is_challenge(reply: &Reply) -> bool {
    const WORDS: [&str; 3] = ["error code: 1010", "<title>Just a moment", "Request blocked"];
    ["cf-mitigated", "x-amzn-waf-action"].iter().any(|name| reply.header(name).is_some())
        || (!reply.status.is_success() && WORDS.iter().any(|words| reply.text().contains(words)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_is_found_however_it_was_copied_and_no_other_is_taken_for_it() {
        let find = |pasted| cookie_in(pasted, &["substack.sid", "connect.sid"]);
        for pasted in [
            "s%3Aabc\r\n",
            " \"s%3Aabc\" ",
            "connect.sid=s%3Aabc",
            "substack.sid:\"s%3Aabc\"",
            "substack.sid\ts%3Aabc\t.substack.com\t/",
            "Cookie: ab=1; substack.sid=s%3Aabc; substack.lli=2",
        ] {
            assert_eq!(find(pasted), Some("s%3Aabc"), "{pasted}");
        }
        for pasted in ["", "substack.lli=2", "ab=1; cd=2", "my password", "合言葉"] {
            assert_eq!(find(pasted), None, "{pasted}");
        }
    }
}
