//! Having the model write a reply, once more if a guard objects, and adding what only code may write.

use std::collections::HashSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Case;
use super::ledger::Ledger;
use super::meeting::{self, Language, Phrases, Plan};
use super::thread::{Author, wording};
use crate::cx::Cx;
use crate::guard::reply::{self as guard, Hit};
use crate::hash::Digest;
use crate::package::Package;
use crate::problem::Problem;
use crate::services::calendar::Interval;
use crate::services::llm::{Call, Llm, Prompt, Shape};
use crate::stop::Stop;
use crate::{durable, record, text};

/// The reply, which the owner may edit.
pub const FILE: &str = "reply.txt";
const RECORD: &str = "generated/reply.json";

/// How many of the latest messages the model is shown, and how much of each.
const MESSAGES: usize = 12;
const MESSAGE_CHARS: usize = 3000;
/// The most that the model may write.
const REPLY_CHARS: usize = 1500;
/// So many characters in a row from the instructions are a quotation of them.
const QUOTATION: usize = 32;

/// How a reply came about.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Draft {
    /// The wording that the desk put in `reply.txt`.
    pub written: Digest,
    /// What it says about a meeting.
    pub meeting: Plan,
    /// What speaks against it, beyond what its text shows to the guards.
    pub doubts: Vec<String>,
    calls: Vec<Call>,
}

impl Draft {
    /// The record in a package's folder. A reply that the owner wrote has an empty one.
    pub fn read(folder: &Path) -> std::io::Result<Self> {
        Ok(record::read(&folder.join(RECORD))?.unwrap_or_default())
    }
}

/// What the model is asked for.
#[derive(Debug, Deserialize, JsonSchema)]
struct Answer {
    reply: String,
    wants_meeting: bool,
    chosen_time: usize,
}

pub(super) fn run(case: &Case<'_>, package: &mut Package, cx: &Cx) -> Result<(), Stop> {
    if package.folder().join(FILE).exists() {
        return Ok(());
    }
    let (thread, zone) = (&case.thread, case.zone());
    let offered = meeting::offered(thread, &Ledger::read(case.desk)?, &zone);
    let mut draft = Draft::default();
    let answer = write(case, &offered, &mut draft, package, cx)?;

    let chosen = answer.chosen_time.checked_sub(1).filter(|&index| index < offered.len());
    if chosen.is_some() || answer.wants_meeting {
        draft.meeting = Plan::make(case, chosen.map(|index| offered[index]), cx)?;
    }
    let said: Vec<_> = thread.unanswered().iter().map(|message| message.text.as_str()).collect();
    if chosen.is_some_and(|index| !meeting::singles_out(&said.join("\n"), &offered, index, &zone)) {
        draft.doubts.push("a choice of time that the client's words do not bear out".into());
    }

    let phrases = Phrases::load(&case.desk.templates(), Language::of(thread))?;
    let paragraphs = [
        Some(answer.reply.trim().to_owned()),
        draft.meeting.paragraph(&phrases, thread, &zone),
        case.settings.disclosure.as_ref().map(|line| line.trim().to_owned()),
    ];
    let reply = paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    draft.written = wording(&reply);
    record::write(&package.folder().join(RECORD), &draft)?;
    durable::write(&package.folder().join(FILE), reply + "\n")?;
    package.log("drafted the reply");
    Ok(package.acknowledge_files()?)
}

/// The model's first answer if nothing speaks against it, or else its second, whatever does.
fn write(
    case: &Case<'_>,
    offered: &[Interval],
    draft: &mut Draft,
    package: &Package,
    cx: &Cx,
) -> Result<Answer, Stop> {
    let settings = case.desk.settings().llm.as_ref().ok_or_else(|| {
        Problem::new(
            "there is no model to draft with",
            "Add `llm` to the settings, or write reply.txt yourself, then `retry`",
        )
    })?;
    let llm = Llm::with_stored_key(settings)?;
    let instructions = prompt(case, offered, &[])?.system.replace(&case.settings.profile, "");
    let mut ask = |objections: &[String]| {
        let exchange = llm.structured(
            &prompt(case, offered, objections)?,
            &Shape::<Answer>::named("reply"),
            cx,
        )?;
        draft.calls.push(exchange.call);
        Ok::<_, Stop>(exchange.answer)
    };
    let objections = match ask(&[])? {
        Ok(answer) => {
            // The model gets the rules' names only: its own words may echo the client's, and would
            // come back to it as instructions.
            let broken =
                guard::check_draft(&answer.reply).into_iter().map(|hit| hit.rule.to_string());
            let objections: Vec<_> = broken.chain(faults(&answer.reply, &instructions)).collect();
            if objections.is_empty() {
                return Ok(answer);
            }
            objections
        }
        Err(_) => vec!["anything but one short, complete JSON object".into()],
    };
    package.log(format!("asked for a second draft, without {}", objections.join("; ")));
    let answer = ask(&objections)?.map_err(|flaw| flaw.problem())?;
    draft.doubts = faults(&answer.reply, &instructions);
    Ok(answer)
}

fn prompt(case: &Case<'_>, offered: &[Interval], objections: &[String]) -> Result<Prompt, Problem> {
    let (messages, language) = (&case.thread.messages, Language::of(&case.thread));
    let latest = messages[messages.len().saturating_sub(MESSAGES)..].iter().map(|message| {
        let from = if message.author == Author::Owner { "freelancer" } else { "client" };
        json!({"from": from, "name": message.sender, "text": text::shorten(&message.text, MESSAGE_CHARS)})
    });
    let context = json!({
        "name": case.settings.name,
        "profile": case.settings.profile,
        "language": language,
        "objections": objections,
        "messages": serde_json::Value::from_iter(latest).to_string(),
        "offered": Vec::from_iter(offered.iter().map(|&slot| language.label(slot, &case.zone()))),
    });
    Prompt::from_template(&case.desk.templates(), "reply", &context)
}

/// What is wrong in a model's text, though not in the desk's or the owner's.
fn faults(reply: &str, instructions: &str) -> Vec<String> {
    let letters =
        |text: &str| text::fold(text).chars().filter(|c| c.is_alphanumeric()).collect::<Vec<_>>();
    let instructions = letters(instructions);
    let passages: HashSet<_> = instructions.windows(QUOTATION).collect();
    let quotes = letters(reply).windows(QUOTATION).any(|passage| passages.contains(passage));
    [
        guard::find_date(reply).map(|Hit { rule, .. }| format!("{rule} in the model's own words")),
        quotes.then(|| "a quotation of the model's instructions".into()),
        reply.trim().is_empty().then(|| "an empty text from the model".into()),
        (reply.chars().count() > REPLY_CHARS)
            .then(|| format!("more than {REPLY_CHARS} characters")),
    ]
    .into_iter()
    .flatten()
    .collect()
}
