//! HTTP as every client here needs it: under a deadline, capped in size, and never redirected.

use std::io::Read;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder, RequestBuilder};
use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Method, StatusCode, redirect};
use serde::de::DeserializeOwned;
use url::{Host, Url};

use crate::cx::Cx;
use crate::desk::secrets;
use crate::stop::Stop;
use crate::{clock, kill_point, limits, text};

/// How the desk names itself to every server.
const USER_AGENT: &str = concat!("henshubu/", env!("CARGO_PKG_VERSION"));

/// A whole reply, whatever its status.
#[derive(Debug, Clone)]
pub struct Reply {
    /// The status.
    pub status: StatusCode,
    /// The headers.
    pub headers: HeaderMap,
    /// The body.
    pub body: Vec<u8>,
}

impl Reply {
    /// The body as JSON.
    pub fn json<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        serde_json::from_slice(&self.body)
    }

    /// The body as text.
    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.body)
    }

    /// The start of the body on one line, for a message. Secrets are taken out before it is cut,
    /// since a part of one would no longer be recognised.
    pub fn excerpt(&self) -> String {
        text::shorten(&text::one_line(&secrets::redact(&self.text())), 200)
    }

    /// A header, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// The wait that `Retry-After` asks for, given in seconds or as a date.
    pub fn retry_after(&self, cx: &Cx) -> Option<Duration> {
        let value = self.header(RETRY_AFTER.as_str())?;
        match value.parse() {
            Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
            Err(_) => {
                Some(clock::between(cx.now(), jiff::fmt::rfc2822::parse(value).ok()?.timestamp()))
            }
        }
    }
}

/// The settings that every client shares. Redirects are left to the caller, because a cookie must
/// never follow one.
pub(super) fn client_builder() -> ClientBuilder {
    Client::builder()
        .user_agent(USER_AGENT)
        .redirect(redirect::Policy::none())
        .connect_timeout(Duration::from_secs(20))
}

/// Begins a request on a shared client. Loopback is reached directly, whatever proxy is set.
pub fn request(method: Method, url: Url) -> Result<RequestBuilder, Stop> {
    static PLAIN_LOOPBACK: OnceLock<reqwest::Result<Client>> = OnceLock::new();
    static OTHER: OnceLock<reqwest::Result<Client>> = OnceLock::new();
    let client = if url.scheme() == "http" && is_loopback(&url) {
        // With no roots to trust, the system's certificate store need not be read.
        PLAIN_LOOPBACK.get_or_init(|| client_builder().no_proxy().tls_certs_only([]).build())
    } else {
        OTHER.get_or_init(|| client_builder().build())
    };
    let client = client
        .as_ref()
        .map_err(|error| Stop::outage(format!("cannot set up HTTP: {}", causes(error))))?;
    Ok(client.request(method, url))
}

/// Sends a request and reads the reply. Getting none is an outage of `service`; the message leaves
/// the address out, since some addresses are secrets.
pub fn send(
    service: &str,
    request: RequestBuilder,
    timeout: Duration,
    cx: &Cx,
) -> Result<Reply, Stop> {
    let request = request.timeout(cx.timeout(patience(timeout))?);
    let reply = cx.interruptible(move || {
        let response = request.send().map_err(|error| causes(&error.without_url()))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let mut body = Vec::new();
        match response.take(limits::FILE_BYTES + 1).read_to_end(&mut body) {
            Ok(size) if size as u64 > limits::FILE_BYTES => {
                Err("its reply is too large".to_owned())
            }
            Ok(_) => Ok(Reply { status, headers, body }),
            Err(error) => Err(format!("its reply broke off ({})", error.kind())),
        }
    })?;
    kill_point::pass(format_args!("a call to {service}"));
    reply.map_err(|why| Stop::outage(format!("{service} did not answer: {why}")))
}

/// Whether an address names this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// An error and its causes on one line.
pub fn causes(error: &(dyn std::error::Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// Debug builds give up after `HENSHUBU_TEST_TIMEOUT_MS`, so that a test of a hang is quick.
fn patience(timeout: Duration) -> Duration {
    #[cfg(debug_assertions)]
    if let Some(limit) =
        std::env::var("HENSHUBU_TEST_TIMEOUT_MS").ok().and_then(|ms| ms.parse().ok())
    {
        return timeout.min(Duration::from_millis(limit));
    }
    timeout
}
