//! One call to Substack, and what its reply means. A 403 can be a dead login or a lack of rights.

use reqwest::blocking::RequestBuilder;
use reqwest::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::model::Profile;
use super::{COOKIES, Client};
use crate::cx::Cx;
use crate::services::http::{self, Reply};
use crate::services::session::{self, Failure};
use crate::stop::Stop;
use crate::text;

impl Client {
    /// Whose login this is.
    pub fn profile(&self, cx: &Cx) -> Result<Profile, Stop> {
        let url = session::below(&self.account, "api/v1/user/profile/self");
        let request = self.session.sign(http::request(Method::GET, url)?, &COOKIES)?;
        let reply = self.session.send(request, cx)?;
        match reply.status.as_u16() {
            200..=299 => self.session.read(&reply),
            401 | 403 => Err(self.session.logged_out("the login has expired")),
            _ => Err(Stop::outage(format!("substack answered {} about the login", reply.status))),
        }
    }

    pub(super) fn signed(&self, method: Method, path: &str) -> Result<RequestBuilder, Stop> {
        let url = session::below(&self.base, &format!("api/v1/{path}"));
        self.session.sign(http::request(method, url)?, &COOKIES)
    }

    pub(super) fn call<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        cx: &Cx,
    ) -> Result<T, Failure> {
        Ok(self.session.read(&self.exchange(request, cx)?)?)
    }

    pub(super) fn command(&self, request: RequestBuilder, cx: &Cx) -> Result<(), Failure> {
        self.exchange(request, cx).map(drop)
    }

    fn exchange(&self, request: RequestBuilder, cx: &Cx) -> Result<Reply, Failure> {
        let reply = self.session.send(request, cx)?;
        if matches!(reply.status.as_u16(), 401 | 403 | 404) {
            self.profile(cx)?;
            if reply.status != StatusCode::NOT_FOUND {
                return Err(self
                    .session
                    .logged_out("this login may not edit the publication")
                    .into());
            }
        }
        accepted(reply)
    }
}

/// The reply, unless its status or its body reports a failure.
pub(super) fn accepted(reply: Reply) -> Result<Reply, Failure> {
    let body: Value = reply.json().unwrap_or_default();
    let words = body["error"].as_str().or(body["errors"][0]["msg"].as_str());
    match (reply.status, words.filter(|words| !words.is_empty())) {
        (StatusCode::NOT_FOUND, _) => Err(Failure::Missing),
        (_, Some(words)) => Err(Failure::Refused(text::shorten(&text::one_line(words), 200))),
        (status, None) if status.is_success() => Ok(reply),
        (status, None) => Err(Failure::Refused(status.to_string())),
    }
}
