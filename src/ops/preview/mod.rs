//! An article that is being written, read again whenever one of its files is saved.

mod sample;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

pub(super) use self::sample::Sampler;
use super::check::Report;
use super::gather::{self, Reach};
use crate::desk::Desk;
use crate::desk::settings::Settings;
use crate::files::Stamp;
use crate::hash::Digest;
use crate::limits;
use crate::problem::Problem;
use crate::targets::blog::Sample;

/// Follows one folder or Markdown file.
#[derive(Debug)]
pub struct Preview {
    path: PathBuf,
    sampler: Sampler,
    view: View,
}

/// The article as it was last read.
#[derive(Debug, Clone)]
pub struct View {
    /// Differs whenever the files do.
    pub version: Digest,
    /// The desk, under its latest sound settings.
    pub desk: Desk,
    /// What `check` would say.
    pub report: Arc<Report>,
    /// The last text that could be read, so that a slip does not blank the page.
    pub sample: Option<Arc<Sample>>,
}

impl Preview {
    /// Starts to follow `path`, which must exist.
    pub fn new(desk: Desk, path: &Path) -> Result<Self, Problem> {
        path.metadata().map_err(|error| gather::not_an_article(error).in_file(path))?;
        let view = View { version: Digest::of(""), desk, report: Arc::default(), sample: None };
        Ok(Self { path: path.to_owned(), sampler: Sampler::default(), view })
    }

    /// What is followed.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The article as its files have it now.
    pub fn view(&mut self) -> View {
        // Taken first, so that a save during the reading leads to another.
        let version = Digest::of_json(&self.stamp());
        if version != self.view.version {
            self.view.report = self.read().unwrap_or_else(Report::from).into();
            self.view.version = version;
        }
        self.view.clone()
    }

    fn read(&mut self) -> Result<Report, Problem> {
        self.view.desk = self.view.desk.reopened()?;
        let gathered = gather::gather(&self.path, &std::env::temp_dir(), Reach::Above)?;
        let source = gathered.source()?;
        let report = Report::on(&self.view.desk, &gathered, &source);
        self.view.sample = Some(self.sampler.sample(&self.view.desk, source)?.into());
        Ok(report)
    }

    /// Covers the article, the pictures near a lone file, and the desk's settings and templates.
    fn stamp(&self) -> Stamp {
        let root = self.view.desk.root();
        let path = gather::whole_article(&self.path).unwrap_or_else(|_| self.path.clone());
        let path = path.canonicalize().unwrap_or(path);
        let own = if path.is_dir() {
            stamp_below(&path, |_| true)
        } else {
            let is_picture = |file: &Path| {
                mime_guess::from_path(file).first().is_some_and(|kind| kind.type_() == "image")
            };
            Stamp::at(&path).and(stamp_below(path.parent().unwrap_or(&path), is_picture))
        };
        own.and(Settings::stamp(root)).and(stamp_below(&root.join("templates"), |_| true))
    }
}

fn stamp_below(folder: &Path, counts: impl Fn(&Path) -> bool) -> Stamp {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    (WalkDir::new(folder).into_iter().filter_entry(is_visible).flatten())
        .take(limits::DROP_FILES)
        .filter(|entry| entry.file_type().is_file() && counts(entry.path()))
        .map(|entry| Stamp::at(entry.path()))
        .fold(Stamp::default(), Stamp::and)
}
