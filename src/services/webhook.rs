//! Posting a message to Discord, Slack or a plain JSON webhook. Each address is a secret.

use std::time::Duration;

use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::http::{self, Reply};
use crate::cx::Cx;
use crate::desk::secrets::Secret;
use crate::hash::Digest;
use crate::stop::Stop;

const TIMEOUT: Duration = Duration::from_secs(10);
/// Discord's flag against link previews.
const NO_EMBEDS: u32 = 4;

/// A kind of webhook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// Discord.
    Discord,
    /// Slack.
    Slack,
    /// Any server that takes JSON.
    Json,
}

impl Channel {
    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Discord => "Discord",
            Self::Slack => "Slack",
            Self::Json => "the webhook",
        }
    }

    /// The longest text that arrives whole, in UTF-16 units.
    pub fn capacity(self) -> usize {
        if self == Self::Discord { 2000 } else { 3900 }
    }

    /// The text in a form that can make no mention and no disguised link.
    pub fn escape(self, text: &str) -> String {
        match self {
            Self::Discord => text.replace('\\', r"\\").replace('[', r"\[").replace('<', r"\<"),
            Self::Slack => html_escape::encode_text(text).into_owned(),
            Self::Json => text.to_owned(),
        }
    }

    /// One line as a heading.
    pub fn heading(self, line: &str) -> String {
        let line = self.escape(line);
        match self {
            Self::Discord => format!("**{}**", line.replace('*', r"\*")),
            Self::Slack => format!("*{line}*"),
            Self::Json => line,
        }
    }

    fn secret(self) -> Secret {
        match self {
            Self::Discord => Secret::DiscordWebhook,
            Self::Slack => Secret::SlackWebhook,
            Self::Json => Secret::Webhook,
        }
    }
}

/// A webhook whose address is set.
#[derive(Debug)]
pub struct Webhook {
    /// Its kind.
    pub channel: Channel,
    address: SecretString,
}

impl Webhook {
    /// Every webhook whose address can be had. One that cannot must not silence the others, so a
    /// broken secrets file is for the caller to report.
    pub fn configured() -> Vec<Self> {
        let find =
            |channel: Channel| Some(Self { channel, address: channel.secret().get().ok()?? });
        [Channel::Discord, Channel::Slack, Channel::Json].into_iter().filter_map(find).collect()
    }

    /// Changes when the address does, and is too short to give it away.
    pub fn fingerprint(&self) -> String {
        Digest::of(self.address.expose_secret()).short(4)
    }

    /// Posts `text`, which is escaped already. The plain webhook also gets `data`. A refusal that
    /// waiting will not mend is [`Stop::Invalid`].
    pub fn post(&self, text: &str, data: &impl Serialize, cx: &Cx) -> Result<(), Stop> {
        let url = Url::parse(self.address.expose_secret()).ok();
        let mut url = url
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or_else(|| self.refusal("has an address that does not begin with https://"))?;
        let body = match self.channel {
            Channel::Discord => {
                // Otherwise Discord answers before it knows whether it kept the message.
                url.query_pairs_mut().append_pair("wait", "true");
                json!({"content": text, "allowed_mentions": {"parse": []}, "flags": NO_EMBEDS})
            }
            Channel::Slack => json!({"text": text, "unfurl_links": false, "unfurl_media": false}),
            Channel::Json => json!({"text": text, "alerts": data}),
        };
        let request = http::request(Method::POST, url)?.json(&body);
        let reply = http::send(self.channel.name(), request, TIMEOUT, cx)?;
        // The reply's body is never quoted: an error page may repeat a part of the address.
        match reply.status.as_u16() {
            200..300 => Ok(()),
            408 | 429 | 500.. => Err(Stop::Outage {
                reason: format!("{} answered {}", self.channel.name(), reply.status),
                retry_after: asked_wait(&reply).or_else(|| reply.retry_after(cx)),
            }),
            _ => Err(self.refusal(&format!("answered {}", reply.status))),
        }
    }

    fn refusal(&self, what: &str) -> Stop {
        Stop::invalid(
            format!("{} {what}", self.channel.name()),
            format!("Put a working address in {}", self.channel.secret().variable()),
        )
    }
}

/// The wait that Discord names in the body of a 429.
fn asked_wait(reply: &Reply) -> Option<Duration> {
    let body: serde_json::Value = reply.json().ok()?;
    Duration::try_from_secs_f64(body["retry_after"].as_f64()?).ok()
}
