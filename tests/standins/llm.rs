//! An OpenAI-compatible language model that says what its script tells it to.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::server::Server;

/// One request, as it arrived.
#[derive(Debug, Clone)]
pub struct Asked {
    /// The name of the JSON Schema, if the answer is to be structured.
    pub shape: Option<String>,
    pub system: String,
    pub user: String,
    /// The data URL of the picture, if there is one.
    pub picture: Option<String>,
    pub authorization: Option<String>,
    pub body: Value,
}

/// What the model does with a request.
#[derive(Debug, Clone)]
pub enum Say {
    Text(String),
    Json(Value),
    /// This text, ended by the limit on length.
    CutOff(String),
    /// This status with this body.
    Raw(u16, Value),
}

type Script = Box<dyn FnMut(&Asked) -> Say + Send>;

struct Model {
    script: Script,
    asked: Vec<Asked>,
    context: usize,
}

pub struct Llm {
    pub server: Server,
    model: Arc<Mutex<Model>>,
}

impl Llm {
    pub fn start(script: impl FnMut(&Asked) -> Say + Send + 'static) -> Self {
        let model = Model { script: Box::new(script), asked: Vec::new(), context: usize::MAX };
        let model = Arc::new(Mutex::new(model));
        let router = Router::new().route("/v1/chat/completions", post(complete));
        Self { server: Server::start(router.with_state(model.clone())), model }
    }

    /// The `llm` section of a desk's settings, in block style so that more keys can follow.
    pub fn settings(&self) -> String {
        format!("llm:\n  base_url: {}/v1\n  model: stand-in\n", self.server.url())
    }

    /// Every request so far.
    pub fn asked(&self) -> Vec<Asked> {
        self.model.lock().asked.clone()
    }

    /// Replaces the script.
    pub fn rescript(&self, script: impl FnMut(&Asked) -> Say + Send + 'static) {
        self.model.lock().script = Box::new(script);
    }

    /// Makes it read only so many tokens of a prompt, and answer as if all were well, like Ollama.
    pub fn limit_context(&self, tokens: usize) {
        self.model.lock().context = tokens;
    }
}

async fn complete(
    State(model): State<Arc<Mutex<Model>>>,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let content = &body["messages"][1]["content"];
    let asked = Asked {
        shape: text(&body["response_format"]["json_schema"]["name"]),
        system: text(&body["messages"][0]["content"]).unwrap_or_default(),
        user: text(content).or_else(|| text(&content[0]["text"])).unwrap_or_default(),
        picture: text(&content[1]["image_url"]["url"]),
        authorization: headers.get("authorization").map(|key| key.to_str().unwrap().to_owned()),
        body: body.clone(),
    };
    let mut model = model.lock();
    let prompt_tokens = (tokens(&asked.system) + tokens(&asked.user)).min(model.context);
    let say = (model.script)(&asked);
    model.asked.push(asked);
    let (content, finish_reason) = match say {
        Say::Text(text) => (text, "stop"),
        Say::Json(value) => (value.to_string(), "stop"),
        Say::CutOff(text) => (text, "length"),
        Say::Raw(status, body) => {
            return (StatusCode::from_u16(status).unwrap(), Json(body)).into_response();
        }
    };
    Json(json!({
        "object": "chat.completion",
        "model": body["model"],
        "choices": [{
            "index": 0,
            "message": {"role": "assistant", "content": content},
            "finish_reason": finish_reason,
        }],
        "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": tokens(&content)},
    }))
    .into_response()
}

/// A kanji or three letters to the token. The count is kept clear of the round numbers that make
/// the desk ask again, so that a test can count calls.
fn tokens(text: &str) -> usize {
    text.len().div_ceil(3).next_multiple_of(32) + 9
}
