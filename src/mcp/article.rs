//! An article as an agent gives it: by its path, or in the call itself.

use std::path::{Path, PathBuf};
use std::{fs, io};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::hash::Digest;
use crate::package::manifest::{self, Manifest};
use crate::package::names::ARTICLE;
use crate::problem::Problem;
use crate::stop::Stop;

/// Give `path`, or else `markdown` and `manifest`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Article {
    /// The absolute path of an article's folder or Markdown file, with its pictures beside it.
    path: Option<PathBuf>,
    /// The article's text. Leave it out if the manifest has a `brief`.
    markdown: Option<String>,
    /// The keys of its manifest.
    #[schemars(with = "Option<Manifest>")]
    manifest: Option<Map<String, Value>>,
}

impl Article {
    /// Calls `work` with a path to the article. One that came in the call is on disk meanwhile.
    pub fn with_path<T>(&self, work: impl FnOnce(&Path) -> T) -> Result<T, Stop> {
        match (&self.path, self.markdown.is_some() || self.manifest.is_some()) {
            (Some(path), false) => Ok(work(path)),
            (None, true) => {
                let scratch = tempfile::tempdir()?;
                Ok(work(&self.write_into(scratch.path())?))
            }
            _ => Err(Stop::invalid(
                "an article is given in exactly one way",
                "Pass `path` alone, or else `markdown` and `manifest`",
            )),
        }
    }

    /// Keeps the name of a passing folder out of a problem.
    pub fn relocate(&self, problem: &mut Problem) {
        if let (None, Some(file)) = (&self.path, &mut problem.file) {
            *file = file.rsplit('/').next().unwrap_or(file).to_owned();
        }
    }

    fn write_into(&self, scratch: &Path) -> io::Result<PathBuf> {
        let keys = self.manifest.clone().unwrap_or_default();
        let is_name = |slug: &&str| {
            (1..=100).contains(&slug.len())
                && slug.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        let slug = keys.get("slug").and_then(Value::as_str).filter(is_name);
        let hash = || Digest::of_json(&(&self.markdown, &keys)).short(8);
        let folder = scratch.join(slug.map_or_else(hash, str::to_owned));
        fs::create_dir(&folder)?;
        let yaml = serde_yaml::to_string(&keys).map_err(io::Error::other)?;
        fs::write(folder.join(manifest::FILE), if keys.is_empty() { "#\n" } else { &yaml })?;
        self.markdown.iter().try_for_each(|text| fs::write(folder.join(ARTICLE), text))?;
        Ok(folder)
    }
}
