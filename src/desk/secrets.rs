//! Secrets come from the environment, or from a private file in the user's configuration folder.
//! They are read at each use, so that a new one takes effect at once, and never live in the desk.

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::{env, fs, io};

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};

use crate::files::{Stamp, optional};
use crate::problem::Problem;
use crate::{credentials, durable, text};

/// A secret that the desk can use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secret {
    /// note's session cookie.
    NoteSession,
    /// Substack's session cookie.
    SubstackSid,
    /// The language model's API key.
    LlmKey,
    /// A Discord webhook's address.
    DiscordWebhook,
    /// A Slack webhook's address.
    SlackWebhook,
    /// A plain JSON webhook's address.
    Webhook,
    /// What a board that listens beyond loopback asks for.
    BoardToken,
    /// The password of the mailbox that receives notification mail.
    ImapPassword,
    /// Secret iCalendar addresses, separated by spaces.
    Calendars,
}

impl Secret {
    /// Every secret.
    pub const ALL: [Self; 9] = [
        Self::NoteSession,
        Self::SubstackSid,
        Self::LlmKey,
        Self::DiscordWebhook,
        Self::SlackWebhook,
        Self::Webhook,
        Self::BoardToken,
        Self::ImapPassword,
        Self::Calendars,
    ];

    /// Its name in the environment and in the file.
    pub fn variable(self) -> &'static str {
        match self {
            Self::NoteSession => "HENSHUBU_NOTE_SESSION",
            Self::SubstackSid => "HENSHUBU_SUBSTACK_SID",
            Self::LlmKey => "HENSHUBU_LLM_KEY",
            Self::DiscordWebhook => "HENSHUBU_DISCORD_WEBHOOK",
            Self::SlackWebhook => "HENSHUBU_SLACK_WEBHOOK",
            Self::Webhook => "HENSHUBU_WEBHOOK",
            Self::BoardToken => "HENSHUBU_BOARD_TOKEN",
            Self::ImapPassword => "HENSHUBU_IMAP_PASSWORD",
            Self::Calendars => "HENSHUBU_CALENDARS",
        }
    }

    /// Its value in the environment, which wins over the file.
    pub fn in_environment(self) -> Option<SecretString> {
        env::var(self.variable())
            .ok()
            .map(|value| value.trim().to_owned())
            .filter(|value| !value.is_empty())
            .map(Into::into)
    }

    /// Its value, if it is set.
    pub fn get(self) -> Result<Option<SecretString>, Problem> {
        match self.in_environment() {
            Some(value) => Ok(Some(value)),
            None => Ok(in_force()?.remove(self.variable())),
        }
    }

    /// Stores a value in the file, keeping its other lines.
    pub fn store(self, value: &SecretString) -> io::Result<()> {
        let old = text::decode(&optional(fs::read(file()))?.unwrap_or_default())
            .map_err(io::Error::other)?;
        let others = old
            .lines()
            .filter(|line| assignment(line).is_none_or(|(name, _)| name != self.variable()));
        let new = format!("{}={}", self.variable(), text::one_line(value.expose_secret()));
        durable::write_private(
            &file(),
            others.chain([new.as_str()]).flat_map(|line| [line, "\n"]).collect::<String>(),
        )
    }
}

/// henshubu's folder among the user's configuration. It also holds the browser profile.
pub fn folder() -> PathBuf {
    dirs::config_dir().unwrap_or_else(env::temp_dir).join("henshubu")
}

/// The file of `NAME=value` lines.
pub fn file() -> PathBuf {
    folder().join("secrets.env")
}

/// What is wrong with the file, if anything.
pub fn fault() -> Option<Problem> {
    stored().err()
}

/// Changes whenever the file does.
pub fn stamp() -> Stamp {
    Stamp::at(&file())
}

/// The text with the desk's own secrets, and anything that looks like a credential, taken out.
/// Whatever is stored, logged or sent about a failure goes through here.
pub fn redact(text: &str) -> String {
    let redacted = known_values()
        .iter()
        .fold(text.to_owned(), |text, value| text.replace(value.expose_secret(), "[redacted]"));
    credentials::redact(&redacted)
}

/// Where in `text` one of the desk's own secrets first stands.
pub fn find_in(text: &str) -> Option<usize> {
    known_values().iter().filter_map(|value| text.find(value.expose_secret())).min()
}

/// Each secret as it might be quoted: whole, percent-decoded, and an address by its path alone.
fn known_values() -> Vec<SecretString> {
    /// Anything shorter would match ordinary words.
    const SHORTEST: usize = 8;
    let stored = in_force().unwrap_or_default().into_values();
    let mut forms = Vec::new();
    for value in Secret::ALL.into_iter().filter_map(Secret::in_environment).chain(stored) {
        let value = value.expose_secret();
        forms.extend([
            value.to_owned(),
            percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned(),
        ]);
        for address in value.split_whitespace().filter_map(|word| url::Url::parse(word).ok()) {
            forms.push(address.to_string());
            forms.extend(Some(address.path().to_owned()).filter(|path| path.len() >= 3 * SHORTEST));
        }
    }
    forms.into_iter().filter(|form| form.len() >= SHORTEST).map(Into::into).collect()
}

/// The file's values or, while it is broken, those that this process last read.
fn in_force() -> Result<BTreeMap<String, SecretString>, Problem> {
    static LAST_SOUND: Mutex<Option<BTreeMap<String, SecretString>>> = Mutex::new(None);
    let mut last = LAST_SOUND.lock();
    stored()
        .inspect(|values| *last = Some(values.clone()))
        .or_else(|problem| last.clone().ok_or(problem))
}

fn stored() -> Result<BTreeMap<String, SecretString>, Problem> {
    let path = file();
    let problem = |what: &str, remedy: String| Problem::new(what, remedy).in_file(&path);
    let unreadable =
        |error: io::Error| problem(&error.to_string(), "Make it readable by you".into());
    let Some(bytes) = optional(fs::read(&path)).map_err(unreadable)? else {
        return Ok(BTreeMap::new());
    };
    if path.metadata().map_err(unreadable)?.permissions().mode() & 0o077 != 0 {
        return Err(problem(
            "other users can read it",
            format!("Run: chmod 600 '{}'", path.display()),
        ));
    }
    let source = text::decode(&bytes).map_err(|problem| problem.in_file(&path))?;
    let mut values = BTreeMap::new();
    for (index, line) in source.lines().map(str::trim).enumerate() {
        match assignment(line) {
            _ if line.is_empty() || line.starts_with('#') => {}
            Some((_, "")) => {}
            Some((name, value)) if Secret::ALL.iter().any(|secret| secret.variable() == name) => {
                values.insert(name.to_owned(), value.into());
            }
            // The line may be a bare secret, so none of it is repeated.
            other => {
                let meant = other
                    .and_then(|(name, _)| text::nearest(name, Secret::ALL.map(Secret::variable)));
                let remedy = format!("Write it as {}=value", meant.unwrap_or("HENSHUBU_NAME"));
                return Err(problem("this line sets no known secret", remedy).at_line(index + 1));
            }
        }
    }
    Ok(values)
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    Some((name.trim(), value.trim().trim_matches(['"', '\''])))
}
