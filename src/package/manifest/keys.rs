//! The author's keys.

use std::fmt;

use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::problem::Problem;
use crate::target::Target;
use crate::yaml;
use crate::yaml::values::{List, When};

/// What an author may say about an article. Front matter fills what is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    /// Required, unless article.md gives one (front matter, a leading H1) or `brief` is set.
    pub title: Option<String>,
    /// The last part of the address, in ASCII. Default: from the folder's name, else a short hash.
    pub slug: Option<String>,
    /// A sentence or two for lists and previews. Default: the opening of the text.
    pub description: Option<String>,
    /// Default: when first published. It tells the parts of a daily series apart.
    pub date: Option<When>,
    /// Who dropped it, for the audit log.
    pub author: Option<String>,
    /// Chooses the look of the pictures, from the desk's model ledger.
    pub genre: Option<String>,
    /// Tags.
    pub tags: Option<List<String>>,
    /// Where to publish. Default: all that the desk has configured.
    pub targets: Option<List<Target>>,
    /// A picture's path, or a prompt for one. Default: the desk makes one.
    pub cover: Option<Cover>,
    /// Pictures to show under chapter headings. `[]` means none.
    pub illustrations: Option<Vec<Illustration>>,
    /// What to write, in place of article.md.
    pub brief: Option<String>,
    /// The earliest time of publication. With no offset it is in the desk's time zone.
    pub publish_at: Option<When>,
    /// In a drop: the id of the package that this is a new revision of.
    #[serde(skip_serializing_if = "always")]
    pub replaces: Option<String>,
    /// What concerns note alone.
    pub note: Option<NoteOptions>,
    /// What concerns Substack alone.
    pub substack: Option<SubstackOptions>,
    /// The author's own; kept, never read.
    #[serde(skip_serializing_if = "always")]
    meta: Unread,
    /// The desk's. In a drop, `held` or any word that is not a state keeps the article back.
    #[serde(skip_serializing_if = "always")]
    state: Unread,
    /// The desk's: it changes with each write by the desk.
    #[serde(skip_serializing_if = "always")]
    rev: Unread,
    /// The desk's: what happened and what to do.
    #[serde(skip_serializing_if = "always")]
    problem: Unread,
    /// The desk's: when it tries again.
    #[serde(skip_serializing_if = "always")]
    retry_at: Unread,
    /// The desk's: where the article can be read.
    #[serde(skip_serializing_if = "always")]
    urls: Unread,
    /// The desk's: which workflow the package follows. A drop can only be an article.
    #[serde(skip_serializing_if = "always")]
    kind: Unread,
}

impl Manifest {
    /// Reads a manifest's text. The caller names the file.
    pub fn parse(source: &str) -> Result<Self, Problem> {
        yaml::refuse_cut_values(source, &["title", "description", "tags", "brief"])?;
        let mut manifest: Self = yaml::read(source)?;
        let Self { title, slug, description, author, genre, brief, replaces, .. } = &mut manifest;
        for text in [title, slug, description, author, genre, brief, replaces] {
            *text = text.take().map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        }
        Ok(manifest)
    }

    /// The hash of the keys that are set, so that a key added in a later version changes no hash.
    pub fn digest(&self) -> Digest {
        let mut keys = serde_json::to_value(self).expect("a manifest has only text keys");
        if let Some(keys) = keys.as_object_mut() {
            keys.retain(|_, value| !value.is_null());
        }
        keys.sort_all_objects();
        Digest::of_json(&keys)
    }
}

/// These keys are no part of a revision, so they stay out of its hash.
fn always<T>(_: &T) -> bool {
    true
}

/// A value that is allowed and not looked at.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(with = "serde_json::Value", inline)]
struct Unread;

impl<'de> Deserialize<'de> for Unread {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        IgnoredAny::deserialize(deserializer).map(|_| Self)
    }
}

/// Where the cover comes from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Cover {
    /// A picture in the folder, or its address.
    File(String),
    /// A picture to draw.
    Drawn {
        /// What it shows, in English.
        prompt: Option<String>,
        /// Default: derived from the package.
        seed: Option<u64>,
    },
}

impl<'de> Deserialize<'de> for Cover {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Drawn {
            prompt: Option<String>,
            seed: Option<u64>,
        }
        struct PathOrPrompt;
        impl<'de> Visitor<'de> for PathOrPrompt {
            type Value = Cover;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a picture's path, or {prompt: ..., seed: ...}")
            }

            fn visit_str<E>(self, path: &str) -> Result<Cover, E> {
                Ok(Cover::File(path.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Cover, A::Error> {
                let Drawn { prompt, seed } = Drawn::deserialize(MapAccessDeserializer::new(map))?;
                Ok(Cover::Drawn { prompt, seed })
            }
        }
        deserializer.deserialize_any(PathOrPrompt)
    }
}

/// A picture under a chapter's heading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Illustration {
    /// The chapter, counted from 1.
    pub chapter: usize,
    /// A picture in the folder, in place of a prompt.
    pub file: Option<String>,
    /// What to draw, in English.
    pub prompt: Option<String>,
    /// Default: derived from the package.
    pub seed: Option<u64>,
    /// Shown under the picture.
    pub caption: Option<String>,
}

/// What concerns note alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NoteOptions {
    /// The account's magazines to add it to, by name or key.
    pub magazines: List<String>,
}

/// What concerns Substack alone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SubstackOptions {
    /// Default: `description`.
    pub subtitle: Option<String>,
    /// The publication's section, by name.
    pub section: Option<String>,
    /// Who may read it. Any but `everyone` needs an explicit `targets`.
    pub audience: Audience,
    /// `false` turns email off for this article. Only the owner's settings can turn it on.
    pub send_email: Option<bool>,
}

/// Who may read a Substack post.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Audience {
    /// Anyone.
    #[default]
    Everyone,
    /// Paying subscribers.
    OnlyPaid,
    /// Free subscribers.
    OnlyFree,
    /// Founding members.
    Founding,
}
