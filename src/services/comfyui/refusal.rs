//! Why a server will not run a graph.

use reqwest::StatusCode;
use serde_json::Value;

use crate::services::http::Reply;
use crate::text;

/// A graph that sending again will not help.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    /// The server does not have the checkpoint of this name.
    NoCheckpoint(String),
    /// Anything else, in the server's words.
    Other(String),
}

impl Refusal {
    /// The refusal in a reply to `/prompt`. Even a 200 can hold one.
    pub(super) fn read(reply: &Reply) -> Option<Self> {
        let body: Value = reply.json().unwrap_or_default();
        let nodes = body["node_errors"].as_object().into_iter().flat_map(|nodes| nodes.values());
        let errors: Vec<_> = nodes.filter_map(|node| node["errors"].as_array()).flatten().collect();
        if let Some(name) = errors.iter().copied().find_map(missing_checkpoint) {
            return Some(Self::NoCheckpoint(name.to_owned()));
        }
        let words = match reply.status {
            // The error at the top only says that some node has one.
            _ if !errors.is_empty() => errors.into_iter().map(words).collect::<Vec<_>>().join("; "),
            StatusCode::BAD_REQUEST => words(&body["error"]),
            // The page for an uncaught exception, which a malformed graph raises.
            StatusCode::INTERNAL_SERVER_ERROR if reply.text().contains("got itself in trouble") => {
                reply.excerpt()
            }
            _ => return None,
        };
        Some(Self::Other(text::shorten(&words, 600)))
    }
}

fn missing_checkpoint(error: &Value) -> Option<&str> {
    let input = &error["extra_info"];
    let is_missing = error["type"] == "value_not_in_list" && input["input_name"] == "ckpt_name";
    input["received_value"].as_str().filter(|_| is_missing)
}

fn words(error: &Value) -> String {
    let [message, details] = ["message", "details"].map(|key| error[key].as_str().unwrap_or(""));
    text::one_line(&format!("{message} ({details})").replace(" ()", ""))
}
