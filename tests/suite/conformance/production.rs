//! The ComfyUI stand-in and both clients, against the recorded replies of real servers.

use std::fs;
use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::desk::settings::Settings;
use henshubu::picture;
use henshubu::services::llm::{Flaw, Llm, Prompt};
use henshubu::stop::Stop;
use serde_json::{Value, json};

use crate::standins::comfyui::{Comfyui, Gpu, Mishap};
use crate::standins::llm::{self, Say};
use crate::support::corpus;

fn recording(name: &str) -> Value {
    serde_json::from_slice(&fs::read(corpus::data(&format!("recordings/{name}.json"))).unwrap())
        .unwrap()
}

/// What happened on the real server just before an exchange, apart from the exchanges themselves.
fn set_the_scene(gpu: &mut Gpu, recording: &str, exchange: usize) {
    let is_slow = ["same-prompt-id-while-running", "queue-while-running", "interrupted"];
    gpu.pace = Duration::from_secs(if is_slow.contains(&recording) { 60 } else { 0 });
    match (recording, exchange) {
        ("same-prompt-id-while-running", 4) => (0..2).for_each(|_| gpu.hurry()),
        ("queue-while-running", 9) => gpu.hurry(),
        ("cached-file-deleted", 0) => drop(gpu.files.remove("rec/b_00001_.png")),
        ("runtime-error", 0) => gpu.mishaps.push_back(Mishap::CorruptCheckpoint),
        ("after-restart", 0) => gpu.restart(),
        _ => {}
    }
}

/// A reply without what varies from run to run, and without the fields that no client here reads.
fn essence(value: &Value) -> Value {
    const INCIDENTAL: &str =
        "number meta message details extra_info dependent_outputs system devices";
    match value {
        Value::Object(fields) if fields.get("type") == Some(&json!("temp")) => json!("a preview"),
        Value::Object(fields) => {
            let kept = fields.iter().filter(|(key, _)| !INCIDENTAL.split(' ').any(|it| it == *key));
            kept.map(|(key, value)| {
                let each = |part: fn(&Value) -> Value| value.as_array().unwrap().iter().map(part);
                let value = match key.as_str() {
                    "messages" => each(|event| event[0].clone()).collect(),
                    "errors" => {
                        let fault = |error: &Value| {
                            json!([error["type"], error["extra_info"]["input_name"]])
                        };
                        Value::Object(
                            each(fault).map(|key| (key.to_string(), json!(true))).collect(),
                        )
                    }
                    _ => essence(value),
                };
                (key.clone(), value)
            })
            .collect()
        }
        // A job starts with its number, which counts requests that were not recorded.
        Value::Array(parts) if parts.len() == 5 => json!(parts[1..]),
        Value::Array(parts) => parts.iter().map(essence).collect(),
        _ => value.clone(),
    }
}

#[test]
#[ignore = "conformance"]
fn the_comfyui_stand_in_answers_as_the_real_server_did() {
    const IN_ORDER: &str = "info success cached-same-graph cached-no-client-id cached-new-prefix \
        cached-file-deleted same-prompt-id-twice same-prompt-id-while-running queue-while-running \
        interrupted validation-unknown-checkpoint validation-other validation-partial-200 \
        runtime-error prompt-id-format bad-filename-prefix unknown-id after-restart";
    let comfyui = Comfyui::start(Duration::ZERO);
    comfyui.gpu().checkpoints = vec!["corrupt.safetensors".into()];
    let client = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    let mut compared = 0;
    for name in IN_ORDER.split_whitespace() {
        let recording = recording(&format!("comfyui/{name}"));
        for (index, exchange) in recording["exchanges"].as_array().unwrap().iter().enumerate() {
            let (request, real) = (&exchange["request"], &exchange["response"]);
            let path = request["path"].as_str().unwrap();
            // The desk uses none of these.
            if ["/object_info", "/features", "&channel="].iter().any(|part| path.contains(part)) {
                continue;
            }
            set_the_scene(&mut comfyui.gpu(), name, index);
            let method = request["method"].as_str().unwrap().parse().unwrap();
            let body = request["raw_body"].as_str().map_or(request["body"].to_string(), Into::into);
            let reply = (client.request(method, format!("{}{path}", comfyui.server.url())))
                .header("content-type", "application/json")
                .body(body)
                .send()
                .unwrap();

            let place = format!("{name}, exchange {index}: {path}");
            assert_eq!(json!(reply.status().as_u16()), real["status"], "{place}");
            let body = reply.bytes().unwrap();
            match real["content_type"].as_str() {
                Some("application/json") => {
                    let ours = serde_json::from_slice(&body).unwrap();
                    assert_eq!(essence(&ours), essence(&real["body"]), "{place}");
                }
                Some("image/png") => {
                    let info = picture::inspect(&body).unwrap();
                    assert_eq!((info.width, info.height), (64, 48), "{place}");
                    assert!(holds_graph(&body), "{place}");
                }
                _ => assert_eq!(real["body"], *String::from_utf8_lossy(&body), "{place}"),
            }
            compared += 1;
        }
    }
    println!("{compared} exchanges compared");
    assert!(compared > 60);
}

fn holds_graph(png: &[u8]) -> bool {
    png.windows(10).any(|bytes| bytes == b"tEXtprompt")
}

#[test]
#[ignore = "conformance"]
fn a_real_servers_picture_loses_its_graph_and_is_seen_to_be_flat() {
    let real = fs::read(corpus::data("recordings/comfyui/success.png")).unwrap();
    let cleaned = picture::generated(&real).unwrap();
    assert!(holds_graph(&real) && !holds_graph(&cleaned.png) && cleaned.is_flat);
}

#[test]
#[ignore = "conformance"]
fn the_recorded_replies_of_llama_cpp_and_ollama_are_understood() {
    for server in ["llama-cpp", "ollama"] {
        for case in recording(&format!("llm/{server}")).as_array().unwrap() {
            let reply = Say::Raw(case["status"].as_u64().unwrap() as u16, case["response"].clone());
            let stand_in = llm::Llm::start(move |_| reply.clone());
            let settings = Settings::parse(&stand_in.settings()).unwrap();
            let name = case["case"].as_str().unwrap();
            let repeats = if name.starts_with("over-context") { 430 } else { 1 };
            let prompt = Prompt::new("", "The cat sat on the mat. ".repeat(repeats));
            let cx = Cx::standalone(Duration::from_secs(20));

            let got = Llm::new(&settings.llm.unwrap(), None).text(&prompt, &cx);

            let choice = &case["response"]["choices"][0];
            match got.map(|exchange| exchange.answer) {
                Err(stop) => assert!(
                    case["status"] != 200 && matches!(stop, Stop::Invalid(_)),
                    "{server} {name}: {stop:?}"
                ),
                Ok(answer) if repeats > 1 => assert_eq!(answer, Err(Flaw::PromptTruncated)),
                Ok(answer) if choice["finish_reason"] == "length" => {
                    assert_eq!(answer, Err(Flaw::CutOff));
                }
                Ok(answer) => assert_eq!(choice["message"]["content"], answer.unwrap()),
            }
        }
    }
}
