//! Genres, and the owner's own workflows.

use std::time::Duration;

use henshubu::article::illustrate::probe;
use henshubu::article::ledger::{Ledger, Recipe};
use henshubu::cx::Cx;
use henshubu::desk::Desk;
use henshubu::desk::templates::Templates;
use henshubu::problem::Problem;
use serde_json::{Value, json};

use super::scene::{COMPLETE, ID, produce, scene, small_ledger, steer_and_run};

const OWN: &str =
    "default: own\ngenres:\n  own: {checkpoint: mine.safetensors, workflow: own.json, steps: 9}\n";

fn recipe(genre: Option<&str>, files: &[(&str, &str)]) -> Result<Recipe, Problem> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        henshubu::durable::write(&folder.path().join(name), text).unwrap();
    }
    let templates = Templates::overridden_by(folder.path().into());
    Ledger::load(&templates)?.genre(genre)?.recipe("a cat (asleep)", 7, true, &templates)
}

fn own(workflow: &str) -> Result<Value, Problem> {
    recipe(None, &[("models.yaml", OWN), ("workflows/own.json", workflow)])
        .map(|it| json!(it.graph))
}

#[test]
fn each_genre_and_alias_has_its_model() {
    for (names, model) in [
        ("photo news cinematic", "Juggernaut"),
        ("draft", "lightning"),
        ("editorial painting Concept", "Artisan"),
        ("anime character", "pony"),
    ] {
        for name in names.split(' ') {
            assert!(recipe(Some(name), &[]).unwrap().inputs.model.contains(model), "{name}");
        }
    }
    let pony = recipe(Some("anime"), &[]).unwrap().inputs;
    assert!(pony.prompt.starts_with("score_9, ") && pony.prompt.contains("rating_safe"));
    assert!(
        pony.prompt.ends_with(r"a cat \(asleep\)")
            && pony.negative_prompt.contains("rating_explicit")
    );
}

#[test]
fn a_ledger_is_read_as_it_is_saved_and_its_faults_are_named() {
    let from_notepad =
        format!("\u{FEFF}{}", small_ledger().replace('\n', "\r\n").replace("168x", "168 × "));
    assert_eq!(recipe(None, &[("models.yaml", &from_notepad)]).unwrap().inputs.size.width, 168);
    for (from, to, words) in [
        ("168x88", "1280x670", "multiples of 8"),
        ("steps: 32", "step: 32", "Did you mean `steps`"),
        ("[character]", "[News]", "`news` names two genres"),
        ("default: photo", "default: foto", "no genre `foto`"),
        ("workflow: sdxl", "workflow: gone", "workflows/gone.json"),
    ] {
        let problem =
            recipe(None, &[("models.yaml", &small_ledger().replace(from, to))]).unwrap_err();
        assert!(problem.to_string().contains(words), "{problem}");
    }
}

#[test]
fn an_export_is_filled_in_by_its_links_and_a_second_pass_keeps_its_settings() {
    let node =
        |class: &str, inputs: Value| json!({"class_type": class, "inputs": inputs, "_meta": {}});
    let sampler = |model: &str, latent: &str| {
        let inputs = json!({
            "model": [model, 0], "positive": ["net", 0], "negative": ["net", 1],
            "latent_image": [latent, 0], "seed": 1, "steps": 20, "cfg": 3.5,
        });
        node("KSampler", inputs)
    };
    let export = json!({
        "base": node("CheckpointLoaderSimple", json!({"ckpt_name": "old"})),
        "refiner": node("CheckpointLoaderSimple", json!({"ckpt_name": "refiner"})),
        "a": node("CLIPTextEncode", json!({"text": "ugly", "clip": ["base", 1]})),
        "b": node("CLIPTextEncodeSDXL", json!({"text_g": "old", "text_l": "old", "width": 4096})),
        "net": node("ControlNetApplyAdvanced", json!({"positive": ["b", 0], "negative": ["a", 0]})),
        "canvas": node("EmptyLatentImage", json!({"width": 512, "height": 512, "batch_size": 4})),
        "first": sampler("base", "canvas"),
        "second": sampler("refiner", "first"),
        "save": node("SaveImage", json!({"images": ["second", 0], "filename_prefix": "%year%"})),
    });
    let graph = own(&format!("\u{FEFF}{export}")).unwrap();
    let inputs = |id: &str, names: &str| -> Value {
        names.split(' ').map(|name| graph[id]["inputs"][name].clone()).collect()
    };
    assert_eq!(
        inputs("b", "text_g text_l width"),
        json!([r"a cat \(asleep\)", r"a cat \(asleep\)", 4096])
    );
    assert_eq!(inputs("a", "text"), json!([""]));
    assert_eq!(inputs("canvas", "width height batch_size"), json!([1344, 704, 1]));
    assert_eq!(inputs("first", "seed steps cfg"), json!([7, 9, 3.5]));
    assert_eq!(inputs("second", "seed steps"), json!([7, 20]));
    assert_eq!(inputs("base", "ckpt_name"), json!(["mine.safetensors"]));
    assert_eq!(inputs("refiner", "ckpt_name"), json!(["refiner"]));
}

#[test]
fn a_workflow_that_cannot_run_says_what_to_do() {
    let editor = own(r#"{"last_node_id": 9, "nodes": [], "links": []}"#).unwrap_err().to_string();
    assert!(editor.starts_with("templates/workflows/own.json") && editor.contains("Export (API)"));
    let linked = include_str!("../../../templates/workflows/sdxl.json")
        .replace("\"seed\": 0", "\"seed\": [\"9\", 0]");
    assert!(own(&linked).unwrap_err().what.contains("needs a seed"));
}

#[test]
fn an_unknown_genre_lists_the_known_ones_and_reaches_no_server() {
    let (desk, studio) = scene();
    produce(&desk, &COMPLETE.replace("photo", "../sdxl_lightning_4step.safetensors")).exits(1);
    desk.expect(ID, "failed", "manifest.yaml:4: there is no genre");
    desk.expect(ID, "failed", "anime, character, draft, editorial, painting, concept, photo, news");
    assert!(studio.comfyui.server.calls().is_empty());
}

#[test]
fn a_probe_finds_the_genres_that_a_server_cannot_draw() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().checkpoints.retain(|name| !name.contains("pony"));
    let desk = Desk::open(&desk.root()).unwrap();
    let address = &desk.settings().comfyui.as_ref().unwrap().servers[0];
    let probed = probe::server(&desk, address, &Cx::standalone(Duration::from_secs(30))).unwrap();
    let lacking = probed.genres.iter().filter(|(_, fault)| fault.is_some()).map(|(name, _)| name);
    assert_eq!(Vec::from_iter(lacking), ["anime"]);
    assert_eq!(probed.version, "0.3.64");
}

#[test]
#[ignore = "slow"]
fn a_servers_refusal_names_its_cause_and_is_mended_in_the_ledger() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().checkpoints = vec!["SDXL/mine.safetensors".into()];
    produce(&desk, COMPLETE).exits(1);
    desk.expect(ID, "failed", "it has: SDXL/mine.safetensors");

    let ledger = small_ledger().replace("Juggernaut-XL_v9_RunDiffusionPhoto_v2", "SDXL/mine");
    desk.write("templates/models.yaml", ledger.replace("karras", "Karras"));
    steer_and_run(&desk, "retry").exits(1);
    desk.expect(ID, "failed", "scheduler: 'Karras'");

    desk.write("templates/models.yaml", ledger);
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(studio.jobs(), 1);
}

#[test]
fn a_graph_that_is_only_partly_accepted_is_a_refusal() {
    let (desk, studio) = scene();
    let mut workflow: Value =
        serde_json::from_str(include_str!("../../../templates/workflows/sdxl.json")).unwrap();
    workflow["20"] =
        json!({"class_type": "EmptyImage", "inputs": {"width": 64, "height": 64, "batch_size": 1}});
    workflow["21"] = json!({"class_type": "PreviewImage", "inputs": {"images": ["20", 0]}});
    desk.write("templates/workflows/sdxl.json", workflow.to_string());
    studio.comfyui.gpu().checkpoints.clear();
    produce(&desk, COMPLETE).exits(1);
    desk.expect(ID, "failed", "has no checkpoint");
    assert_eq!(studio.jobs(), 1);
}
