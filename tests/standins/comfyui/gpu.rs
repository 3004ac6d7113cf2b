//! The queue, the history, the cache and the saved files. Nothing runs in the background: each
//! look first works out what would have happened by now, so the times on record are exact.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::paint::{self, Png};

/// A way for a job to go wrong.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mishap {
    /// It succeeds with a black picture, as after a NaN.
    Black,
    /// It succeeds with a picture of half the width.
    WrongSize,
    /// It succeeds with a file that stops halfway.
    Damaged,
    /// It succeeds, and its file is deleted.
    FileDeleted,
    /// It succeeds, and its `status` is null.
    NoStatus,
    OutOfMemory,
    CorruptCheckpoint,
    /// Someone presses Cancel.
    Interrupted,
    /// It runs until it is interrupted.
    Hangs,
    /// The server restarts before it has saved anything.
    Crashes,
    /// The server restarts just after it has saved its file.
    RestartsAfter,
}

/// A job that the server took.
#[derive(Clone)]
pub struct Job {
    pub id: String,
    pub graph: Value,
    pub arrived: Instant,
    pub started: Option<Instant>,
    pub ended: Option<Instant>,
    pub mishap: Option<Mishap>,
    item: Value,
    png: Png,
}

impl Job {
    /// The value of the first input of this name. Of the texts, that is the positive prompt.
    pub fn input(&self, name: &str) -> &Value {
        paint::input(&self.graph, name)
    }
}

#[derive(Default)]
pub struct Gpu {
    pub version: [u32; 3],
    pub checkpoints: Vec<String>,
    pub pace: Duration,
    pub is_down: bool,
    /// Stands for the hardware: the same graph gives other pixels once this has changed.
    pub hardware: u8,
    /// What becomes of the next jobs to arrive.
    pub mishaps: VecDeque<Mishap>,
    /// Every job that it ever took.
    pub jobs: Vec<Job>,
    /// The most jobs that were ever running or waiting at once.
    pub deepest_queue: usize,
    pub history: BTreeMap<String, Value>,
    pub files: BTreeMap<String, Png>,
    queue: VecDeque<usize>,
    cache: Vec<(Value, Value)>,
    number: u64,
}

impl Gpu {
    pub fn enqueue(&mut self, body: &Value, outputs: Vec<String>) -> (String, u64) {
        let id = match body.get("prompt_id").filter(|_| self.version >= [0, 3, 45]) {
            Some(id) => id.as_str().unwrap_or("None").to_owned(),
            None => uuid::Uuid::new_v4().to_string(),
        };
        let extra = body.get("client_id").map_or(json!({}), |id| json!({"client_id": id}));
        let (graph, mishap, now) =
            (body["prompt"].clone(), self.mishaps.pop_front(), Instant::now());
        self.jobs.push(Job {
            id: id.clone(),
            arrived: now,
            started: self.queue.is_empty().then_some(now),
            ended: None,
            mishap,
            item: json!([self.number, id, graph, extra, outputs]),
            png: paint::begin(&graph, self.hardware, mishap),
            graph,
        });
        self.queue.push_back(self.jobs.len() - 1);
        self.deepest_queue = self.deepest_queue.max(self.queue.len());
        self.number += 1;
        (id, self.number - 1)
    }

    /// The running job, and then the waiting ones.
    pub fn queued(&self) -> Vec<Value> {
        self.queue.iter().map(|&index| self.jobs[index].item.clone()).collect()
    }

    pub fn delete(&mut self, ids: &[Value]) {
        let is_kept = |job: &Job| job.started.is_some() || !ids.contains(&json!(job.id));
        self.queue.retain(|&index| is_kept(&self.jobs[index]));
    }

    pub fn interrupt(&mut self, id: &Value) {
        let stops_any = id.is_null() || self.version < [0, 3, 57];
        if let Some(&index) =
            self.queue.front().filter(|&&job| stops_any || *id == self.jobs[job].id)
        {
            self.jobs[index].mishap = Some(Mishap::Interrupted);
            self.finish(Instant::now());
        }
    }

    pub fn free(&mut self) {
        self.cache.clear();
    }

    /// Forgets everything but the files.
    pub fn restart(&mut self) {
        self.queue.clear();
        self.history.clear();
        self.cache.clear();
        self.number = 0;
    }

    /// Ends the running job now, however long it was to take.
    pub fn hurry(&mut self) {
        self.finish(Instant::now());
    }

    pub fn catch_up(&mut self) {
        while let Some(job) = self.queue.front().map(|&index| &self.jobs[index])
            && let end = job.started.unwrap() + self.pace
            && job.mishap != Some(Mishap::Hangs)
            && end <= Instant::now()
        {
            self.finish(end);
        }
    }

    fn finish(&mut self, at: Instant) {
        let Some(index) = self.queue.pop_front() else { return };
        self.jobs[index].ended = Some(at);
        if let Some(&next) = self.queue.front() {
            self.jobs[next].started = Some(at);
        }
        let job = self.jobs[index].clone();
        let error = |kind: &str, message: &str| {
            json!(["execution_error", {
                "node_type": "CheckpointLoaderSimple",
                "exception_type": kind,
                "exception_message": message,
            }])
        };
        let last_event = match job.mishap {
            Some(Mishap::Crashes) => return self.restart(),
            Some(Mishap::Interrupted) => json!(["execution_interrupted", {}]),
            Some(Mishap::OutOfMemory) => error("torch.OutOfMemoryError", "Allocation on device"),
            Some(Mishap::CorruptCheckpoint) => error("SafetensorError", "header too small\n"),
            _ if job.input("text").as_str().is_some_and(|text| text.ends_with("embedding:")) => {
                error("IndexError", "string index out of range")
            }
            _ if job.input("filename_prefix").as_str().is_some_and(|name| name.len() > 255) => {
                error("OSError", "File name too long")
            }
            _ => json!(["execution_success", {}]),
        };
        let completed = last_event[0] == "execution_success";
        let status = json!({
            "status_str": if completed { "success" } else { "error" },
            "completed": completed,
            "messages": [["execution_start", {}], ["execution_cached", {}], last_event],
        });
        let entry = json!({
            "prompt": job.item,
            "outputs": if completed { self.save(&job) } else { json!({}) },
            "status": (job.mishap != Some(Mishap::NoStatus)).then_some(status),
        });
        self.history.insert(job.id, entry);
        if job.mishap == Some(Mishap::RestartsAfter) {
            self.restart();
        }
    }

    fn save(&mut self, job: &Job) -> Value {
        if let Some((_, outputs)) = self.cache.iter().find(|(graph, _)| *graph == job.graph) {
            let is_silent = self.version >= [0, 20, 0] && job.item[3].get("client_id").is_none();
            return if is_silent { json!({}) } else { outputs.clone() };
        }
        let mut outputs = json!({});
        for id in job.item[4].as_array().unwrap().iter().filter_map(Value::as_str) {
            let prefix = job.graph[id]["inputs"]["filename_prefix"].as_str();
            let kind = if prefix.is_some() { "output" } else { "temp" };
            let prefix = prefix.unwrap_or("ComfyUI_temp");
            let (subfolder, stem) = prefix.rsplit_once('/').unwrap_or(("", prefix));
            let mut names = (1..).map(|count| format!("{stem}_{count:05}_.png"));
            let name = names.find(|name| !self.files.contains_key(&format!("{subfolder}/{name}")));
            let name = name.unwrap();
            if job.mishap != Some(Mishap::FileDeleted) {
                self.files.insert(format!("{subfolder}/{name}"), job.png.clone());
            }
            outputs[id] =
                json!({"images": [{"filename": name, "subfolder": subfolder, "type": kind}]});
        }
        self.cache.push((job.graph.clone(), outputs.clone()));
        outputs
    }
}
