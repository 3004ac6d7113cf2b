//! An article folder as its author left it: manifest, front matter and text, read together.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use url::Url;

use crate::desk::secrets;
use crate::document::{self, Document};
use crate::hash::Digest;
use crate::package::edits::Seen;
use crate::package::identity::{Identity, Sketch};
use crate::package::listing::{Listing, Unresolved};
use crate::package::manifest::{Cover, Manifest, ManifestFile};
use crate::package::names::{ARTICLE, GENERATED};
use crate::problem::Problem;
use crate::yaml::values::List;
use crate::{limits, picture, text, yaml};

/// The author's side of a drop or package.
#[derive(Debug)]
pub struct Source {
    /// Its files.
    pub listing: Listing,
    /// Its manifest.
    pub manifest: ManifestFile,
    /// The manifest's keys, with the gaps filled from the front matter and a leading H1.
    pub keys: Manifest,
    /// The text of `article.md`. A brief has none until it is written.
    pub markdown: Option<String>,
    /// That text as a tree, without a heading that repeats the title.
    pub document: Document,
}

/// A place where the author asks for a picture.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference {
    /// The path or address, as written.
    pub src: String,
    file: String,
    line: Option<usize>,
}

impl Reference {
    /// Places a problem with the picture at this reference.
    pub fn blame(&self, problem: Problem) -> Problem {
        let what = format!(
            "the picture `{}`: {}",
            text::shorten(&text::one_line(&self.src), 200),
            problem.what
        );
        Problem::new(what, problem.remedy).in_file(&self.file).at_line(self.line)
    }

    /// Its address, if it is on the web.
    pub fn url(&self) -> Option<Url> {
        let absolute = if self.src.starts_with("//") {
            format!("https:{}", self.src)
        } else {
            self.src.clone()
        };
        Url::parse(&absolute).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    }
}

impl Source {
    /// Reads the folder. Pictures are not opened yet.
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        Self::of(Listing::scan(folder)?, ManifestFile::read(folder)?)
    }

    /// Reads a folder that has been listed.
    pub fn of(listing: Listing, manifest: ManifestFile) -> Result<Self, Problem> {
        let mut keys = manifest.keys()?;
        let markdown = listing.named(ARTICLE).map(|path| read_text(&listing, path)).transpose()?;
        let mut document = document::parse(markdown.as_deref().unwrap_or_default())
            .map_err(|problem| problem.in_file(ARTICLE))?;
        fill_gaps(&mut keys, &document);
        if let Some(title) = &keys.title {
            document.drop_title(title);
        }
        let source = Self { listing, manifest, keys, markdown, document };
        // Each is looked for among the files, or fetched.
        match source.pictures_in_text().get(limits::DROP_FILES) {
            Some(excess) => Err(excess.blame(Problem::new(
                format!("the text has more than {} pictures", limits::DROP_FILES),
                "Split the article",
            ))),
            None => Ok(source),
        }
    }

    /// The title, or an empty text while there is none.
    pub fn title(&self) -> &str {
        self.keys.title.as_deref().unwrap_or_default()
    }

    /// The tags.
    pub fn tags(&self) -> &[String] {
        self.keys.tags.as_deref().unwrap_or_default()
    }

    /// The hash of its keys and files. Files that are as `seen` has them are not hashed again.
    pub fn inputs(&self, seen: &Seen) -> Result<Digest, Problem> {
        Ok(seen.in_listing(&self.listing, &self.manifest)?.inputs())
    }

    /// Sets the marks of `identity` that come from the author's files.
    pub fn mark(&self, identity: &mut Identity) {
        identity.title = Identity::fold_title(&secrets::redact(self.title()));
        identity.date = self.keys.date.or(self.keys.publish_at).map(|when| when.date());
        identity.sketch = match (&self.markdown, &self.keys.brief) {
            (None, Some(brief)) => Sketch::of(brief),
            _ => Sketch::of(&self.document.plain_text()),
        };
    }

    /// The author's own cover.
    pub fn cover(&self) -> Option<Reference> {
        match &self.keys.cover {
            Some(Cover::File(src)) => Some(self.reference_in_keys("cover", src)),
            _ => None,
        }
    }

    /// The first picture of the text, if it repeats the author's cover.
    pub fn cover_in_text(&self) -> Option<Reference> {
        let cover = self.cover()?;
        self.pictures_in_text().into_iter().next().filter(|first| {
            first.src == cover.src
                || self.picture(first).is_ok_and(|bytes| self.picture(&cover) == Ok(bytes))
        })
    }

    /// The author's own illustrations, by chapter.
    pub fn illustrations(&self) -> impl Iterator<Item = (usize, Reference)> {
        let illustrations = self.keys.illustrations.iter().flatten();
        illustrations.filter_map(|wanted| {
            Some((wanted.chapter, self.reference_in_keys("illustrations", wanted.file.as_ref()?)))
        })
    }

    /// The pictures in the text, each once.
    pub fn pictures_in_text(&self) -> Vec<Reference> {
        let mut seen = HashSet::new();
        let pictures =
            self.document.pictures().into_iter().filter(|picture| seen.insert(picture.src.clone()));
        pictures
            .map(|picture| Reference {
                src: picture.src,
                file: ARTICLE.into(),
                line: Some(picture.line),
            })
            .collect()
    }

    /// Every picture that the author asks for.
    pub fn references(&self) -> Vec<Reference> {
        self.cover()
            .into_iter()
            .chain(self.illustrations().map(|(_, reference)| reference))
            .chain(self.pictures_in_text())
            .collect()
    }

    /// The bytes of a picture, from the folder or, once fetched, from the package's copy.
    pub fn picture(&self, reference: &Reference) -> Result<Vec<u8>, Problem> {
        let read = match reference.url() {
            Some(url) => std::fs::read(self.fetched(&url)),
            None => self.listing.read(self.locate(reference)?, limits::FILE_BYTES),
        };
        read.map_err(|error| {
            reference.blame(Problem::new(
                error.to_string(),
                "Make it readable, then write `state: retry`",
            ))
        })
    }

    /// Proves that a picture in the folder is whole.
    pub fn inspect(&self, reference: &Reference) -> Result<picture::Info, Problem> {
        picture::inspect(&self.picture(reference)?).map_err(|problem| reference.blame(problem))
    }

    /// Where the package keeps its copy of a picture from the web.
    pub fn fetched(&self, url: &Url) -> PathBuf {
        self.listing
            .folder()
            .join(GENERATED)
            .join("fetched")
            .join(Digest::of(url.as_str()).short(32))
    }

    /// The file in the folder that a reference means.
    pub fn locate(&self, reference: &Reference) -> Result<&str, Problem> {
        self.listing.resolve(&reference.src).map_err(|why| {
            reference.blame(match why {
                Unresolved::Missing => Problem::new(
                    "there is no such file",
                    "Add it to the folder, or correct the path",
                ),
                Unresolved::Outside => Problem::new(
                    "it lies outside the article's folder",
                    "Copy it into the folder and refer to it there",
                ),
                Unresolved::Reserved => Problem::new(
                    "it lies in a folder that the desk keeps for its own records",
                    "Move it to another, such as images/",
                ),
                Unresolved::Ambiguous(one, other) => {
                    Problem::new(format!("it could be {one} or {other}"), "Write the exact path")
                }
            })
        })
    }

    fn reference_in_keys(&self, key: &str, src: &str) -> Reference {
        let (file, line) = match yaml::line_of(self.manifest.text(), key) {
            Some(line) => (self.manifest.name(), Some(line)),
            None => (
                ARTICLE,
                self.markdown
                    .as_deref()
                    .and_then(|markdown| Some(text::line_at(markdown, markdown.find(src)?))),
            ),
        };
        Reference { src: src.to_owned(), file: file.to_owned(), line }
    }
}

fn read_text(listing: &Listing, path: &str) -> Result<String, Problem> {
    let unreadable = |error: io::Error| {
        Problem::new(error.to_string(), "Make it a readable file within that size")
    };
    listing
        .read(path, limits::ARTICLE_BYTES)
        .map_err(unreadable)
        .and_then(|bytes| text::decode(&bytes))
        .map_err(|problem| problem.in_file(path))
}

fn fill_gaps(keys: &mut Manifest, document: &Document) {
    let front = &document.front;
    let line = |text: Option<String>| {
        text.map(|text| text::one_line(&text)).filter(|text| !text.is_empty())
    };
    keys.title = line(
        keys.title.take().or_else(|| front.title.clone()).or_else(|| document.leading_title()),
    );
    keys.description = line(keys.description.take().or_else(|| front.description.clone()));
    keys.author = line(keys.author.take().or_else(|| front.author.clone()));
    // Another generator's slug need not be ASCII, and is then of no use here.
    keys.slug = keys
        .slug
        .take()
        .or_else(|| front.slug.clone().filter(|slug| super::slug::tidy(slug).is_some()));
    keys.date = keys.date.or(front.date);
    keys.cover = keys.cover.take().or_else(|| front.cover.clone().map(Cover::File));
    let tags = keys
        .tags
        .take()
        .map(|tags| tags.0)
        .or_else(|| Some(front.tags.clone()).filter(|tags| !tags.is_empty()));
    keys.tags = tags.map(|tags| List(tags.iter().map(|tag| text::one_line(tag)).collect()));
}
