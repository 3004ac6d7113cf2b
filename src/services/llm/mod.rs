//! A language model behind the OpenAI-compatible API, as OpenAI, Ollama, llama.cpp and LM Studio
//! serve it. A reply that was cut off, or that answers a prompt which was, never gets out of here.

mod answer;
mod prompt;
mod truncation;
mod wire;

use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use reqwest::Method;
use schemars::JsonSchema;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::answer::Flaw;
pub use self::prompt::{Prompt, Shape};
use self::wire::{Completion, Fault};
use super::http::{self, Reply};
use crate::clock;
use crate::cx::Cx;
use crate::desk::secrets::{self, Secret};
use crate::desk::settings::production;
use crate::problem::Problem;
use crate::stop::Stop;

const SERVICE: &str = "the language model";

/// The client.
#[derive(Debug)]
pub struct Llm {
    settings: production::Llm,
    key: Option<SecretString>,
    /// Set once the server has refused `max_tokens`. No one name for the limit works everywhere.
    newer_limit: AtomicBool,
}

/// One call, as it is kept on record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// When it began.
    pub at: Timestamp,
    /// How long it took.
    pub milliseconds: u64,
    /// The model that was asked.
    pub model: String,
    /// The temperature, if one was asked for.
    pub temperature: Option<f64>,
    /// The instructions.
    pub system: String,
    /// The material.
    pub user: String,
    /// What came back, as it came.
    pub reply: String,
    /// Why the reply ended, in the server's word.
    pub finish_reason: Option<String>,
    /// The server's count of the prompt.
    pub prompt_tokens: Option<u64>,
    /// The server's count of the reply.
    pub completion_tokens: Option<u64>,
}

/// A call that the server answered, well or badly.
#[derive(Debug)]
pub struct Exchange<T> {
    /// What was said.
    pub call: Call,
    /// The answer, or why it must not be used.
    pub answer: Result<T, Flaw>,
}

impl<T> Exchange<T> {
    /// The answer, for a caller that does not ask again.
    pub fn usable(self) -> Result<T, Stop> {
        self.answer.map_err(|flaw| flaw.problem().into())
    }
}

impl Llm {
    /// A client that sends `key`, if there is one.
    pub fn new(settings: &production::Llm, key: Option<SecretString>) -> Self {
        Self { settings: settings.clone(), key, newer_limit: AtomicBool::new(false) }
    }

    /// A client with the owner's key.
    pub fn with_stored_key(settings: &production::Llm) -> Result<Self, Problem> {
        Ok(Self::new(settings, Secret::LlmKey.get()?))
    }

    /// Asks for plain text.
    pub fn text(&self, prompt: &Prompt, cx: &Cx) -> Result<Exchange<String>, Stop> {
        self.ask(prompt, None, cx)
    }

    /// Asks for JSON of a given shape. Local servers only constrain decoding with it, so the prompt
    /// should describe the fields too.
    pub fn structured<T: DeserializeOwned + JsonSchema>(
        &self,
        prompt: &Prompt,
        shape: &Shape<T>,
        cx: &Cx,
    ) -> Result<Exchange<T>, Stop> {
        let Exchange { call, answer } = self.ask(prompt, Some(shape.response_format()), cx)?;
        Ok(Exchange { call, answer: answer.and_then(|text| answer::parse(&text)) })
    }

    /// Proves that the server accepts the key and has the model, at the cost of a few tokens.
    pub fn probe(&self, cx: &Cx) -> Result<(), Stop> {
        self.complete(&Prompt::new("Answer in one word.", "Ready?"), None, 16, cx).map(drop)
    }

    fn ask(
        &self,
        prompt: &Prompt,
        format: Option<Value>,
        cx: &Cx,
    ) -> Result<Exchange<String>, Stop> {
        let prompt = Prompt {
            system: secrets::redact(&prompt.system),
            user: secrets::redact(&prompt.user),
            picture: prompt.picture.clone(),
        };
        let at = cx.now();
        let completion =
            self.complete(&prompt, format.as_ref(), self.settings.max_tokens.get(), cx)?;
        let recount = |padded: &Prompt| {
            self.complete(padded, format.as_ref(), 16, cx).map(|reply| reply.usage.prompt_tokens)
        };
        let answer = if truncation::happened(&prompt, completion.usage.prompt_tokens, recount)? {
            Err(Flaw::PromptTruncated)
        } else {
            answer::extract(&completion.choice, format.is_some())
        };
        let call = Call {
            at,
            milliseconds: clock::between(at, cx.now()).as_millis() as u64,
            model: self.settings.model.clone(),
            temperature: self.settings.temperature,
            system: prompt.system,
            user: prompt.user,
            reply: secrets::redact(completion.choice.message.said()),
            finish_reason: completion.choice.finish_reason,
            prompt_tokens: completion.usage.prompt_tokens,
            completion_tokens: completion.usage.completion_tokens,
        };
        Ok(Exchange { call, answer })
    }

    fn complete(
        &self,
        prompt: &Prompt,
        format: Option<&Value>,
        limit: u32,
        cx: &Cx,
    ) -> Result<Completion, Stop> {
        let newer_limit = self.newer_limit.load(Ordering::Relaxed);
        let mut body =
            json!({"model": self.settings.model, "messages": prompt.messages(), "stream": false});
        body[if newer_limit { "max_completion_tokens" } else { "max_tokens" }] = limit.into();
        if let Some(temperature) = self.settings.temperature {
            body["temperature"] = temperature.into();
        }
        if let Some(format) = format {
            body["response_format"] = format.clone();
        }
        let reply = self.post(&body, cx)?;
        if reply.status.is_success() {
            return Completion::read(&reply);
        }
        let fault = Fault::read(&reply);
        if fault.concerns("max_tokens") && !newer_limit {
            self.newer_limit.store(true, Ordering::Relaxed);
            return self.complete(prompt, format, limit, cx);
        }
        Err(fault.into_stop(reply.retry_after(cx)))
    }

    fn post(&self, body: &Value, cx: &Cx) -> Result<Reply, Stop> {
        let url = self.settings.base_url.route("chat/completions");
        let mut request = http::request(Method::POST, url)?.json(body);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key.expose_secret());
        }
        http::send(SERVICE, request, self.settings.timeout.0, cx)
    }
}
