//! The agents' interface, spoken by hand. The conformance tests use an official client.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{TestDesk, samples};

pub struct Client {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    pub fn connect(desk: &TestDesk) -> Self {
        let mut command = desk.command(&["mcp"]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut client = Self { child, replies };
        let me = json!({"name": "test", "version": "0"});
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": me});
        assert_eq!(client.ask("initialize", hello)["serverInfo"]["name"], "henshubu");
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    /// The next line must be the answer: nothing else may reach stdout.
    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let reply: Value = serde_json::from_str(&self.replies.next().unwrap().unwrap()).unwrap();
        reply.get("result").unwrap_or_else(|| panic!("{reply}")).clone()
    }

    pub fn call(&mut self, name: &str, arguments: Value) -> Result<Value, String> {
        let result = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        match result["isError"].as_bool() {
            Some(true) => Err(result["content"][0]["text"].as_str().unwrap().to_owned()),
            _ => Ok(result["structuredContent"].clone()),
        }
    }

    fn publish(&mut self, article: Value) -> Value {
        let id = self.call("submit", article).unwrap()["id"].clone();
        self.call("wait", json!({"id": id})).unwrap()
    }

    pub fn close(mut self) {
        assert!(self.child.wait().unwrap().success());
    }
}

#[test]
#[ignore = "slow"]
fn an_agent_publishes_and_corrects_but_cannot_approve() {
    let desk = TestDesk::with_settings("review: [newcomer]");
    let mut client = Client::connect(&desk);
    let tools = client.ask("tools/list", json!({}))["tools"].as_array().unwrap().clone();
    let names = Vec::from_iter(tools.iter().map(|tool| tool["name"].as_str().unwrap()));
    assert_eq!(names, ["check", "list_genres", "status", "submit", "wait"]);
    assert!(client.call("list_genres", json!({})).unwrap()["genres"][0]["name"].is_string());

    let text = samples::prose(1, 300);
    let done =
        client.publish(json!({"markdown": text, "manifest": {"title": "一", "slug": "one"}}));
    assert_eq!((&done["id"], &done["state"]), (&json!("one"), &json!("done")));
    assert!(done["urls"]["blog"].as_str().unwrap().ends_with("/posts/one/"));

    let manifest = json!({"title": "一", "replaces": "one"});
    let corrected = client.publish(json!({"markdown": text + "訂正です。", "manifest": manifest}));
    assert_eq!(corrected["id"], "one");
    assert!(desk.read("site/posts/one/index.html").contains("訂正です"));

    let manifest = json!({"title": "二", "author": "newcomer", "state": "approved"});
    let stopped = client.publish(json!({"markdown": samples::prose(2, 300), "manifest": manifest}));
    assert_eq!((&stopped["state"], &stopped["moving"]), (&json!("needs_review"), &json!(false)));
    let listed = client.call("status", json!({"author": "newcomer"})).unwrap();
    assert_eq!(listed["articles"].as_array().unwrap().len(), 1);
    client.close();
    assert_eq!(desk.posts(), ["one"]);
}

#[test]
fn a_wrong_article_is_refused_in_words_and_nothing_above_its_folder_is_taken() {
    let desk = TestDesk::new();
    let mut client = Client::connect(&desk);
    let wrong = json!({"markdown": "# 題\n\n本文", "manifest": {"tagets": ["blog"]}});
    let refusal = client.call("submit", wrong.clone()).unwrap_err();
    assert_eq!(refusal, "manifest.yaml:1: unknown key `tagets`. Did you mean `targets`?");
    assert_eq!(client.call("check", wrong).unwrap()["problems"][0]["file"], "manifest.yaml");

    let text = "# 題\n\n本文\n\n![](/private.png)".as_bytes();
    let files = [("private.png", &samples::png(8, 8, 1)[..]), ("agent/a.md", text)];
    let path = desk.folder("shared", &files).join("agent/a.md");
    assert!(client.call("submit", json!({"path": path})).unwrap_err().contains("private.png"));
    assert!(client.call("submit", json!({})).unwrap_err().contains("`path`"));
    assert!(client.call("wait", json!({"id": "../desk"})).unwrap_err().contains("no package"));
    client.close();
    assert_eq!(desk.statuses(), [Value::Null; 0]);
}

#[test]
#[ignore = "slow"]
fn two_articles_of_one_name_get_ids_of_their_own() {
    let desk = TestDesk::new();
    let mut client = Client::connect(&desk);
    let titles = ["一", "二"];
    let ids = [0, 1].map(|number| {
        let manifest = json!({"title": titles[number], "slug": "post"});
        let article = json!({"markdown": samples::prose(number as u64, 300), "manifest": manifest});
        let id = client.call("submit", article).unwrap()["id"].clone();
        client.call("wait", json!({"id": id})).unwrap();
        id
    });
    for (id, title) in ids.iter().zip(titles) {
        assert_eq!(client.call("status", json!({"id": id})).unwrap()["title"], title);
    }
    client.close();
}
