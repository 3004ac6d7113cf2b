//! Several alerts as the text of one message. Pure.

use std::collections::BTreeMap;

use super::Alert;
use crate::desk::settings::notify::Event;
use crate::services::webhook::Channel;
use crate::text;

const TITLE_CHARS: usize = 100;
const PROBLEM_CHARS: usize = 700;
/// Room for the last line, which counts what did not fit.
const RESERVE: usize = 240;

/// As many of `alerts` as fit, and then a count of the others and of `overflow`.
pub fn compose(channel: Channel, alerts: &[Alert], overflow: &BTreeMap<Event, usize>) -> String {
    let (mut parts, mut left_out) = (Vec::new(), overflow.clone());
    let mut room = channel.capacity() - RESERVE;
    for alert in alerts {
        let mut forms = [PROBLEM_CHARS, PROBLEM_CHARS / 5].map(|it| show(channel, alert, it));
        let length = |form: &String| form.encode_utf16().count() + 2;
        match forms.iter_mut().find(|form| length(form) <= room) {
            Some(form) => {
                room -= length(form);
                parts.push(std::mem::take(form));
            }
            None => *left_out.entry(alert.event).or_default() += 1,
        }
    }
    if !left_out.is_empty() {
        let counts = left_out.iter().map(|(event, count)| format!("{count} {}", event.word()));
        let counts = Vec::from_iter(counts).join(", ");
        parts.push(format!("And {counts}. `henshubu status` lists them."));
    }
    parts.join("\n\n")
}

fn show(channel: Channel, alert: &Alert, problem_chars: usize) -> String {
    let label = match alert.event {
        Event::Login => "🔑 Login",
        Event::Failed => "❌ Failed",
        Event::NeedsReview => "👀 Needs review",
        Event::Outage => "🔌 Outage",
        Event::Stuck => "⏳ Stuck",
        Event::Limits => "📈 Near a limit",
        Event::Digest => "🗞️ Digest",
        Event::Reply => "💬 Reply",
        Event::Done => "✅ Done",
    };
    let heading = format!("{label}: {}", text::shorten(&alert.title, TITLE_CHARS));
    let id = alert.id.iter().filter(|id| !alert.title.ends_with(*id));
    let id = id.map(|id| format!("package: {}", text::one_line(id)));
    let problem = alert.problem.iter().map(|problem| abridge(problem, problem_chars));
    let urls = alert.urls.iter().map(|(target, url)| format!("{target}: {url}"));
    let lines = id.chain(problem).chain(urls).map(|line| channel.escape(&line));
    Vec::from_iter([channel.heading(&heading)].into_iter().chain(lines)).join("\n")
}

/// Cuts from the middle, because a problem ends with its remedy.
fn abridge(problem: &str, limit: usize) -> String {
    let Some(excess) = problem.chars().count().checked_sub(limit) else { return problem.into() };
    let end: String = problem.chars().skip(excess + limit / 2).collect();
    text::shorten(problem, limit / 2) + &end
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_burst_fits_and_keeps_its_remedy_and_its_count() {
        let problem = format!("{} Do this", "<&[😀".repeat(2000));
        let alerts = vec![Alert::new(Event::Failed, "*<&".repeat(100), problem); 50];
        for channel in [Channel::Discord, Channel::Slack, Channel::Json] {
            let text = compose(channel, &alerts, &[(Event::Done, 7)].into());
            assert!(text.encode_utf16().count() <= channel.capacity());
            let shown = text.matches("Do this").count();
            assert!(shown > 0 && text.contains(&format!("And {} failed, 7 done", 50 - shown)));
        }
    }
}
