//! The replies of the four kinds of server, which differ in small ways.

use std::time::Duration;

use reqwest::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::SERVICE;
use super::answer::ENLARGE_CONTEXT;
use crate::desk::secrets::{self, Secret};
use crate::problem::Problem;
use crate::services::http::Reply;
use crate::stop::Stop;
use crate::text;

const CHECK_ADDRESS: &str = "Check `llm.model`, and `llm.base_url`, which usually ends in /v1";

/// A successful reply.
pub(super) struct Completion {
    pub choice: Choice,
    pub usage: Usage,
}

#[derive(Deserialize)]
pub(super) struct Choice {
    pub message: Message,
    pub finish_reason: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Message {
    pub content: Option<String>,
    pub refusal: Option<String>,
    pub reasoning_content: Option<String>,
}

#[derive(Default, Deserialize)]
pub(super) struct Usage {
    pub prompt_tokens: Option<u64>,
    pub completion_tokens: Option<u64>,
}

impl Completion {
    pub fn read(reply: &Reply) -> Result<Self, Stop> {
        #[derive(Deserialize)]
        struct Body {
            choices: Vec<Choice>,
            usage: Option<Usage>,
        }
        let read = |Body { choices, usage }| {
            Some(Self { choice: choices.into_iter().next()?, usage: usage.unwrap_or_default() })
        };
        reply.json().ok().and_then(read).ok_or_else(|| {
            let said = reply.excerpt();
            Stop::outage(format!("{SERVICE} sent no completion but: {said}. {CHECK_ADDRESS}"))
        })
    }
}

impl Message {
    /// The first field that holds anything.
    pub fn said(&self) -> &str {
        let fields = [&self.content, &self.refusal, &self.reasoning_content];
        fields.into_iter().flatten().find(|text| !text.trim().is_empty()).map_or("", |text| text)
    }
}

/// A refusal of the request. Its `error` is an object, or on LM Studio a string.
pub(super) struct Fault {
    status: StatusCode,
    error: Value,
    message: String,
}

impl Fault {
    pub fn read(reply: &Reply) -> Self {
        let error = reply.json::<Value>().ok().and_then(|body| body.get("error").cloned());
        let error = error.unwrap_or_default();
        let message = error["message"].as_str().or(error.as_str());
        let message = message.map_or_else(|| reply.excerpt(), text::one_line);
        Self {
            status: reply.status,
            message: text::shorten(&secrets::redact(&message), 300),
            error,
        }
    }

    /// Whether the server does not know this parameter.
    pub fn concerns(&self, parameter: &str) -> bool {
        self.error["param"] == parameter && self.is("unsupported_parameter")
    }

    fn is(&self, kind: &str) -> bool {
        self.error["code"] == kind || self.error["type"] == kind
    }

    pub fn into_stop(self, retry_after: Option<Duration>) -> Stop {
        let what = format!("{SERVICE} answered {}: {}", self.status.as_u16(), self.message);
        let key = Secret::LlmKey.variable();
        match self.status.as_u16() {
            // The server's own words quote part of the key.
            401 | 403 => Stop::Login(Problem::new(
                format!("{SERVICE} refused the key ({})", self.status.as_u16()),
                format!("Set {key}, or run `henshubu doctor` to see what is wrong"),
            )),
            _ if self.is("insufficient_quota") => {
                Stop::invalid(what, "Add credit to the account, then write `state: retry`")
            }
            _ if self.is("exceed_context_size_error") || self.is("context_length_exceeded") => {
                Stop::invalid(what, ENLARGE_CONTEXT)
            }
            // llama.cpp says this with a 500, which no wait will mend.
            _ if self.message.contains("image input is not supported") => {
                Stop::invalid(what, "Set `llm.vision_model` to a model that can see, or remove it")
            }
            408 | 429 | 500.. => Stop::Outage { reason: what, retry_after },
            300..=399 | 404 | 405 => Stop::invalid(what, CHECK_ADDRESS),
            _ => Stop::invalid(what, "Correct the `llm` settings, then write `state: retry`"),
        }
    }
}
