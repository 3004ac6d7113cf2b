//! A ComfyUI server, whose queue is shared with whoever else uses it.
//!
//! Every sending of a job has a [`Ticket`] of its own, which is the job's id, its client id and the
//! name of its file. So it can be found again on a server that ignores the id, or has restarted.

mod graph;
mod refusal;
mod text;
mod wire;

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use reqwest::{Method, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;
use uuid::Uuid;

pub use self::graph::{Graph, Inputs, Size};
pub use self::refusal::Refusal;
pub use self::text::escape;
pub use self::wire::{End, File};
use self::wire::{Entry, Queue};
use super::http::{self, Reply};
use crate::cx::Cx;
use crate::desk::settings::production::Address;
use crate::stop::Stop;

/// The desk's folder among the server's outputs, and the start of its client ids.
const NAME: &str = "henshubu";
/// How long one call may take. None of them waits for a picture to be drawn.
const PATIENCE: Duration = Duration::from_mins(1);

/// Names one sending of one job. The server runs an id as often as it gets it, so none is reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ticket(Uuid);

impl Ticket {
    /// A ticket that no job has had.
    pub fn unused() -> Self {
        Self(Uuid::new_v4())
    }

    fn client_id(self) -> String {
        format!("{NAME}-{}", self.0)
    }
}

/// Where a job stands.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Job {
    /// Behind another.
    Waiting,
    /// Being drawn.
    Running,
    /// Over, well or badly.
    Ended(End),
    /// The server has no trace of it: it never arrived, or was deleted, or died in a restart.
    Lost,
}

/// The client of one server.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comfyui {
    address: Address,
}

impl Comfyui {
    /// The server at `address`.
    pub fn at(address: &Address) -> Self {
        Self { address: address.clone() }
    }

    /// Its address.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// The version of ComfyUI that it runs.
    pub fn version(&self, cx: &Cx) -> Result<String, Stop> {
        let stats: Value = self.get("system_stats", cx)?;
        Ok(stats["system"]["comfyui_version"].as_str().unwrap_or("unknown").to_owned())
    }

    /// The checkpoints that it has.
    pub fn checkpoints(&self, cx: &Cx) -> Result<Vec<String>, Stop> {
        self.get("models/checkpoints", cx)
    }

    /// The client ids of the jobs that any desk has in its queue.
    pub fn desk_jobs(&self, cx: &Cx) -> Result<Vec<String>, Stop> {
        let queue: Queue = self.get("queue", cx)?;
        let clients = queue.items().map(wire::Item::client_id);
        Ok(clients.filter(|client| client.starts_with(NAME)).map(str::to_owned).collect())
    }

    /// Queues a graph, unless the server refuses it.
    pub fn submit(
        &self,
        ticket: Ticket,
        graph: &Graph,
        cx: &Cx,
    ) -> Result<Result<(), Refusal>, Stop> {
        let graph = graph.saving_as(&format!("{NAME}/{}", ticket.0));
        let body = json!({"prompt": graph, "prompt_id": ticket, "client_id": ticket.client_id()});
        let reply = self.send(Method::POST, self.address.route("prompt"), Some(body), cx)?;
        match Refusal::read(&reply) {
            // It has queued what is left of the graph, which would end well and save nothing.
            Some(refusal) if reply.status.is_success() => {
                self.cancel(ticket, cx).map(|()| Err(refusal))
            }
            Some(refusal) => Ok(Err(refusal)),
            None => self.successful(reply, cx).map(|_| Ok(())),
        }
    }

    /// Finds a job. The queue comes first: in the other order, a job that ends meanwhile would be
    /// in neither.
    pub fn find(&self, ticket: Ticket, cx: &Cx) -> Result<Job, Stop> {
        let queue: Queue = self.get("queue", cx)?;
        if queue.items().any(|item| item.is(ticket)) {
            return Ok(if queue.is_running(ticket) { Job::Running } else { Job::Waiting });
        }
        // Servers before 0.3.45 choose the id themselves.
        let recent = (self.address.route("history"), Some("max_items=64"));
        for (mut url, query) in
            [(self.address.route(&format!("history/{}", ticket.0)), None), recent]
        {
            url.set_query(query);
            let history: BTreeMap<String, Entry> = self.read(url, cx)?;
            if let Some(entry) = history.into_values().find(|entry| entry.prompt.is(ticket)) {
                return Ok(Job::Ended(entry.end()));
            }
        }
        // A restart empties the history and leaves the files.
        let file = File::saved_for(ticket);
        Ok(self.download(&file, cx)?.map_or(Job::Lost, |_| Job::Ended(End::Saved(file))))
    }

    /// A saved file, or `None` if it is gone.
    pub fn download(&self, file: &File, cx: &Cx) -> Result<Option<Vec<u8>>, Stop> {
        let mut url = self.address.route("view");
        url.query_pairs_mut().extend_pairs(file.query());
        match self.send(Method::GET, url, None, cx)? {
            reply if reply.status == StatusCode::NOT_FOUND => Ok(None),
            reply => self.successful(reply, cx).map(|reply| Some(reply.body)),
        }
    }

    /// Takes a job out of the queue or stops it, and touches no other.
    pub fn cancel(&self, ticket: Ticket, cx: &Cx) -> Result<(), Stop> {
        let queue: Queue = self.get("queue", cx)?;
        let Some(id) = queue.items().find(|item| item.is(ticket)).map(wire::Item::id) else {
            return Ok(());
        };
        self.post("queue", json!({"delete": [id]}), cx)?;
        // Servers before 0.3.57 interrupt whatever runs, whichever id they are given.
        if self.get::<Queue>("queue", cx)?.is_running(ticket) {
            self.post("interrupt", json!({"prompt_id": id}), cx)?;
        }
        Ok(())
    }

    fn get<T: DeserializeOwned>(&self, route: &str, cx: &Cx) -> Result<T, Stop> {
        self.read(self.address.route(route), cx)
    }

    fn read<T: DeserializeOwned>(&self, url: Url, cx: &Cx) -> Result<T, Stop> {
        let reply = self.successful(self.send(Method::GET, url, None, cx)?, cx)?;
        reply.json().map_err(|_| {
            Stop::outage(format!("{self} did not answer as ComfyUI does: {}", reply.excerpt()))
        })
    }

    fn post(&self, route: &str, body: Value, cx: &Cx) -> Result<(), Stop> {
        let reply = self.send(Method::POST, self.address.route(route), Some(body), cx)?;
        self.successful(reply, cx).map(drop)
    }

    fn send(&self, method: Method, url: Url, body: Option<Value>, cx: &Cx) -> Result<Reply, Stop> {
        let mut request = http::request(method, url)?;
        if let Some(body) = body {
            request = request.json(&body);
        }
        http::send(&self.to_string(), request, PATIENCE, cx)
    }

    fn successful(&self, reply: Reply, cx: &Cx) -> Result<Reply, Stop> {
        if reply.status.is_success() {
            return Ok(reply);
        }
        let reason = format!("{self} answered {}", reply.status);
        Err(Stop::Outage { reason, retry_after: reply.retry_after(cx) })
    }
}

impl fmt::Display for Comfyui {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ComfyUI at {}", self.address)
    }
}
