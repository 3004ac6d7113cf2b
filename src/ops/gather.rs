//! Making an article folder out of a folder or a lone Markdown file, as a person keeps them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::article::source::Source;
use crate::package::listing::{self, Listing, Unresolved};
use crate::package::manifest;
use crate::package::names::{self, ARTICLE, Role};
use crate::problem::Problem;
use crate::{durable, files, limits, text};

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
    let failed = |error: io::Error| {
        Problem::new(error.to_string(), "Name an article's folder or a Markdown file").in_file(path)
    };
    let absolute = path.canonicalize().map_err(failed)?;
    let folder =
        tempfile::Builder::new().prefix(durable::TEMP_PREFIX).tempdir_in(parent).map_err(failed)?;
    let (home, original) = if absolute.is_dir() {
        let listing = Listing::scan(&absolute).map_err(|problem| Problem {
            file: problem.file.as_ref().map(|file| path.join(file).display().to_string()),
            ..problem
        })?;
        listing.copy_to(folder.path()).map_err(failed)?;
        let text = text_of(&listing).unwrap_or(ARTICLE);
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

/// The text of a folder: its `article.md`, or else its only Markdown file, such as `index.md`.
pub fn text_of(listing: &Listing) -> Option<&str> {
    let mut texts = listing
        .paths()
        .filter(|path| !path.contains('/') && path.to_ascii_lowercase().ends_with(".md"));
    listing.named(ARTICLE).or_else(|| texts.next().filter(|_| texts.next().is_none()))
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
    if crate::intake::is_drop(name) && names::role(name) == Role::Content && !name.is_empty() {
        name
    } else {
        "article"
    }
    .to_owned()
}

fn gather_pictures(source: &Source, home: &Path, reach: Reach) -> io::Result<()> {
    for reference in source.references() {
        let is_missing = reference.url().is_none()
            && source.listing.resolve(&reference.src) == Err(Unresolved::Missing);
        let spellings =
            listing::spellings(&reference.src).ok().filter(|_| is_missing).unwrap_or_default();
        let found = spellings
            .iter()
            .find_map(|spelling| Some((spelling, find_picture(spelling, home, reach)?)));
        if let Some((spelling, (folder, path))) = found {
            durable::write(
                &source.listing.folder().join(spelling),
                files::read_beneath(folder, path, limits::FILE_BYTES)?,
            )?;
        }
    }
    Ok(())
}

/// A picture's file, as a folder and the path within it.
fn find_picture<'a>(path: &str, home: &'a Path, reach: Reach) -> Option<(&'a Path, PathBuf)> {
    use unicode_normalization::UnicodeNormalization;
    let roots = home.ancestors().take(if reach == Reach::Above { usize::MAX } else { 1 });
    let forms = [path.to_owned(), path.nfd().collect()];
    // Site generators serve `/images/a.png` from one of these folders.
    let places =
        |root| ["", "static", "public"].into_iter().map(move |served| (root, Path::new(served)));
    let mut candidates = roots
        .flat_map(places)
        .flat_map(|(root, served)| forms.iter().map(move |form| (root, served.join(form))));
    candidates.find(|(root, path): &(&Path, PathBuf)| root.join(path).is_file()).or_else(|| {
        // Obsidian names a picture alone, wherever it is kept.
        let nearby = WalkDir::new(home).max_depth(3).sort_by_file_name().into_iter();
        let visible = nearby.filter_entry(|entry| {
            entry.depth() == 0 || names::role(&entry.file_name().to_string_lossy()) == Role::Content
        });
        let named = visible
            .flatten()
            .take(limits::DROP_FILES * 10)
            .find(|entry| forms.iter().any(|form| entry.file_name() == form.as_str()))?;
        Some((home, named.path().strip_prefix(home).ok()?.to_owned()))
    })
}
