//! A desk with a GPU and a language model, and a model that does as it is told.

use std::time::Duration;

use serde_json::{Value, json};

use crate::standins::comfyui::Comfyui;
use crate::standins::llm::{Asked, Llm, Say};
use crate::support::{Outcome, TestDesk, samples};

pub const ID: &str = "river";
pub const TEXT: &str = "## 上流\n\n水が冷たい。\n\n## 下流\n\n海が近い。\n";
/// Keys that leave the model nothing to do, and the GPU one cover.
pub const COMPLETE: &str = "title: 川\ndescription: 川の話。\ntags: [川]\ngenre: photo\n\
    illustrations: []\ncover: {prompt: a river at dawn}\n";
pub const BRIEF: &str = "brief: 川の一生について、初めての人に説明する。\n";

pub struct Studio {
    pub comfyui: Comfyui,
    pub llm: Llm,
}

impl Studio {
    pub fn settings(&self) -> String {
        self.comfyui.settings() + &self.llm.settings()
    }

    /// The value of an input in every job so far.
    pub fn sent(&self, input: &str) -> Vec<Value> {
        self.comfyui.gpu().jobs.iter().map(|job| job.input(input).clone()).collect()
    }

    pub fn jobs(&self) -> usize {
        self.comfyui.gpu().jobs.len()
    }

    /// What the model has been asked for so far.
    pub fn asked(&self) -> Vec<String> {
        self.llm.asked().iter().map(topic).collect()
    }

    /// Has the model answer the first `times` requests about `about` with `say`.
    pub fn misbehave(&self, about: &'static str, mut times: usize, say: Say) {
        self.llm.rescript(move |asked| {
            let is_spoiled = topic(asked) == about && times > 0;
            times -= usize::from(is_spoiled);
            if is_spoiled { say.clone() } else { oblige(asked) }
        });
    }
}

/// A desk whose ledger is the built-in one with small pictures.
pub fn scene() -> (TestDesk, Studio) {
    let studio = Studio { comfyui: Comfyui::start(Duration::ZERO), llm: Llm::start(oblige) };
    let desk = TestDesk::with_settings(&studio.settings());
    desk.write("templates/models.yaml", small_ledger());
    (desk, studio)
}

pub fn small_ledger() -> String {
    let ledger = include_str!("../../../templates/models.yaml");
    ledger.replace("1344x704", "168x88").replace("1344x768", "168x96")
}

/// Drops [`TEXT`] with these keys, and runs the desk.
pub fn produce(desk: &TestDesk, keys: &str) -> Outcome {
    desk.drop_article(ID, keys, TEXT);
    desk.run()
}

pub fn drop_brief(desk: &TestDesk, keys: &str) {
    desk.drop_files(ID, &[("manifest.yaml", keys.as_bytes())]);
}

/// A file of the package.
pub fn file(name: &str) -> String {
    format!("packages/{ID}/{name}")
}

/// A record in `generated/`.
pub fn record(desk: &TestDesk, name: &str) -> Value {
    serde_json::from_str(&desk.read(&file(&format!("generated/{name}.json")))).unwrap()
}

/// Edits a file of the package, as a person would.
pub fn edit(desk: &TestDesk, name: &str, from: &str, to: &str) {
    let text = desk.read(&file(name));
    assert!(text.contains(from), "{text}");
    desk.write(&file(name), text.replace(from, to));
}

pub fn steer_and_run(desk: &TestDesk, word: &str) -> Outcome {
    desk.steer(ID, word);
    desk.run()
}

/// The shape's name, `chapter N` or `explanation`.
fn topic(asked: &Asked) -> String {
    let chapter = asked.user.split_once("Write chapter ").map(|(_, rest)| &rest[..1]);
    let other = || chapter.map_or("explanation".into(), |number| format!("chapter {number}"));
    asked.shape.clone().unwrap_or_else(other)
}

pub fn chapter(number: u64) -> String {
    samples::prose(number, 200).split_once("\n\n").unwrap().1.to_owned()
}

pub fn oblige(asked: &Asked) -> Say {
    Say::Json(match topic(asked).as_str() {
        "outline" => {
            let plan = |heading| json!({"heading": heading, "points": "その姿。"});
            let chapters = ["源流", "中流", "河口"].map(plan);
            json!({"title": "川の一生: 入門", "lead": "川は山で生まれる。", "chapters": chapters})
        }
        "details" => {
            json!({"genre": "editorial", "description": "川をたどる。", "tags": ["#川", "川", "地理"]})
        }
        "pictures" => {
            let subjects = asked.user.lines().filter(|line| line.starts_with(char::is_numeric));
            let prompts = subjects.enumerate().map(|(nth, _)| format!("a wide river, view {nth}"));
            json!({"prompts": Vec::from_iter(prompts)})
        }
        "judgement" => {
            json!({"seen": "a river", "matches": true, "lettering": false, "logo": false})
        }
        "explanation" => return Say::Text("The model file is damaged.".into()),
        topic => return Say::Text(chapter(topic["chapter ".len()..].parse().unwrap())),
    })
}
