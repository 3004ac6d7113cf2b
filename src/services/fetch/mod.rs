//! Fetching a picture that an article gives by URL.
//!
//! The URL comes from a drop, and what is fetched gets published, so it must not lead into the
//! owner's machine or network. The desk resolves each name itself, judges the addresses, and
//! connects to those and no others.

pub mod address;

use std::io::Read;
use std::net::SocketAddr;
use std::time::Duration;

use indicatif::BinaryBytes;
use reqwest::blocking::{RequestBuilder, Response};
use reqwest::header::{ACCEPT, CONTENT_TYPE, LOCATION};
use reqwest::{Method, StatusCode};
use url::Url;

use super::http;
use crate::cx::Cx;
use crate::desk::settings::guards::Host;
use crate::stop::Stop;
use crate::{credentials, text};

/// The size of the largest picture that is fetched.
pub const LARGEST_BYTES: u64 = 32 << 20;
/// The time for one picture, redirects included.
const PATIENCE: Duration = Duration::from_mins(1);
const REDIRECTS: usize = 5;
/// Servers that choose a format by this header must choose one that the desk reads.
const FORMATS: &str = "image/png, image/jpeg, image/gif, image/webp, image/svg+xml, */*;q=0.1";

/// The bytes at `url`, which are not yet known to be a picture. Only public addresses and the
/// `allowed_hosts` are contacted.
pub fn picture(url: &Url, allowed_hosts: &[String], cx: &Cx) -> Result<Vec<u8>, Stop> {
    let cx = cx.within(PATIENCE);
    let mut next = url.clone();
    for _ in 0..=REDIRECTS {
        let allowed = allowed_hosts.iter().flat_map(|host| host.parse()).any(|h: Host| h.is(&next));
        let (hop, timeout) = (next.clone(), cx.timeout(PATIENCE)?);
        match cx.interruptible(move || get(&hop, allowed, timeout))? {
            Ok(Fetched::Bytes(bytes)) => return Ok(bytes),
            Ok(Fetched::Redirect(location)) => next = location,
            Err(failure) => return Err(failure.of(url)),
        }
    }
    Err(Failure::Lasting(format!("it redirects more than {REDIRECTS} times")).of(url))
}

enum Fetched {
    Bytes(Vec<u8>),
    Redirect(Url),
}

enum Failure {
    /// This host is not public.
    Private(String),
    Lasting(String),
    Passing(String),
}

impl Failure {
    fn passing(error: &(dyn std::error::Error + 'static)) -> Self {
        Self::Passing(http::causes(error))
    }

    /// The caller places a lasting problem at the picture's reference, which names it.
    fn of(self, url: &Url) -> Stop {
        const REMEDY: &str = "Save the picture beside the article and refer to that file";
        let url = text::shorten(&credentials::redact(url.as_str()), 200);
        match self {
            Self::Private(host) => Stop::invalid(
                format!("it is not fetched, since {host} is not a public address"),
                format!("{REMEDY}, or add {host} to `guards.allow_hosts` in the desk's settings"),
            ),
            Self::Lasting(why) => Stop::invalid(format!("it cannot be fetched: {why}"), REMEDY),
            Self::Passing(why) => Stop::Later(format!("the picture {url} did not arrive: {why}")),
        }
    }
}

fn get(url: &Url, allowed: bool, timeout: Duration) -> Result<Fetched, Failure> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Failure::Lasting(format!("`{}:` is not a web address", url.scheme())));
    }
    let request = if allowed {
        http::request(Method::GET, url.clone()).map_err(|stop| Failure::passing(&stop))?
    } else {
        public_request(url)?
    };
    let response = request.header(ACCEPT, FORMATS).timeout(timeout).send();
    read(url, response.map_err(|error| Failure::passing(&error.without_url()))?)
}

/// A request that can reach only the addresses judged here. A second lookup could give others, and
/// so could a proxy's.
fn public_request(url: &Url) -> Result<RequestBuilder, Failure> {
    let host = url.host_str().unwrap_or_default();
    let addresses = url.socket_addrs(|| None).map_err(|error| Failure::passing(&error))?;
    if !addresses.iter().map(SocketAddr::ip).all(address::is_public) {
        let port = url.port().map_or_default(|port| format!(":{port}"));
        return Err(Failure::Private(format!("{host}{port}")));
    }
    let client = http::client_builder().no_proxy().resolve_to_addrs(host, &addresses).build();
    Ok(client.map_err(|error| Failure::passing(&error))?.get(url.clone()))
}

fn read(url: &Url, response: Response) -> Result<Fetched, Failure> {
    let header = |name| response.headers().get(name).map(|v| String::from_utf8_lossy(v.as_bytes()));
    let status = response.status();
    if status.is_redirection()
        && let Some(location) = header(LOCATION).and_then(|location| url.join(&location).ok())
    {
        return Ok(Fetched::Redirect(location));
    }
    if !status.is_success() {
        let may_pass = status.is_server_error()
            || matches!(status, StatusCode::REQUEST_TIMEOUT | StatusCode::TOO_MANY_REQUESTS);
        let why = format!("the server answered {status}");
        return Err(if may_pass { Failure::Passing(why) } else { Failure::Lasting(why) });
    }
    if header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("text/html")) {
        return Err(Failure::Lasting("it is a web page".into()));
    }
    let too_large = || Failure::Lasting(format!("it is over {}", BinaryBytes(LARGEST_BYTES)));
    if response.content_length().is_some_and(|length| length > LARGEST_BYTES) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    match response.take(LARGEST_BYTES + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 > LARGEST_BYTES => Err(too_large()),
        Ok(_) => Ok(Fetched::Bytes(bytes)),
        Err(error) => Err(Failure::Passing(format!("the reply broke off ({})", error.kind()))),
    }
}
