//! Who may ask what. Other sites can make the owner's browser send requests, and can point their
//! own names at this machine; neither may read or steer anything.

use std::net::{IpAddr, SocketAddr};

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use secrecy::{ExposeSecret, SecretString};

use crate::hash::Digest;
use crate::ops::board_token;
use crate::problem::Problem;

/// What every response says, unless it has said otherwise.
const DEFENCES: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// Why a request gets no answer.
#[derive(Debug)]
pub enum Refusal {
    ForeignName,
    ForeignOrigin,
    NoToken,
    Closed(Problem),
}

/// Lets a request from `peer` to the server at `bound` in, or says why not.
pub fn admit(request: &Request, peer: IpAddr, bound: SocketAddr) -> Result<(), Refusal> {
    let (headers, peer) = (request.headers(), peer.to_canonical());
    if !request.method().is_safe() && !comes_from_here(headers) {
        return Err(Refusal::ForeignOrigin);
    }
    // The desk reads its own local blog as a stranger would, with no token.
    let is_blog = !request.uri().path().starts_with("/board");
    if is_blog && (peer.is_loopback() || peer == bound.ip()) && names_an_address(headers) {
        return Ok(());
    }
    match board_token::required_at(bound).map_err(Refusal::Closed)? {
        Some(token) => bears(headers, &token).then_some(()).ok_or(Refusal::NoToken),
        None => names_an_address(headers).then_some(()).ok_or(Refusal::ForeignName),
    }
}

/// Adds the headers that keep a browser from lending a response to another site.
pub fn fortify(mut response: Response) -> Response {
    for (name, value) in DEFENCES {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Whether `Host` is `localhost` or a bare address, which no other site can make its own.
pub fn names_an_address(headers: &HeaderMap) -> bool {
    let authority = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host == "localhost" || host.parse::<IpAddr>().is_ok()
    })
}

fn comes_from_here(headers: &HeaderMap) -> bool {
    let text = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let origin = text(ORIGIN.as_str()).and_then(|origin| Some(origin.split_once("://")?.1));
    // The browser's own word also holds behind a proxy that rewrites `Host`.
    text("sec-fetch-site")
        .map_or(origin.is_some() && origin == text(HOST.as_str()), |site| site == "same-origin")
}

/// Whether the request has the token: as a bearer's, or as the password that a browser asks for.
fn bears(headers: &HeaderMap, token: &SecretString) -> bool {
    let offered = || {
        let (scheme, value) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        if scheme.eq_ignore_ascii_case("bearer") {
            return Some(value.to_owned());
        }
        let pair = String::from_utf8(BASE64_STANDARD.decode(value).ok()?).ok()?;
        Some(pair.split_once(':')?.1.to_owned())
    };
    // Hashes are compared, so that the time taken says nothing about the token.
    offered().map(Digest::of) == Some(Digest::of(token.expose_secret()))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let forbidden = |why: &'static str| (StatusCode::FORBIDDEN, why).into_response();
        match self {
            Self::ForeignName => {
                forbidden("Open this by its address. Under a name it needs HENSHUBU_BOARD_TOKEN.\n")
            }
            Self::ForeignOrigin => {
                forbidden("Commands are taken from the board's own pages only.\n")
            }
            Self::NoToken => {
                let challenge = [(WWW_AUTHENTICATE, r#"Basic realm="henshubu", charset="UTF-8""#)];
                let how = "Give the board's token as the password, with any user name.\n";
                (StatusCode::UNAUTHORIZED, challenge, how).into_response()
            }
            Self::Closed(problem) => {
                tracing::debug!("the board is closed: {problem}");
                forbidden("The board has no usable token. `henshubu doctor` says why.\n")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use axum::body::Body;

    use super::*;

    #[test]
    fn beyond_loopback_only_this_machine_reads_the_blog_without_a_token() {
        let is_admitted = |path: &str, peer: &str, bound: &str| {
            let request = Request::get(path).header(HOST, bound).body(Body::empty()).unwrap();
            admit(&request, peer.parse().unwrap(), bound.parse().unwrap()).is_ok()
        };
        assert!(is_admitted("/posts/a/", "127.0.0.1", "0.0.0.0:8722"));
        assert!(is_admitted("/posts/a/", "192.0.2.1", "192.0.2.1:8722"));
        assert!(!is_admitted("/posts/a/", "192.0.2.9", "192.0.2.1:8722"));
        assert!(!is_admitted("/board/", "127.0.0.1", "0.0.0.0:8722"));
    }
}
