//! A workflow in ComfyUI's API format. The desk finds its inputs by following the links, so an
//! export works as it is, whatever its nodes are numbered.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::problem::Problem;
use crate::text;

const EXPORT: &str = "Open it in ComfyUI, choose Workflow > Export (API), and use that file";
const SEEDS: [&str; 2] = ["seed", "noise_seed"];
const TEXTS: [&str; 5] = ["text", "text_g", "text_l", "clip_l", "t5xxl"];

/// The nodes of a workflow, by id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Graph(BTreeMap<String, Node>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Node {
    class_type: String,
    inputs: Map<String, Value>,
}

/// What the desk puts into a workflow. Where a setting is `None`, the workflow's own stays.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    /// The prompt, exactly as the text encoder gets it.
    pub prompt: String,
    /// The negative prompt.
    pub negative_prompt: String,
    /// The seed.
    pub seed: u64,
    /// The checkpoint's file name.
    pub model: String,
    /// The sampler.
    pub sampler: Option<String>,
    /// The scheduler.
    pub scheduler: Option<String>,
    /// The number of steps.
    pub steps: Option<u32>,
    /// The guidance scale.
    pub cfg: Option<f64>,
    /// The size of the canvas.
    pub size: Size,
}

impl Graph {
    /// Reads a workflow file. The caller names it.
    pub fn parse(source: &str) -> Result<Self, Problem> {
        let json: Value = serde_json::from_str(source).map_err(|error| {
            Problem::new(format!("this is not JSON ({error})"), EXPORT).at_line(error.line())
        })?;
        if json["nodes"].is_array() {
            let what = "this workflow is in the editor's format, which the server cannot run";
            return Err(Problem::new(what, EXPORT));
        }
        Self::deserialize(json).map_err(|error| {
            Problem::new(format!("this is not a workflow in API format ({error})"), EXPORT)
        })
    }

    /// The workflow with `inputs` in their places. Every sampler gets the seed and the prompts; the
    /// model and the settings go to the first alone, so a refiner or a second pass keeps its own.
    pub fn with(&self, inputs: &Inputs) -> Result<Self, Problem> {
        let lacks = |what: &str| {
            let remedy =
                "Start from the built-in sdxl.json; docs/illustrations.md lists what is needed";
            Problem::new(format!("this workflow needs {what}"), remedy)
        };
        let saves = self.ids(|node| node.inputs.contains_key("filename_prefix"));
        let [save] = saves[..] else { return Err(lacks("exactly one node that saves a picture")) };
        let used = self.feeding(save);
        let canvases = self.ids(|node| node.class_type.starts_with("Empty"));
        let (first_pass, canvas) = (used.iter())
            .filter_map(|&id| Some((id, self.link(id, "latent_image")?)))
            .find(|(_, canvas)| canvases.contains(canvas))
            .ok_or_else(|| lacks("a sampler that starts from an empty latent image"))?;
        let first_pass = self.feeding(first_pass);

        let mut graph = self.clone();
        // The negative comes first, since some workflows derive it from the positive's node.
        graph.set(&self.encoders(&used, "negative"), &TEXTS, &inputs.negative_prompt);
        graph.set(&first_pass, &["sampler_name"], &inputs.sampler);
        graph.set(&first_pass, &["scheduler"], &inputs.scheduler);
        graph.set(&first_pass, &["steps"], inputs.steps);
        graph.set(&first_pass, &["cfg"], inputs.cfg);
        graph.set(&[canvas].into(), &["batch_size"], 1);
        let essentials = [
            (self.encoders(&used, "positive"), &TEXTS[..], json!(inputs.prompt), "a text prompt"),
            (used, &SEEDS, json!(inputs.seed), "a seed"),
            (first_pass, &["ckpt_name", "unet_name"], json!(inputs.model), "a checkpoint loader"),
            ([canvas].into(), &["width"], json!(inputs.size.width), "a width"),
            ([canvas].into(), &["height"], json!(inputs.size.height), "a height"),
        ];
        for (nodes, names, value, what) in essentials {
            if !graph.set(&nodes, names, value) {
                return Err(lacks(&format!(
                    "{what} that is typed in, not linked from another node"
                )));
            }
        }
        Ok(graph)
    }

    /// The checkpoints that it loads.
    pub fn checkpoints(&self) -> impl Iterator<Item = &str> {
        self.0.values().filter_map(|node| node.inputs.get("ckpt_name")?.as_str())
    }

    /// The same graph with another seed.
    #[must_use]
    pub fn reseeded(&self, seed: u64) -> Self {
        self.with_all(&SEEDS, seed)
    }

    pub(super) fn saving_as(&self, prefix: &str) -> Self {
        self.with_all(&["filename_prefix"], prefix)
    }

    fn with_all(&self, names: &[&str], value: impl Serialize) -> Self {
        let mut graph = self.clone();
        graph.set(&self.0.keys().map(String::as_str).collect(), names, value);
        graph
    }

    /// Sets those inputs of `nodes` that have one of `names` and are not links, unless `value` is
    /// `None`. Says whether there were any.
    fn set(&mut self, nodes: &BTreeSet<&str>, names: &[&str], value: impl Serialize) -> bool {
        let value = json!(value);
        let nodes = self.0.iter_mut().filter(|(id, _)| nodes.contains(id.as_str()));
        let mut found = false;
        for (name, slot) in nodes.flat_map(|(_, node)| &mut node.inputs) {
            if names.contains(&name.as_str()) && !slot.is_array() && !value.is_null() {
                *slot = value.clone();
                found = true;
            }
        }
        found
    }

    fn ids(&self, wanted: impl Fn(&Node) -> bool) -> Vec<&str> {
        self.0.iter().filter(|(_, node)| wanted(node)).map(|(id, _)| id.as_str()).collect()
    }

    /// The node that an input is linked to.
    fn link(&self, id: &str, input: &str) -> Option<&str> {
        self.0.get(id)?.inputs.get(input)?[0].as_str()
    }

    /// A node and all that feed it.
    fn feeding<'a>(&'a self, id: &'a str) -> BTreeSet<&'a str> {
        self.upstream(vec![id], |_| true)
    }

    /// The nodes on the way from a text to any `positive`, or any `negative`, among `used`.
    fn encoders<'a>(&'a self, used: &BTreeSet<&'a str>, side: &str) -> BTreeSet<&'a str> {
        // A guider with no negative calls its one input `conditioning`.
        let is_guider = |id| self.0.get(id).is_some_and(|node| node.class_type == "BasicGuider");
        let input = |id| if side == "positive" && is_guider(id) { "conditioning" } else { side };
        let starts = used.iter().filter_map(|&id| self.link(id, input(id))).collect();
        self.upstream(starts, |name| name == side || name.starts_with("conditioning"))
    }

    fn upstream<'a>(
        &'a self,
        mut open: Vec<&'a str>,
        follow: impl Fn(&str) -> bool,
    ) -> BTreeSet<&'a str> {
        let mut reached = BTreeSet::new();
        while let Some(id) = open.pop() {
            if let Some(node) = self.0.get(id).filter(|_| reached.insert(id)) {
                let inputs = node.inputs.iter().filter(|(name, _)| follow(name));
                open.extend(inputs.filter_map(|(_, value)| value[0].as_str()));
            }
        }
        reached
    }
}

/// A canvas, written `1344x704`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Size {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl TryFrom<String> for Size {
    type Error = String;

    /// The server would silently round a side down to a multiple of 8.
    fn try_from(written: String) -> Result<Self, String> {
        let side = |side: &str| {
            u32::from_str(side.trim())
                .ok()
                .filter(|side| (16..=8192).contains(side) && side % 8 == 0)
        };
        (text::fold(&written).split_once(['x', '×']))
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }))
            .ok_or_else(|| {
                format!("`{written}` is not a size such as 1344x704, in multiples of 8 up to 8192")
            })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl From<Size> for String {
    fn from(size: Size) -> Self {
        size.to_string()
    }
}
