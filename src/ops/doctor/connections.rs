//! The services that a desk has been told of.

use super::{Finding, Verdict};
use crate::article::illustrate::probe::{self, Probed};
use crate::article::ledger::Ledger;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::problem::Problem;
use crate::services::llm::Llm;
use crate::services::webhook::Webhook;
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::account::Probe;
use crate::targets::{self, blog};
use crate::{alerts, reply};

/// The right to push, and the host's limits.
pub fn blog(desk: &Desk, cx: &Cx) -> Vec<Finding> {
    let found = match &desk.settings().blog {
        Some(blog) => format!("can push to {}", blog.destination()),
        None => format!("local, in {}", desk.local_site().display()),
    };
    let limit = |(share, problem): (blog::Share, Problem)| match share.is_high() {
        true => Finding::new("blog limits", Verdict::Warning, problem),
        false => Finding::new("blog limits", Verdict::Ok, problem.what),
    };
    let limits = alerts::limits(desk, cx.now()).into_iter().map(limit);
    [Finding::of("blog", blog::probe(desk, cx).map(|()| found))].into_iter().chain(limits).collect()
}

/// The login on note.
pub fn note(desk: &Desk, live: bool, cx: &Cx) -> Vec<Finding> {
    let Some(settings) = &desk.settings().note else { return Vec::new() };
    let draft = live.then_some(|| targets::note::probe_live(settings, cx));
    site(desk, Target::Note, targets::note::probe(settings, None, cx), draft, cx)
}

/// The login on Substack.
pub fn substack(desk: &Desk, live: bool, cx: &Cx) -> Vec<Finding> {
    let Some(settings) = &desk.settings().substack else { return Vec::new() };
    let draft = live.then_some(|| targets::substack::probe_live(settings, cx));
    site(desk, Target::Substack, targets::substack::probe(settings, None, cx), draft, cx)
}

fn site(
    desk: &Desk,
    target: Target,
    probed: Result<Probe, Stop>,
    try_draft: Option<impl FnOnce() -> Result<(), Stop>>,
    cx: &Cx,
) -> Vec<Finding> {
    let login = probed.as_ref().map(|probe| format!("logged in as {}", probe.account));
    let mut findings = vec![Finding::of(target.name(), login)];
    let Ok(probe) = probed else { return findings };
    if probe.wants_challenge {
        let what = "publishing asks for a challenge at present. The desk prepares each draft, and \
                    tells you to press Publish yourself";
        findings.push(Finding::new(target.name(), Verdict::Warning, what));
    }
    if let Some(try_draft) = try_draft {
        let tried = Lock::new(desk, target.name()).wait("doctor", cx).and_then(|_turn| try_draft());
        let found = "a private draft with a picture was made, read back and deleted";
        findings.push(Finding::of(&format!("{target} draft"), tried.map(|()| found)));
    }
    findings
}

/// The ledger, each server, and each genre's checkpoint on it.
pub fn comfyui(desk: &Desk, cx: &Cx) -> Vec<Finding> {
    let ledger = Ledger::load(&desk.templates()).map(|ledger| ledger.genres().count());
    let mut findings = vec![Finding::of("ledger", ledger.map(|count| format!("{count} genres")))];
    let servers = desk.settings().comfyui.iter().flat_map(|comfyui| comfyui.servers.iter());
    for (address, number) in servers.zip(1..) {
        let (part, probed) = (format!("comfyui-{number}"), probe::server(desk, address, cx));
        let found =
            probed.as_ref().map(|probed| format!("ComfyUI {} at {address}", probed.version));
        findings.push(Finding::of(&part, found));
        let Ok(Probed { genres, .. }) = probed else { continue };
        let draws_some = genres.iter().any(|(_, fault)| fault.is_none());
        let lacking = if draws_some { Verdict::Warning } else { Verdict::Failed };
        findings.extend(genres.iter().map(|(genre, fault)| match fault {
            None => Finding::new(&part, Verdict::Ok, format!("can draw `{genre}`")),
            Some(fault) => Finding::new(&part, lacking, format!("cannot draw `{genre}`: {fault}")),
        }));
    }
    findings
}

/// The language model.
pub fn llm(desk: &Desk, cx: &Cx) -> Vec<Finding> {
    let Some(settings) = &desk.settings().llm else { return Vec::new() };
    let probed = Llm::with_stored_key(settings).map_err(Stop::from).and_then(|llm| llm.probe(cx));
    let found = format!("{} answers at {}", settings.model, settings.base_url);
    vec![Finding::of("llm", probed.map(|()| found))]
}

/// The crowdsourcing site, the mailbox and the calendars. `replies doctor` has the particulars.
pub fn replies(desk: &Desk, cx: &Cx) -> Vec<Finding> {
    let Some(settings) = &desk.settings().replies else { return Vec::new() };
    let faults = reply::doctor::examine(desk, settings, None, cx).into_iter().filter(|it| !it.ok);
    let faults = Vec::from_iter(faults.map(|it| format!("{}: {}", it.name, it.found))).join("; ");
    let probed = match faults.as_str() {
        "" => Ok("the site's messages can be read"),
        _ => Err(format!("{faults}. `henshubu replies doctor` shows more")),
    };
    vec![Finding::of("replies", probed)]
}

/// Each webhook. Only a message that arrives proves one.
pub fn webhooks(desk: &Desk, cx: &Cx) -> Vec<Finding> {
    let webhooks = Webhook::configured();
    if webhooks.is_empty() {
        let what = "no webhook is set, so trouble will not find you. Set HENSHUBU_DISCORD_WEBHOOK, \
                    HENSHUBU_SLACK_WEBHOOK or HENSHUBU_WEBHOOK";
        return vec![Finding::new("notifications", Verdict::Warning, what)];
    }
    let name = desk.root().file_name().unwrap_or_default().to_string_lossy();
    let text = format!("henshubu doctor: notifications of the desk `{name}` arrive here.");
    let test = |webhook: &Webhook| {
        let posted = webhook.post(&webhook.channel.escape(&text), &[(); 0], cx);
        let found = format!("{} took a test message", webhook.channel.name());
        Finding::of("notifications", posted.map(|()| found))
    };
    webhooks.iter().map(test).collect()
}
