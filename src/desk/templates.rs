//! The files in `templates/`: compiled in, and overridden one by one by a desk's own.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use crate::files::optional;
use crate::problem::Problem;
use crate::text;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Where templates are looked up. The default has only the built-in ones.
#[derive(Debug, Clone, Default)]
pub struct Templates {
    overrides: Option<PathBuf>,
}

impl Templates {
    /// The built-in templates under those in `folder`.
    pub fn overridden_by(folder: PathBuf) -> Self {
        Self { overrides: Some(folder) }
    }

    /// The file `name`, such as `site/style.css`.
    pub fn bytes(&self, name: &str) -> Result<Cow<'static, [u8]>, Problem> {
        let own = self
            .overrides
            .as_ref()
            .map_or(Ok(None), |folder| optional(fs::read(folder.join(name))));
        let problem = |what: String, remedy| {
            Problem::new(what, remedy).in_file(Path::new("templates").join(name))
        };
        match own.map_err(|error| problem(error.to_string(), "Make it readable, or remove it"))? {
            Some(bytes) => Ok(bytes.into()),
            None => BUILT_IN.get_file(name).map(|file| file.contents().into()).ok_or_else(|| {
                problem("there is no such template".into(), "Add it, or correct its name")
            }),
        }
    }

    /// The file `name` as text.
    pub fn text(&self, name: &str) -> Result<String, Problem> {
        text::decode(&self.bytes(name)?)
            .map_err(|problem| problem.in_file(Path::new("templates").join(name)))
    }

    /// The names of all files below `folder`, built in or the desk's own, apart from hidden ones.
    pub fn list(&self, folder: &str) -> BTreeSet<String> {
        let mut paths = Vec::new();
        let mut folders: Vec<_> = BUILT_IN.get_dir(folder).into_iter().collect();
        while let Some(folder) = folders.pop() {
            paths.extend(folder.files().map(|file| file.path().to_owned()));
            folders.extend(folder.dirs());
        }
        if let Some(root) = &self.overrides {
            let own = WalkDir::new(root.join(folder))
                .into_iter()
                .flatten()
                .filter(|entry| entry.file_type().is_file());
            paths.extend(
                own.filter_map(|entry| entry.path().strip_prefix(root).ok().map(Path::to_owned)),
            );
        }
        paths
            .iter()
            .map(|path| path.display().to_string())
            .filter(|name| !name.contains("/."))
            .collect()
    }
}
