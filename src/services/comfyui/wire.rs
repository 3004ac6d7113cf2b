//! The server's queue and history, as it writes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{NAME, Ticket};
use crate::text;

#[derive(Deserialize)]
pub(super) struct Queue {
    queue_running: Vec<Item>,
    queue_pending: Vec<Item>,
}

impl Queue {
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.queue_running.iter().chain(&self.queue_pending)
    }

    pub fn is_running(&self, ticket: Ticket) -> bool {
        self.queue_running.iter().any(|item| item.is(ticket))
    }
}

/// A job as it was sent: an array of its number, id, graph and extra data, and whatever later
/// versions add.
#[derive(Deserialize)]
pub(super) struct Item(Value);

impl Item {
    pub fn id(&self) -> &Value {
        &self.0[1]
    }

    pub fn client_id(&self) -> &str {
        self.0[3]["client_id"].as_str().unwrap_or_default()
    }

    pub fn is(&self, ticket: Ticket) -> bool {
        *self.id() == ticket.0.to_string() || self.client_id() == ticket.client_id()
    }
}

/// A job in the history. Being there means that it is over, whatever `completed` says.
#[derive(Deserialize)]
pub(super) struct Entry {
    pub prompt: Item,
    outputs: BTreeMap<String, Value>,
    #[serde(default)]
    status: Value,
}

/// How a job ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    /// With a picture.
    Saved(File),
    /// In a way that need not happen again: an interruption, or a shortage of memory.
    Mishap(String),
    /// In an error that the same graph would meet again.
    Failed(String),
}

impl Entry {
    pub fn end(&self) -> End {
        let event = |name: &str| {
            let messages = self.status["messages"].as_array()?;
            messages.iter().find(|message| message[0] == name).map(|message| &message[1])
        };
        if let Some(error) = event("execution_error") {
            let [node, kind, message] = ["node_type", "exception_type", "exception_message"]
                .map(|field| error[field].as_str().unwrap_or("unknown"));
            if kind.ends_with("OutOfMemoryError") {
                return End::Mishap("the GPU ran out of memory".into());
            }
            return End::Failed(text::shorten(&text::one_line(&format!("{node}: {message}")), 300));
        }
        if event("execution_interrupted").is_some() {
            return End::Mishap("it was interrupted".into());
        }
        let images = self.outputs.values().filter_map(|output| output["images"].as_array());
        let saved = images.flatten().filter(|image| image["type"] == "output");
        let file = saved.filter_map(|image| File::deserialize(image).ok()).next();
        file.map_or(End::Mishap("it saved no picture".into()), End::Saved)
    }
}

/// A file among the server's outputs.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct File {
    filename: String,
    subfolder: String,
}

impl File {
    /// What the first picture of a job is called.
    pub(super) fn saved_for(ticket: Ticket) -> Self {
        Self { filename: format!("{}_00001_.png", ticket.0), subfolder: NAME.into() }
    }

    pub(super) fn query(&self) -> [(&str, &str); 3] {
        [("filename", &self.filename), ("subfolder", &self.subfolder), ("type", "output")]
    }
}
