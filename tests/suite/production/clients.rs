//! The language model's client against each kind of server, with no desk around it.

use std::assert_matches;
use std::time::Duration;

use henshubu::cx::Cx;
use henshubu::desk::settings::Settings;
use henshubu::services::llm::{Flaw, Llm, Prompt, Shape};
use henshubu::stop::Stop;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::standins::llm::{self, Say};

fn client(server: &llm::Llm) -> Llm {
    let settings = Settings::parse(&server.settings()).unwrap();
    Llm::new(&settings.llm.unwrap(), Some("the-key".into()))
}

fn ask(server: &llm::Llm, words: &str) -> Result<Result<String, Flaw>, Stop> {
    let cx = Cx::standalone(Duration::from_secs(30));
    Ok(client(server).text(&Prompt::new("Be brief.", words), &cx)?.answer)
}

#[test]
fn a_structured_call_sends_a_strict_schema_and_the_key() {
    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Count {
        count: Option<u32>,
    }
    let server =
        llm::Llm::start(|_| Say::Text("<think>two</think>```json\n{\"count\": 2}\n```".into()));
    let cx = Cx::standalone(Duration::from_secs(30));
    let exchange = client(&server).structured(&Prompt::new("a", "b"), &Shape::named("count"), &cx);

    assert_eq!(exchange.unwrap().answer, Ok(Count { count: Some(2) }));
    let asked = &server.asked()[0];
    assert_eq!(asked.authorization.as_deref(), Some("Bearer the-key"));
    assert_eq!(asked.body.get("temperature"), None);
    assert_eq!(
        asked.body["response_format"]["json_schema"]["schema"],
        json!({
            "type": "object", "properties": {"count": {"type": ["integer", "null"]}},
            "required": ["count"], "additionalProperties": false,
        })
    );
}

#[test]
fn a_server_that_refuses_max_tokens_gets_the_newer_name() {
    let server = llm::Llm::start(|asked| match asked.body.get("max_tokens") {
        Some(_) => Say::Raw(
            400,
            json!({"error": {"param": "max_tokens", "code": "unsupported_parameter"}}),
        ),
        None => Say::Text(asked.body["max_completion_tokens"].to_string()),
    });
    assert_eq!(ask(&server, "Hello"), Ok(Ok("8192".into())));
}

#[test]
fn a_prompt_is_known_to_be_truncated_even_by_a_little() {
    let server = llm::Llm::start(|_| Say::Text("Yes".into()));
    server.limit_context(1024);
    assert_eq!(ask(&server, &"word ".repeat(550)), Ok(Ok("Yes".into())));
    assert_eq!(ask(&server, &"word ".repeat(630)), Ok(Err(Flaw::PromptTruncated)));
    server.limit_context(700);
    assert_eq!(ask(&server, &"川".repeat(3000)), Ok(Err(Flaw::PromptTruncated)));
}

#[test]
fn a_thrifty_tokenizer_is_not_taken_for_truncation() {
    let server = llm::Llm::start(|asked| {
        let usage = json!({"prompt_tokens": asked.user.split(' ').count()});
        Say::Raw(200, json!({"choices": [{"message": {"content": "Yes"}}], "usage": usage}))
    });
    assert_eq!(ask(&server, &"internationalisation ".repeat(200)), Ok(Ok("Yes".into())));
}

#[test]
fn only_a_refusal_that_can_pass_is_waited_out() {
    let refused = |status, body: serde_json::Value| {
        ask(&llm::Llm::start(move |_| Say::Raw(status, body.clone())), "Hello").unwrap_err()
    };
    assert_matches!(refused(503, json!({"error": "Loading model"})), Stop::Outage { .. });
    assert_matches!(refused(429, json!({})), Stop::Outage { .. });
    assert_matches!(
        refused(429, json!({"error": {"code": "insufficient_quota"}})),
        Stop::Invalid(_)
    );
    let login = refused(401, json!({"error": {"message": "Wrong key: the-***"}}));
    assert!(matches!(login, Stop::Login(_)) && !login.to_string().contains("the-*"));
}
