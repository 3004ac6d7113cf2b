//! What the model is asked, and which of its answers are used.

use serde_json::{Value, json};

use super::scene::{
    BRIEF, COMPLETE, ID, TEXT, chapter, drop_brief, edit, file, produce, record, scene,
    steer_and_run,
};
use crate::standins::llm::Say;
use crate::support::{TestDesk, eventually};

fn revision(desk: &TestDesk) -> Value {
    serde_json::from_str(&desk.read(&file("out/revision.json"))).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_brief_becomes_an_article_that_is_the_authors_from_then_on() {
    let (desk, studio) = scene();
    drop_brief(&desk, BRIEF);
    desk.run().exits(0);
    let asked = ["outline", "chapter 1", "chapter 2", "chapter 3", "details", "pictures"];
    assert_eq!(studio.asked(), asked);
    assert_eq!(record(&desk, "text")["calls"][1]["reply"], chapter(1));
    assert_eq!(record(&desk, "chapter-03")["genre"], "editorial");
    let released = revision(&desk);
    assert_eq!(
        ["title", "description", "tags"].map(|key| released[key].clone()),
        [json!("川の一生: 入門"), json!("川をたどる。"), json!(["川", "地理"])]
    );

    edit(&desk, "article.md", "川は山で生まれる。", "実際に試しました。");
    steer_and_run(&desk, "writing").exits(0);
    assert!(desk.read(&format!("site/posts/{ID}/index.html")).contains("実際に試しました。"));
    assert_eq!((studio.asked().len(), studio.jobs()), (6, 4));
}

#[test]
#[ignore = "slow"]
fn only_what_is_missing_is_filled_in_and_private_comments_stay_private() {
    let (desk, studio) = scene();
    let keys = COMPLETE.replace("tags: [川]\n", "").replace("[]", "[{chapter: 2, caption: 港}]");
    desk.drop_article(ID, &keys, &format!("{TEXT}\n<!-- 内緒 -->\n"));
    desk.run().exits(0);
    assert_eq!(studio.asked(), ["details", "pictures"]);
    assert!(studio.llm.asked().iter().all(|asked| !asked.user.contains("内緒")));
    assert_eq!(revision(&desk)["description"], "川の話。");
    assert_eq!(revision(&desk)["tags"], json!(["川", "地理"]));
    assert_eq!(record(&desk, "cover")["subject"], "a river at dawn");
    assert_eq!(record(&desk, "chapter-02")["genre"], "photo");
}

#[test]
#[ignore = "slow"]
fn an_unfit_answer_is_recorded_and_asked_for_again_with_the_reason() {
    let text = |more: &str| Say::Text(format!("{}{more}", chapter(9)));
    let two = json!([{"heading": "a", "points": ""}, {"heading": "b", "points": ""}]);
    for (about, say, reason) in [
        ("outline", Say::Json(json!({"title": "t", "lead": "l", "chapters": two})), "2 chapters"),
        ("outline", Say::Text("Sure!".into()), "not the JSON"),
        ("chapter 2", Say::CutOff(chapter(9)), "cut off"),
        ("chapter 2", Say::Text("短い。".into()), "it has 3 characters"),
        ("chapter 2", Say::Text(chapter(1)), "repeats"),
        ("chapter 2", text("## 次の章\n"), "heading"),
        ("chapter 2", text("```sh\nls\n"), "fence"),
        ("chapter 2", text("![](a.png)"), "picture"),
        ("chapter 2", text("https://example.invalid/x"), "links to"),
        ("chapter 2", text("実際に試しました。"), "does not report"),
        (
            "details",
            Say::Json(json!({"genre": "x.ckpt", "description": "d", "tags": ["t"]})),
            "no genre",
        ),
        ("pictures", Say::Json(json!({"prompts": ["朝の川", "a", "b", "c"]})), "not in English"),
    ] {
        let (desk, studio) = scene();
        // Stopping before the release saves time.
        desk.configure(&(studio.settings() + "review: [me]\n"));
        studio.misbehave(about, 1, say);
        drop_brief(&desk, &format!("{BRIEF}author: me\n"));
        desk.run();
        desk.expect(ID, "needs_review", "wait for review");
        let at = studio.asked().iter().position(|topic| topic == about).unwrap();
        assert!(record(&desk, "text")["calls"][at]["rejected"].as_str().unwrap().contains(reason));
        assert!(studio.llm.asked()[at + 1].user.contains(reason), "{reason}");
        assert!(!desk.read(&file("article.md")).contains(chapter(9).trim()));
    }
}

#[test]
#[ignore = "slow"]
fn a_failed_article_goes_on_from_the_chapter_that_failed() {
    let (desk, studio) = scene();
    studio.misbehave("chapter 2", 3, Say::CutOff(chapter(2)));
    drop_brief(&desk, BRIEF);
    desk.run().exits(1);
    desk.expect(ID, "failed", "llm.max_tokens");
    assert!(!desk.path(&file("article.md")).exists());
    steer_and_run(&desk, "retry").exits(0);
    assert_eq!(studio.asked()[5..], ["chapter 2", "chapter 3", "details", "pictures"]);
}

#[test]
fn a_length_that_the_brief_states_is_counted() {
    let (desk, _studio) = scene();
    drop_brief(&desk, "brief: 川について6000字で。");
    desk.run().exits(1);
    desk.expect(ID, "failed", "about 2000 characters are wanted");
}

#[test]
fn a_truncated_prompt_writes_nothing() {
    let (desk, studio) = scene();
    studio.llm.limit_context(512);
    drop_brief(&desk, &format!("brief: {}", "川の話。".repeat(200)));
    desk.run().exits(1);
    desk.expect(ID, "failed", "OLLAMA_CONTEXT_LENGTH");
    assert!(record(&desk, "text")["draft"].is_null());
}

#[test]
#[ignore = "slow"]
fn written_text_meets_the_guards() {
    for (written, brief, finding) in [
        ("実際に試しました。", BRIEF, Some("article.md:")),
        ("実際に試しました。", "brief: 川下りを試した。その紹介。", None),
        ("As an AI language model, I cannot swim.", BRIEF, Some("left by a model")),
        ("Let me know if you would like me to revise it!", BRIEF, Some("closing words")),
    ] {
        let (desk, studio) = scene();
        studio.misbehave("chapter 1", 9, Say::Text(format!("{}{written}", chapter(1))));
        drop_brief(&desk, brief);
        desk.run();
        if let Some(words) = finding {
            desk.expect(ID, "needs_review", words);
            assert!(desk.posts().is_empty());
            steer_and_run(&desk, "approved");
        }
        desk.expect(ID, "done", "");
    }
}

#[test]
fn a_brief_that_holds_a_secret_or_has_no_model_goes_nowhere() {
    let (desk, studio) = scene();
    let desk = desk.with_env("HENSHUBU_LLM_KEY", "k3y-of-this-very-desk");
    drop_brief(&desk, "brief: Write about k3y-of-this-very-desk");
    desk.run().exits(1);
    desk.expect(ID, "needs_review", "secret");
    assert!(studio.asked().is_empty());

    desk.configure("");
    steer_and_run(&desk, "retry").exits(1);
    desk.expect(ID, "failed", "no language model");
}

#[test]
#[ignore = "slow"]
fn a_model_that_is_away_holds_back_briefs_and_nothing_else() {
    for status in [503, 401] {
        let (desk, studio) = scene();
        desk.configure(&(studio.settings() + "retry: {first: 20ms, longest: 1h}"));
        studio.llm.rescript(move |_| Say::Raw(status, json!({})));
        desk.drop_files("brief", &[("manifest.yaml", BRIEF.as_bytes())]);
        let _daemon = desk.watch();
        assert!(eventually(|| desk.problem("brief").contains(&status.to_string())));

        desk.drop_article(ID, "title: River", TEXT);
        desk.await_state(ID, "done");
        assert!(desk.read(&file("history.jsonl")).contains("going on without the model's prompts"));
        assert_eq!(desk.posts(), [ID]);
    }
}

#[test]
#[ignore = "slow"]
fn without_a_gpu_no_prompt_is_asked_for() {
    let (desk, studio) = scene();
    desk.configure(&studio.llm.settings());
    produce(&desk, "title: 川").exits(0);
    assert_eq!(studio.asked(), ["details"]);
}
