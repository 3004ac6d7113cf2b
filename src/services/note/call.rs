//! One call to note, and what its reply means. note reports failure inside a 200, a dead login as
//! a 404, and throttling as a 403.

use reqwest::blocking::RequestBuilder;
use reqwest::header::{ORIGIN, REFERER};
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::model::User;
use super::{COOKIE, Client, EDITOR};
use crate::cx::Cx;
use crate::services::http::{self, Reply};
use crate::services::session::{self, Failure};
use crate::stop::Stop;
use crate::text;

const EXPIRED: &str = "the login has expired";

#[derive(Deserialize)]
struct Envelope<T> {
    data: T,
}

impl Client {
    /// Whose login this is. Guests get the cookie too, so only this proves one.
    pub fn current_user(&self, cx: &Cx) -> Result<User, Stop> {
        let reply = self.session.send(self.signed(Method::GET, "v2/current_user")?, cx)?;
        match Verdict::of(&reply) {
            Verdict::Good => self.data(&reply),
            Verdict::Forbidden => Err(self.session.throttled(&reply, cx)),
            Verdict::LoggedOut | Verdict::Missing => Err(self.session.logged_out(EXPIRED)),
            Verdict::Refused(words) => Err(self.session.logged_out(&words)),
        }
    }

    pub(super) fn anonymous(&self, method: Method, path: &str) -> Result<RequestBuilder, Stop> {
        http::request(method, session::below(&self.base, &format!("api/{path}")))
    }

    pub(super) fn signed(&self, method: Method, path: &str) -> Result<RequestBuilder, Stop> {
        let mut request = self.anonymous(method.clone(), path)?;
        if method != Method::GET {
            request = request
                .header("X-Requested-With", "XMLHttpRequest")
                .header(ORIGIN, EDITOR)
                .header(REFERER, format!("{EDITOR}/"));
        }
        self.session.sign(request, &[COOKIE])
    }

    /// Makes a signed call for its `data`.
    pub(super) fn call<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        cx: &Cx,
    ) -> Result<T, Failure> {
        Ok(self.data(&self.exchange(request, || self.current_user(cx).map(drop), cx)?)?)
    }

    /// Makes a signed call whose reply says nothing that can be relied on.
    pub(super) fn command(&self, request: RequestBuilder, cx: &Cx) -> Result<(), Failure> {
        self.exchange(request, || self.current_user(cx).map(drop), cx).map(drop)
    }

    pub(super) fn call_anonymously<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        cx: &Cx,
    ) -> Result<T, Failure> {
        Ok(self.data(&self.exchange(request, || Ok(()), cx)?)?)
    }

    fn exchange(
        &self,
        request: RequestBuilder,
        prove_login: impl Fn() -> Result<(), Stop>,
        cx: &Cx,
    ) -> Result<Reply, Failure> {
        let reply = self.session.send(request, cx)?;
        Err(match Verdict::of(&reply) {
            Verdict::Good => return Ok(reply),
            Verdict::LoggedOut => self.session.logged_out(EXPIRED).into(),
            Verdict::Missing => prove_login().map(|()| Failure::Missing)?,
            Verdict::Forbidden => {
                prove_login().map(|()| self.session.throttled(&reply, cx))?.into()
            }
            Verdict::Refused(words) => Failure::Refused(words),
        })
    }

    fn data<T: DeserializeOwned>(&self, reply: &Reply) -> Result<T, Stop> {
        self.session.read::<Envelope<T>>(reply).map(|envelope| envelope.data)
    }
}

#[derive(Debug, PartialEq)]
enum Verdict {
    Good,
    LoggedOut,
    /// Not there, or not logged in.
    Missing,
    /// Throttled, or not logged in.
    Forbidden,
    Refused(String),
}

impl Verdict {
    fn of(reply: &Reply) -> Self {
        let body: Value = reply.json().unwrap_or_default();
        let error = &body["error"];
        let words = [&error["message"], error, &body["data"], &body["message"], &error["code"]]
            .into_iter()
            .filter_map(Value::as_str)
            .find(|words| !words.is_empty())
            .map(|words| text::shorten(&text::one_line(words), 200));
        match (reply.status, words) {
            _ if error["code"] == "auth" => Self::LoggedOut,
            (StatusCode::UNAUTHORIZED, _) => Self::LoggedOut,
            (StatusCode::NOT_FOUND, _) => Self::Missing,
            (StatusCode::FORBIDDEN, None) => Self::Forbidden,
            (status, _) if status.is_success() && error.is_null() => Self::Good,
            (status, words) => Self::Refused(words.unwrap_or_else(|| status.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_error_member_is_a_failure_whatever_the_status() {
        let refused = |words: &str| Verdict::Refused(words.into());
        for (status, body, verdict) in [
            (201, r#"{"data":{"result":true}}"#, Verdict::Good),
            (204, "", Verdict::Good),
            (201, r#"{"error":{"code":"auth","message":"not_login"}}"#, Verdict::LoggedOut),
            (201, r#"{"error":{"code":"invalid","message":"比"}}"#, refused("比")),
            (200, r#"{"error":{"type":"x","message":""}}"#, refused("200 OK")),
            (400, r#"{"error":"id is missing"}"#, refused("id is missing")),
            (400, r#"{"data":"no"}"#, refused("no")),
            (404, r#"{"error":{"message":"","type":"not_found"}}"#, Verdict::Missing),
            (403, "", Verdict::Forbidden),
            (403, r#"{"error":{"message":"有料"}}"#, refused("有料")),
        ] {
            let status = StatusCode::from_u16(status).unwrap();
            let reply = Reply { status, headers: Default::default(), body: body.into() };
            assert_eq!(Verdict::of(&reply), verdict, "{status} {body}");
        }
    }
}
