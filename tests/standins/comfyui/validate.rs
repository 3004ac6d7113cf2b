//! What the server checks before it queues a graph.

use serde_json::{Map, Value, json};

use super::Gpu;

const SAMPLERS: [&str; 5] = ["euler", "euler_ancestral", "dpmpp_2m", "dpmpp_sde", "dpmpp_2m_sde"];
const SCHEDULERS: [&str; 5] = ["simple", "sgm_uniform", "karras", "exponential", "normal"];

pub struct Accepted {
    /// The output nodes that will run. One sound one is enough.
    pub outputs: Vec<String>,
    pub node_errors: Map<String, Value>,
}

/// The inputs that a class of node must have.
fn required(class: &str) -> Option<&'static str> {
    Some(match class {
        "CheckpointLoaderSimple" => "ckpt_name",
        "CLIPSetLastLayer" => "clip stop_at_clip_layer",
        "CLIPTextEncode" => "clip text",
        "EmptyLatentImage" | "EmptyImage" => "width height batch_size",
        "KSampler" => {
            "model positive negative latent_image seed steps cfg sampler_name scheduler denoise"
        }
        "LatentUpscaleBy" => "samples scale_by",
        "VAEDecode" => "samples vae",
        "ImageBlur" => "image",
        "SaveImage" => "images filename_prefix",
        "PreviewImage" => "images",
        _ => return None,
    })
}

/// The verdict on a request's body, or `None` where the real server raises an exception.
pub fn check(body: &Value, gpu: &Gpu) -> Option<Result<Accepted, Value>> {
    let refuse = |kind: &str, message: &str, node_errors: Map<String, Value>| {
        let error = json!({"type": kind, "message": message, "details": "", "extra_info": {}});
        Some(Err(json!({"error": error, "node_errors": node_errors})))
    };
    let Some(nodes) = body["prompt"].as_object() else {
        return refuse("no_prompt", "No prompt provided", Map::new());
    };
    let id = body["prompt_id"].as_str().unwrap_or_default();
    let is_canonical = uuid::Uuid::parse_str(id).is_ok_and(|uuid| uuid.to_string() == id);
    if gpu.version >= [0, 25, 0] && !is_canonical {
        return refuse("invalid_prompt_id", "prompt_id must be a UUID", Map::new());
    }
    let mut node_errors = Map::new();
    for (id, node) in nodes {
        let class = node["class_type"].as_str().unwrap_or_default();
        match required(class) {
            None if node.is_number() => return None,
            None => {
                let message = format!("Cannot execute because node {class} does not exist.");
                return refuse("invalid_prompt", &message, Map::new());
            }
            Some(names) => {
                let faults =
                    names.split(' ').filter_map(|name| fault(name, &node["inputs"][name], gpu));
                let errors: Vec<_> = faults.collect();
                if !errors.is_empty() {
                    node_errors.insert(id.clone(), json!({"class_type": class, "errors": errors}));
                }
            }
        }
    }
    let is_output = |id: &&String| nodes[*id]["inputs"].get("images").is_some();
    let outputs: Vec<_> = nodes.keys().filter(is_output).collect();
    if outputs.is_empty() {
        return refuse("prompt_no_outputs", "Prompt has no outputs", Map::new());
    }
    let outputs: Vec<_> =
        outputs.into_iter().filter(|id| is_sound(id, nodes, &node_errors)).cloned().collect();
    if outputs.is_empty() {
        let message = "Prompt outputs failed validation";
        return refuse("prompt_outputs_failed_validation", message, node_errors);
    }
    Some(Ok(Accepted { outputs, node_errors }))
}

fn fault(name: &str, value: &Value, gpu: &Gpu) -> Option<Value> {
    let text = value.as_str().unwrap_or_default();
    let is_listed = match name {
        "ckpt_name" => gpu.checkpoints.iter().any(|known| known == text),
        "sampler_name" => SAMPLERS.contains(&text),
        "scheduler" => SCHEDULERS.contains(&text),
        _ => true,
    };
    let (kind, message) = match value {
        Value::Null => ("required_input_missing", "Required input is missing"),
        _ if !is_listed => ("value_not_in_list", "Value not in list"),
        _ if name != "seed" || value.is_u64() => return None,
        _ if value.is_i64() => ("value_smaller_than_min", "Value smaller than min"),
        _ => ("value_bigger_than_max", "Value bigger than max"),
    };
    Some(json!({
        "type": kind,
        "message": message,
        "details": format!("{name}: '{text}'"),
        "extra_info": {"input_name": name, "received_value": value},
    }))
}

fn is_sound(id: &str, nodes: &Map<String, Value>, errors: &Map<String, Value>) -> bool {
    let inputs = nodes[id]["inputs"].as_object().unwrap().values();
    let mut links = inputs.filter_map(|input| input[0].as_str());
    !errors.contains_key(id) && links.all(|link| is_sound(link, nodes, errors))
}
