//! The manifest as a file that people and the desk both write.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;
use serde::Deserialize;

use super::{Manifest, Rev};
use crate::files::{Doing, read_beneath};
use crate::hash::Digest;
use crate::package::names::{self, Role};
use crate::package::state::{Command, State};
use crate::problem::Problem;
use crate::yaml::edit::{self, Value};
use crate::{durable, limits, text, yaml};

/// The manifest's usual name.
pub const FILE: &str = "manifest.yaml";
/// The names that it may have, in any letter case.
pub const NAMES: [&str; 2] = [FILE, "manifest.yml"];
/// The keys that the desk writes.
pub const DESK_KEYS: [&str; 5] = ["state", "rev", "problem", "retry_at", "urls"];

const BOM: &str = "\u{FEFF}";

/// What the desk shows in its keys, apart from `rev`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Shown {
    /// `state`.
    pub state: State,
    /// `problem`.
    pub problem: Option<String>,
    /// `retry_at`.
    pub retry_at: Option<Timestamp>,
    /// `urls`.
    pub urls: BTreeMap<String, String>,
}

/// The keys that steer or sort a package. They are read even when the author's keys are wrong.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Steering {
    state: Option<String>,
    rev: Option<String>,
    kind: Option<String>,
    replaces: Option<String>,
    author: Option<String>,
}

/// A manifest as it was read.
#[derive(Debug, Clone)]
pub struct ManifestFile {
    folder: PathBuf,
    name: String,
    bytes: Vec<u8>,
    text: String,
    steering: Steering,
}

impl ManifestFile {
    /// Reads the manifest in `folder`. It is an error if there is not exactly one, if it has a sync
    /// conflict copy, or if it is not YAML.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let name = find(folder)?;
        let bytes = read_beneath(folder, &name, limits::YAML_BYTES).map_err(|error| {
            Problem::new(error.to_string(), "Make it a readable file within that size")
                .in_file(&name)
        })?;
        let text = text::decode(&bytes).map_err(|problem| problem.in_file(&name))?;
        let steering = yaml::read(&text).map_err(|problem| problem.in_file(&name))?;
        Ok(Self { folder: folder.to_owned(), name, bytes, text, steering })
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Who saved it last, as far as its owner tells.
    pub fn saved_by(&self) -> String {
        let owner = self.folder.join(&self.name).metadata().map(|file| file.uid());
        match owner {
            Ok(uid) if uid != rustix::process::geteuid().as_raw() => format!("user {uid}"),
            _ => std::env::var("USER").unwrap_or_else(|_| "the owner".into()),
        }
    }

    /// The hash of the whole file.
    pub fn digest(&self) -> Digest {
        Digest::of(&self.bytes)
    }

    /// The author's keys.
    pub fn keys(&self) -> Result<Manifest, Problem> {
        Manifest::parse(&self.text).map_err(|problem| problem.in_file(&self.name))
    }

    /// Places a problem at the line of `key`.
    pub fn blame(&self, key: &str, problem: Problem) -> Problem {
        problem.in_file(&self.name).at_line(yaml::line_of(&self.text, key))
    }

    /// The word in `state`.
    pub fn word(&self) -> Option<&str> {
        given(&self.steering.state)
    }

    /// Why a drop with this manifest is held, if it is: for `held`, or any word that is not a state.
    pub fn held_in_drop(&self) -> Option<Problem> {
        let command = Command::named(self.word()?);
        let what = format!("`state: {}` holds it", command.word());
        let problem = self.blame("state", Problem::new(what, "Remove that line to publish it"));
        matches!(command, Command::Hold | Command::Unknown(_)).then_some(problem)
    }

    /// Refuses a `kind` that no drop may have.
    pub fn refuse_other_kinds(&self) -> Result<(), Problem> {
        match given(&self.steering.kind).filter(|kind| text::fold(kind) != "article") {
            Some(_) => {
                Err(self
                    .blame("kind", Problem::new("a drop can only be an article", "Remove `kind`")))
            }
            None => Ok(()),
        }
    }

    /// The `replaces` key.
    pub fn replaces(&self) -> Option<&str> {
        given(&self.steering.replaces)
    }

    /// The `author` key.
    pub fn author(&self) -> Option<&str> {
        given(&self.steering.author)
    }

    /// The `rev` key.
    pub fn rev(&self) -> Option<Rev> {
        Rev::parse(self.steering.rev.as_deref()?)
    }

    /// The command that a person has written, given that the desk last wrote `state` to the package
    /// `id`. A stale buffer in which `state` is untouched holds none, unless it says `held`.
    pub fn command(&self, id: &str, state: State) -> Option<Command> {
        let word = self.word()?;
        let is_the_desks = State::named(word).is_some_and(|named| {
            let once_written = self.rev().is_some_and(|rev| rev.was_written_with(id, named));
            named == state || (once_written && named != State::Held)
        });
        (!is_the_desks).then(|| Command::named(word))
    }

    /// The text without `keys`.
    pub fn without(&self, keys: &[&str]) -> Result<String, Problem> {
        self.edited(&keys.iter().map(|&key| (key, None)).collect::<Vec<_>>())
    }

    /// The text with the desk's keys set.
    pub fn showing(&self, shown: &Shown, rev: &Rev) -> Result<String, Problem> {
        let values = [
            Some(Value::Text(shown.state.to_string())),
            Some(Value::Text(rev.to_string())),
            shown.problem.clone().map(Value::Text),
            shown.retry_at.map(|at| Value::Text(format!("{at:.0}"))),
            (!shown.urls.is_empty()).then(|| Value::Map(shown.urls.clone())),
        ];
        self.edited(&DESK_KEYS.into_iter().zip(values).collect::<Vec<_>>())
    }

    /// The text with a person's command in `state`.
    pub fn commanding(&self, command: &Command) -> Result<String, Problem> {
        // `held` over `held` would be no edit, and the desk's own hold could then end by itself.
        let is_held = self.word().and_then(State::named) == Some(State::Held);
        let word = if is_held && *command == Command::Hold { "hold" } else { command.word() };
        self.edited(&[("state", Some(Value::Text(word.to_owned())))])
    }

    /// The text after `changes`, once it is certain that the author's keys read as before.
    fn edited(&self, changes: &[(&str, Option<Value>)]) -> Result<String, Problem> {
        let text =
            edit::apply(&self.text, changes).map_err(|problem| problem.in_file(&self.name))?;
        let meaning = |text: &str| Manifest::parse(text).ok().map(|keys| keys.digest());
        let has_taken = |read: Steering| {
            let holds = |key, got: Option<String>| {
                changes.iter().all(|(changed, value)| {
                    *changed != key || got.clone().map(Value::Text) == *value
                })
            };
            holds("state", read.state) && holds("rev", read.rev)
        };
        if text != self.text
            && !(yaml::read(&text).is_ok_and(has_taken) && meaning(&text) == meaning(&self.text))
        {
            let what = "the desk cannot write its keys here without disturbing others";
            return Err(Problem::new(what, "Write the manifest as plain `key: value` lines")
                .in_file(&self.name));
        }
        Ok(text)
    }

    /// Writes `text`, unless someone has saved the file since it was read. Says whether it did.
    pub fn replace(&self, text: &str) -> io::Result<bool> {
        durable::replace_if_unchanged(
            &self.folder.join(&self.name),
            &self.bytes,
            self.encode(text).as_bytes(),
        )
    }

    /// Changes the file's time, which has a running desk look at the package.
    pub fn touch(&self) -> io::Result<()> {
        let path = self.folder.join(&self.name);
        File::open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()))
            .doing("touch", &path)
    }

    /// `text` with the byte-order mark, if the file had one.
    pub fn encode(&self, text: &str) -> String {
        let mark = if self.bytes.starts_with(BOM.as_bytes()) { BOM } else { "" };
        format!("{mark}{text}")
    }
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|word| !word.is_empty())
}

fn find(folder: &Path) -> Result<String, Problem> {
    let unreadable = |error: io::Error| {
        Problem::new(format!("cannot read {}: {error}", folder.display()), "Make it readable")
    };
    let mut found = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name().to_string_lossy().into_owned();
        if names::is_manifest(&name) {
            found.push(name);
        } else if name.to_ascii_lowercase().starts_with("manifest")
            && names::role(&name) == Role::Conflict
        {
            return Err(Problem::new(
                "the manifest has a sync conflict copy",
                "Merge the two, then delete this one",
            )
            .in_file(name));
        }
    }
    found.sort();
    match <[String; 1]>::try_from(found) {
        Ok([name]) => Ok(name),
        Err(none) if none.is_empty() => {
            Err(Problem::new("there is no manifest", "Add one; it may be empty").in_file(FILE))
        }
        Err(several) => Err(Problem::new(
            format!("there are two manifests, {}", several.join(" and ")),
            "Keep one",
        )
        .in_file(FILE)),
    }
}
