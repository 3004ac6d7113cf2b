//! `init`, `service install` and `schema`.

use std::fs;

use crate::support::TestDesk;

#[test]
fn init_makes_a_missing_folder_and_never_touches_its_settings_again() {
    let desk = TestDesk::new();
    let made = desk.henshubu(&["init", "--desk", "new/desk", "--note", "@Me", "--json"]).exits(0);
    assert_eq!(made.json()["next"][0], "henshubu login note");
    assert!(desk.path("new/desk/inbox").is_dir());

    let settings = desk.read("new/desk/henshubu.yaml");
    let again = desk.henshubu(&["init", "--desk", "new/desk", "--substack", "me"]).exits(0);
    assert!(again.stderr.contains("not applied"));
    assert_eq!(desk.read("new/desk/henshubu.yaml"), settings);

    desk.henshubu(&["init", "--desk", "plain"]).exits(0);
    desk.henshubu(&["status", "--desk", "plain"]).exits(0);
}

#[test]
fn init_writes_nothing_for_a_wrong_answer_or_a_credential() {
    let desk = TestDesk::new();
    let init = |repo, layout| {
        let blog = ["--blog-repo", repo, "--blog-url", "blog.example.com", "--blog-layout", layout];
        desk.henshubu(&[&["init", "--desk", "new"], &blog[..]].concat()).exits(2).stderr
    };
    assert!(init("blog.git", "jekyll").contains("is not a layout"));
    let refusal = init("https://me:hunter2@git.example.com/b.git", "site");
    assert!(refusal.contains("credential") && !refusal.contains("hunter2"));
    assert!(!desk.path("new").exists());
}

#[test]
fn a_service_replaces_the_timer_of_the_same_desk_and_holds_no_secret() {
    let desk = TestDesk::new().with_env("HENSHUBU_LLM_KEY", "only-in-this-shell");
    let install = |more: &[&str]| {
        let arguments = [&["service", "install", "--manager", "systemd", "--json"], more].concat();
        desk.henshubu(&arguments).exits(0)
    };
    let shown = install(&["--every", "15m", "--print"]);
    assert!(shown.stderr.contains("does not see this shell's HENSHUBU_LLM_KEY"));
    assert!(!shown.stdout.contains("only-in-this-shell"));
    let path = |index: usize| shown.json()["files"][index]["path"].as_str().unwrap().to_owned();
    assert!(fs::metadata(path(0)).is_err());

    install(&["--every", "15m"]);
    assert!(fs::read_to_string(path(0)).unwrap().contains("Type=oneshot"));
    assert!(fs::read_to_string(path(1)).unwrap().contains("OnCalendar=*:0/15\n"));

    install(&[]);
    assert!(fs::read_to_string(path(0)).unwrap().contains("\"watch\" \"--desk\""));
    assert!(fs::metadata(path(1)).is_err());
}

#[test]
fn the_schemas_name_each_key_and_refuse_others() {
    let desk = TestDesk::new();
    for (file, key) in [("manifest", "publish_at"), ("settings", "notify")] {
        let schema = desk.henshubu(&["schema", file]).exits(0).json();
        assert!(schema["properties"][key]["description"].is_string());
        assert_eq!(schema["additionalProperties"], false);
    }
}
