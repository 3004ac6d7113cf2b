//! What is drawn, what is on record about it, and when it is drawn again.

use std::fs;

use henshubu::hash::Digest;
use serde_json::json;

use super::scene::{COMPLETE, ID, edit, file, produce, record, scene, small_ledger, steer_and_run};
use crate::standins::comfyui::Mishap;
use crate::standins::llm::Say;

fn illustrated() -> String {
    COMPLETE.replace("[]", "[{chapter: 2, prompt: a harbour, seed: 5}]")
}

#[test]
fn a_picture_is_stripped_hashed_and_recorded_and_a_complete_package_asks_no_model() {
    let (desk, studio) = scene();
    produce(
        &desk,
        &COMPLETE.replace("at dawn}", "(16:9) embedding:x, seed: 18446744073709551615}"),
    )
    .exits(0);
    assert!(studio.asked().is_empty());

    let (png, cover) =
        (fs::read(desk.path(&file("generated/cover.png"))).unwrap(), record(&desk, "cover"));
    assert!(!png.windows(4).any(|bytes| bytes == b"tEXt"));
    assert_eq!(cover["sha256"], json!(Digest::of(&png)));
    let prompt = r"editorial photograph, a river \(16:9\) embedding x, natural light, fine detail";
    for (key, input, value) in [
        ("prompt", "text", json!(prompt)),
        ("seed", "seed", json!(u64::MAX)),
        ("model", "ckpt_name", json!("Juggernaut-XL_v9_RunDiffusionPhoto_v2.safetensors")),
        ("sampler", "sampler_name", json!("dpmpp_2m")),
        ("scheduler", "scheduler", json!("karras")),
        ("steps", "steps", json!(32)),
        ("cfg", "cfg", json!(5.0)),
        ("width", "width", json!(168)),
    ] {
        assert_eq!((&cover[key], studio.sent(input)), (&value, vec![value.clone()]), "{key}");
    }
    assert_eq!(cover["negative_prompt"], cover["graph"]["4"]["inputs"]["text"]);
    assert_eq!(cover["server_version"], "0.3.64");
}

#[test]
#[ignore = "slow"]
fn the_same_drop_gets_the_same_seeds_on_any_desk() {
    let keys = illustrated().replace(", seed: 5", "");
    let seeds = [&keys, &keys, &keys.replace("title: 川", "title: 海")].map(|keys| {
        let (desk, studio) = scene();
        produce(&desk, keys).exits(0);
        studio.sent("seed")
    });
    assert_eq!(seeds[0], seeds[1]);
    assert_ne!(seeds[0], seeds[2]);
    assert_ne!(seeds[0][0], seeds[0][1]);
}

#[test]
#[ignore = "slow"]
fn only_an_edit_of_a_pictures_own_keys_redraws_it() {
    let (desk, studio) = scene();
    produce(&desk, &illustrated()).exits(0);
    let cover = record(&desk, "cover");

    edit(&desk, "article.md", "冷たい", "つめたい");
    edit(&desk, "manifest.yaml", "title: 川", "title: 大きな川");
    desk.write("templates/models.yaml", small_ledger().replace("steps: 32", "steps: 20"));
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(studio.jobs(), 2);

    edit(&desk, "manifest.yaml", "a harbour", "a lighthouse");
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!((studio.jobs(), record(&desk, "cover")), (3, cover.clone()));
    assert_eq!(record(&desk, "chapter-02")["subject"], "a lighthouse");

    fs::remove_file(desk.path(&file("generated/cover.png"))).unwrap();
    studio.comfyui.gpu().files.clear();
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(studio.sent("steps"), [32, 32, 20, 32]);
    assert_eq!(record(&desk, "cover")["pixels"], cover["pixels"]);

    edit(&desk, "manifest.yaml", "photo", "anime");
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(studio.jobs(), 6);
}

#[test]
#[ignore = "slow"]
fn adding_a_gpu_and_a_model_changes_no_published_article() {
    let (desk, studio) = scene();
    desk.configure("");
    produce(&desk, "title: 川").exits(0);
    let (card, revision) = (record(&desk, "cover"), desk.read(&file("out/revision.json")));
    assert_eq!((&card["maker"], &card["title"]), (&json!("card"), &json!("川")));

    desk.configure(&studio.settings());
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!((studio.jobs(), studio.asked().len()), (0, 0));
    assert_eq!(desk.read(&file("out/revision.json")), revision);

    edit(&desk, "manifest.yaml", "title: 川", "title: 海");
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(record(&desk, "cover")["title"], "海");
}

#[test]
#[ignore = "slow"]
fn with_no_model_and_no_prompt_the_cover_comes_from_the_english_of_the_title() {
    let (desk, studio) = scene();
    desk.configure(&studio.comfyui.settings());
    produce(&desk, "title: Rustで川を描く\ntags: [maps, 地理]").exits(0);
    assert_eq!(record(&desk, "cover")["subject"], "a wordless scene that evokes Rust, maps");
    assert!(desk.read(&file("history.jsonl")).contains("cover has no prompt"));
    assert_eq!(studio.jobs(), 1);
}

#[test]
#[ignore = "slow"]
fn a_black_picture_gets_a_new_seed_unless_the_seed_is_the_authors() {
    let (desk, studio) = scene();
    studio.comfyui.gpu().mishaps.push_back(Mishap::Black);
    produce(&desk, COMPLETE).exits(0);
    let seeds = studio.sent("seed");
    assert!(seeds[0] != seeds[1] && seeds[1] == record(&desk, "cover")["seed"]);

    studio.comfyui.gpu().mishaps.extend([Mishap::Black; 3]);
    edit(&desk, "manifest.yaml", "dawn}", "dawn, seed: 9}");
    steer_and_run(&desk, "retry").exits(1);
    desk.expect(ID, "failed", "one flat colour");
    assert_eq!(studio.sent("seed")[2..], [9, 9, 9]);
}

#[test]
#[ignore = "slow"]
fn a_vision_model_gets_three_seeds_and_then_a_person_decides() {
    let lettered =
        Say::Json(json!({"seen": "a sign", "matches": true, "lettering": true, "logo": false}));
    for (objections, jobs, state) in [(1, 2, "done"), (9, 3, "needs_review")] {
        let (desk, studio) = scene();
        desk.configure(&(studio.settings() + "  vision_model: eyes\n"));
        studio.misbehave("judgement", objections, lettered.clone());
        produce(&desk, COMPLETE);
        desk.expect(ID, state, if state == "done" { "" } else { "it has lettering" });
        let asked = studio.llm.asked().pop().unwrap();
        assert!(asked.picture.unwrap().starts_with("data:image/png;base64,iVBOR"));
        assert!(asked.body["model"] == "eyes" && asked.user.contains("a river at dawn"));

        steer_and_run(&desk, "approved").exits(0);
        assert_eq!((desk.state(ID).as_str(), studio.jobs()), ("done", jobs));
        assert_eq!(record(&desk, "text")["calls"].as_array().unwrap().len(), jobs);
    }
}

#[test]
fn an_unexpected_error_is_explained_in_the_models_name_without_the_secrets() {
    let (desk, studio) = scene();
    // The server's error quotes these words.
    let desk = desk.with_env("HENSHUBU_BOARD_TOKEN", "header too small");
    desk.configure(&(studio.settings() + "  explain_errors: true\n"));
    studio.comfyui.gpu().mishaps.push_back(Mishap::CorruptCheckpoint);
    produce(&desk, COMPLETE).exits(1);
    desk.expect(
        ID,
        "failed",
        "The model's explanation, which may be wrong: The model file is damaged.",
    );
    assert!(studio.llm.asked()[0].user.ends_with("CheckpointLoaderSimple: [redacted]"));
}
