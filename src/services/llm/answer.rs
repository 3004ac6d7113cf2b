//! From what a model said to its answer, without the reasoning and wrapping around it.

use serde::de::DeserializeOwned;

use super::wire::Choice;
use crate::problem::Problem;
use crate::text;

pub(super) const ENLARGE_CONTEXT: &str = "Give the model a larger context (OLLAMA_CONTEXT_LENGTH \
    for Ollama, -c for llama.cpp), then write `state: retry`";

/// Why a reply must not be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It ran into the limit on its length.
    #[error("the reply was cut off before its end")]
    CutOff,
    /// The server dropped part of the prompt and did not say so.
    #[error("the server read only part of the prompt")]
    PromptTruncated,
    /// The model, or a filter behind it, would not answer.
    #[error("the model declined: {0}")]
    Declined(String),
    /// It is empty, or not what was asked for.
    #[error("{0}")]
    Unfit(String),
}

impl Flaw {
    /// Whether asking again could give a better reply.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::CutOff | Self::Unfit(_))
    }

    /// The flaw with its remedy.
    pub fn problem(&self) -> Problem {
        let remedy = match self {
            Self::CutOff => {
                "Raise `llm.max_tokens` or the server's context, then write `state: retry`"
            }
            Self::PromptTruncated => ENLARGE_CONTEXT,
            Self::Declined(_) => "Reword the request, then write `state: retry`",
            Self::Unfit(_) => "Write `state: retry` to ask again, or set a stronger `llm.model`",
        };
        Problem::new(format!("the language model gave no usable answer: {self}"), remedy)
    }
}

/// The answer in a choice.
pub(super) fn extract(choice: &Choice, structured: bool) -> Result<String, Flaw> {
    let message = &choice.message;
    match (choice.finish_reason.as_deref(), message.refusal.as_deref()) {
        (_, Some(refusal)) if !refusal.is_empty() => {
            return Err(Flaw::Declined(text::shorten(&text::one_line(refusal), 200)));
        }
        (Some("content_filter"), _) => return Err(Flaw::Declined("a content filter".into())),
        (None | Some("stop" | "eos" | "end_turn"), _) => {}
        (Some(_), _) => return Err(Flaw::CutOff),
    }
    // LM Studio can put a structured answer where the reasoning belongs.
    let said = if structured { message.said() } else { message.content.as_deref().unwrap_or("") };
    match unfenced(after_reasoning(said)?) {
        "" => Err(Flaw::Unfit("the reply was empty".into())),
        answer => Ok(answer.to_owned()),
    }
}

/// A structured answer.
pub(super) fn parse<T: DeserializeOwned>(answer: &str) -> Result<T, Flaw> {
    serde_json::from_str(answer)
        .map_err(|error| Flaw::Unfit(format!("the reply is not the JSON asked for ({error})")))
}

/// Some chat templates open the reasoning themselves, so that only its end is in the reply. There
/// the tag ends a line, which tells it from one that an article mentions.
fn after_reasoning(said: &str) -> Result<&str, Flaw> {
    let said = said.trim();
    let answer = if said.starts_with("<think>") {
        said.split_once("</think>").ok_or(Flaw::CutOff)?.1
    } else {
        let unopened = said.split_once("</think>\n").filter(|(lead, _)| !lead.contains("<think>"));
        unopened.map_or(said, |(_, answer)| answer)
    };
    Ok(answer.trim())
}

/// The inside of a code fence that wraps the whole answer.
fn unfenced(answer: &str) -> &str {
    let inside = answer.strip_circumfix("```", "```");
    match inside.and_then(|inside| inside.split_once('\n')) {
        Some(("markdown" | "md", inside)) => inside.trim(),
        Some(("json", inside)) if !inside.contains("\n```") => inside.trim(),
        Some(("" | "text", inside)) if !inside.contains("```") => inside.trim(),
        _ => answer,
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use serde_json::{Value, json};

    use super::*;

    fn answer(message: Value, finish_reason: &str, structured: bool) -> Result<String, Flaw> {
        let choice = json!({"message": message, "finish_reason": finish_reason});
        extract(&serde_json::from_value(choice).unwrap(), structured)
    }

    #[test]
    fn reasoning_and_a_wrapping_fence_are_taken_off_and_nothing_else() {
        let read = |content| answer(json!({"content": content}), "stop", false);
        for wrapped in ["<think>hm</think>Yes", "hm\n</think>\n\nYes", "```markdown\nYes\n```\n"] {
            assert_eq!(read(wrapped).as_deref(), Ok("Yes"), "{wrapped}");
        }
        for whole in ["It ends with `</think>` there.", "```\na\n```\n\nor\n\n```\nb\n```"] {
            assert_eq!(read(whole).as_deref(), Ok(whole));
        }
        assert_eq!(read("<think>and on and on"), Err(Flaw::CutOff));
    }

    #[test]
    fn reasoning_stands_in_for_a_structured_answer_only() {
        let message = json!({"content": "", "reasoning_content": "{}"});
        assert_eq!(answer(message.clone(), "stop", true).as_deref(), Ok("{}"));
        assert_matches!(answer(message, "stop", false), Err(Flaw::Unfit(_)));
    }

    #[test]
    fn a_reply_that_did_not_end_by_itself_is_no_answer() {
        assert_eq!(answer(json!({"content": "{}"}), "length", true), Err(Flaw::CutOff));
        let refusal = json!({"content": null, "refusal": "No."});
        assert_eq!(answer(refusal, "stop", true), Err(Flaw::Declined("No.".into())));
    }
}
