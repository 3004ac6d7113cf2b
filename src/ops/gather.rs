//! Making an article folder out of a folder or a lone Markdown file, as a person keeps them.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io, iter};

use tempfile::TempDir;
use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use crate::article::source::{Reference, Source};
use crate::package::listing::{self, Listing, Unresolved};
use crate::package::manifest;
use crate::package::names::{self, ARTICLE, Role};
use crate::problem::Problem;
use crate::{durable, files, intake, limits, text};

/// Where pictures may be gathered from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The article's own folder.
    Beside,
    /// The folders above it too, for paths such as `/images/a.png`. For a person's own files.
    Above,
}

/// An article folder in a temporary place, which is removed with this.
#[derive(Debug)]
pub struct Gathered {
    /// The name that the drop should have.
    pub name: String,
    /// The folder.
    pub folder: TempDir,
    /// The file that became its `article.md`.
    original: PathBuf,
}

impl Gathered {
    /// Reads it as the desk would.
    pub fn source(&self) -> Result<Source, Problem> {
        Source::read(self.folder.path()).map_err(|problem| self.locate(problem))
    }

    /// Has a problem name the file that its author knows.
    pub fn locate(&self, problem: Problem) -> Problem {
        match problem.file.clone() {
            Some(file) if file == ARTICLE => problem.in_file(&self.original),
            Some(file) if self.folder.path().join(&file).exists() => {
                problem.in_file(self.original.with_file_name(file))
            }
            _ => problem,
        }
    }
}

/// Gathers `path` into a new hidden folder within `parent`. A problem with the article itself is
/// left for [`Gathered::source`] to find.
pub fn gather(path: &Path, parent: &Path, reach: Reach) -> Result<Gathered, Problem> {
    let path = &whole_article(path)?;
    let failed = |error| not_an_article(error).in_file(path);
    let absolute = path.canonicalize().map_err(failed)?;
    let folder =
        tempfile::Builder::new().prefix(durable::TEMP_PREFIX).tempdir_in(parent).map_err(failed)?;
    let (home, original) = if absolute.is_dir() {
        let listing = Listing::scan(&absolute).map_err(|problem| Problem {
            file: problem.file.as_ref().map(|file| path.join(file).display().to_string()),
            ..problem
        })?;
        listing.require_settled().map_err(|problem| problem.in_file(path))?;
        listing.copy_to(folder.path()).map_err(failed)?;
        let text = text_among(listing.paths()).unwrap_or(ARTICLE);
        files::optional(fs::rename(folder.path().join(text), folder.path().join(ARTICLE)))
            .map_err(failed)?;
        (absolute.as_path(), path.join(text))
    } else {
        let home = absolute.parent().unwrap_or(&absolute);
        let bytes = files::read_beneath(
            home,
            absolute.file_name().unwrap_or_default(),
            limits::ARTICLE_BYTES,
        )
        .map_err(failed)?;
        durable::write(&folder.path().join(ARTICLE), bytes).map_err(failed)?;
        (home, path.to_owned())
    };
    if !Listing::scan(folder.path())?.paths().any(names::is_manifest) {
        durable::write(
            &folder.path().join(manifest::FILE),
            "# What is not said here comes from article.md.\n",
        )
        .map_err(failed)?;
    }
    if let Ok(source) = Source::read(folder.path()) {
        gather_pictures(&source, home, reach).map_err(failed)?;
    }
    Ok(Gathered { name: name_of(&absolute), folder, original })
}

/// The problem with a path that was given for an article and cannot be read.
pub(super) fn not_an_article(error: io::Error) -> Problem {
    Problem::new(error.to_string(), "Name an article's folder or a Markdown file")
}

/// The folder, if `path` names the text of one that has a manifest, and otherwise `path` itself.
/// Without its manifest, a text could go out that was to be held, or was for paying readers.
pub fn whole_article(path: &Path) -> Result<PathBuf, Problem> {
    let linked = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
    for file in iter::once(path).chain(linked.as_deref()).filter(|file| file.is_file()) {
        let folder = file.parent().filter(|parent| !parent.is_empty()).unwrap_or(Path::new("."));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let beside: Vec<_> = (entries.filter_map(|entry| entry.file_name().into_string().ok()))
            .filter(|name| names::role(name) == Role::Content)
            .collect();
        let Some(manifest) = beside.iter().find(|name| names::is_manifest(name)) else { continue };
        if text_among(beside.iter().map(String::as_str)).map(OsStr::new) == file.file_name() {
            return Ok(folder.to_owned());
        }
        let what = format!("it is unclear whether the {manifest} beside it is meant for it");
        let remedy = format!("If so, name it {ARTICLE}. If not, move it to another folder");
        return Err(Problem::new(what, remedy).in_file(file));
    }
    Ok(path.to_owned())
}

/// The text among a folder's files: `article.md`, or else the only Markdown file, such as `index.md`.
pub fn text_among<'a>(paths: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let is_text = |path: &&str| !path.contains('/') && path.to_ascii_lowercase().ends_with(".md");
    match Vec::from_iter(paths.filter(is_text)).as_slice() {
        [only] => Some(only),
        texts => texts.iter().copied().find(|text| text.eq_ignore_ascii_case(ARTICLE)),
    }
}

fn name_of(path: &Path) -> String {
    let own = if path.is_dir() { path.file_name() } else { path.file_stem() }
        .unwrap_or_default()
        .to_string_lossy();
    let says_nothing =
        !path.is_dir() && ["index", "article", "readme"].contains(&text::fold(&own).as_str());
    let name = path
        .parent()
        .and_then(Path::file_name)
        .filter(|_| says_nothing)
        .map_or(own, |folder| folder.to_string_lossy());
    let name = name.trim_start_matches('.');
    let is_usable = !name.is_empty() && intake::is_drop(name) && names::role(name) == Role::Content;
    if is_usable { name.to_owned() } else { "article".into() }
}

fn gather_pictures(source: &Source, home: &Path, reach: Reach) -> io::Result<()> {
    let nearby = LazyCell::new(|| files_by_name(home));
    let find = |path: &str| {
        let forms = [path.to_owned(), path.nfd().collect()];
        // Obsidian names a picture alone, wherever it is kept.
        let by_name = || forms.iter().find_map(|form| nearby.get(OsStr::new(form)));
        find_served(&forms, home, reach).or_else(|| Some((home, by_name()?.clone())))
    };
    let is_missing = |reference: &&Reference| {
        reference.url().is_none()
            && source.listing.resolve(&reference.src) == Err(Unresolved::Missing)
    };
    for reference in source.references().iter().filter(is_missing) {
        let spellings = listing::spellings(&reference.src).unwrap_or_default();
        let found = spellings.iter().find_map(|spelling| Some((spelling, find(spelling)?)));
        if let Some((spelling, (folder, path))) = found {
            let bytes = files::read_beneath(folder, path, limits::FILE_BYTES)?;
            durable::write(&source.listing.folder().join(spelling), bytes)?;
        }
    }
    Ok(())
}

/// The file that a site generator would serve at one of `paths`, as a folder and the path within it.
fn find_served<'a>(paths: &[String], home: &'a Path, reach: Reach) -> Option<(&'a Path, PathBuf)> {
    let roots = home.ancestors().take(if reach == Reach::Above { usize::MAX } else { 1 });
    roots
        .flat_map(|root| ["", "static", "public"].map(|served| (root, Path::new(served))))
        .flat_map(|(root, served)| paths.iter().map(move |path| (root, served.join(path))))
        .find(|(root, path)| root.join(path).is_file())
}

/// The first file of each name near the top of `home`, by its path there.
fn files_by_name(home: &Path) -> HashMap<OsString, PathBuf> {
    let entries = WalkDir::new(home).min_depth(1).max_depth(3).sort_by_file_name().into_iter();
    let visible = entries
        .filter_entry(|entry| names::role(&entry.file_name().to_string_lossy()) == Role::Content);
    let mut files = HashMap::new();
    for entry in visible.flatten().take(limits::DROP_FILES * 10) {
        if let Ok(path) = entry.path().strip_prefix(home) {
            files.entry(entry.file_name().to_owned()).or_insert_with(|| path.to_owned());
        }
    }
    files
}
