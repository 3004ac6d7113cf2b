//! The agents' interface under the official MCP client, and service files under their own parsers.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::standins::note::{NoteStandin, SESSION};
use crate::standins::substack::{SID, SubstackStandin};
use crate::support::{TestDesk, finish, samples, tools};

fn python() -> Command {
    Command::new(tools::install("mcp").join("bin/python"))
}

#[test]
#[ignore = "conformance"]
fn the_official_python_client_submits_an_article_and_gets_its_urls() {
    let (note, substack) = (NoteStandin::start(), SubstackStandin::start());
    let desk = TestDesk::with_settings(&(note.settings() + &substack.settings(false)))
        .with_browser()
        .with_env("HENSHUBU_NOTE_SESSION", SESSION)
        .with_env("HENSHUBU_SUBSTACK_SID", SID);
    let article = json!({"markdown": samples::prose(1, 1000), "manifest": {"title": "公式の客"}});
    let (server, mut client) = (desk.command(&["mcp"]), python());
    client.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/conformance/mcp_client.py"));
    client.arg(server.get_program()).arg(article.to_string()).current_dir(desk.root());
    for (name, value) in server.get_envs() {
        match value {
            Some(value) => client.env(name, value),
            None => client.env_remove(name),
        };
    }

    let answer = finish(client).exits(0).json();
    assert_eq!(answer["state"], "done", "{answer:#}");
    assert_eq!(
        Vec::from_iter(answer["urls"].as_object().unwrap().keys()),
        ["blog", "note", "substack"]
    );
    assert_eq!((note.site().published().len(), substack.site().published().len()), (1, 1));
}

#[test]
#[ignore = "conformance"]
fn a_launch_agent_is_a_property_list_whatever_the_folder_is_called() {
    let desk = TestDesk::new();
    let folder = desk.folder("R&D <編集部>", &[("henshubu.yaml", b"")]).canonicalize().unwrap();
    let folder = folder.to_str().unwrap();
    let read = |more: &[&str]| {
        let install = ["service", "install", "--manager", "launchd", "--json", "--desk", folder];
        let installed = desk.henshubu(&[&install, more].concat()).exits(0).json();
        let mut python = python();
        let script =
            "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
        python.args(["-c", script, installed["files"][0]["path"].as_str().unwrap()]);
        finish(python).exits(0).json()
    };
    let (daemon, timed) = (read(&[]), read(&["--every", "12h"]));
    assert_eq!(
        (&daemon["ProgramArguments"][5], &daemon["KeepAlive"]),
        (&json!(folder), &json!(true))
    );
    let times = json!([{"Hour": 0, "Minute": 0}, {"Hour": 12, "Minute": 0}]);
    assert_eq!((&timed["StartCalendarInterval"], timed.get("KeepAlive")), (&times, None));
}
