//! `site build`: the built-in blog afresh, from what is published or from a folder of articles.

use std::path::{Path, PathBuf};
use std::{fs, io};

use url::Url;

use super::preview::Sampler;
use super::wiring;
use crate::article::slug;
use crate::article::source::Source;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::files::Doing;
use crate::hash::Digest;
use crate::package::names::{self, ARTICLE, Role};
use crate::package::state::Command;
use crate::problem::Problem;
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::blog::{self, Built, Sample};

/// Renders the published revisions afresh and pushes the result, or with `out` writes it there.
pub fn rebuild(desk: &Desk, out: Option<&Path>, cx: &Cx) -> Result<Built, Stop> {
    desk.create_folders()?;
    let _held = Lock::new(desk, Target::Blog.name()).wait("site build", cx)?;
    blog::rebuild(desk, &local_url(desk), out, cx)
}

/// Builds a site in `out` from the article folders in `from`. Nothing is published.
pub fn trial(desk: &Desk, from: &Path, out: &Path, cx: &Cx) -> Result<Built, Stop> {
    let folders = folders_in(from).doing("read", from)?;
    if folders.is_empty() {
        return Err(Stop::invalid(
            format!("{} has no folders in it", from.display()),
            "Give --from the folder that holds the articles' folders",
        ));
    }
    let read = |folder: &Path| {
        sample(desk, folder).map_err(|problem| {
            let file = folder.join(problem.file.as_deref().unwrap_or_default());
            problem.in_file(file)
        })
    };
    blog::trial((desk, &local_url(desk)), &folders, read, out, cx)
}

fn local_url(desk: &Desk) -> Url {
    wiring::local_blog(desk, desk.settings().listen).public
}

fn folders_in(parent: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(parent)? {
        let entry = entry?;
        let is_content = names::role(&entry.file_name().to_string_lossy()) == Role::Content;
        folders.extend((is_content && entry.file_type()?.is_dir()).then(|| entry.path()));
    }
    folders.sort();
    Ok(folders)
}

/// The article in `folder`, or `None` if it is marked as private.
fn sample(desk: &Desk, folder: &Path) -> Result<Option<Sample>, Problem> {
    let source = Source::read(folder)?;
    let command = source.manifest.word().map(Command::named);
    if source.document.front.private.is_some()
        || matches!(command, Some(Command::Hold | Command::Withdraw | Command::Unknown(_)))
    {
        return Ok(None);
    }
    if source.markdown.is_none() {
        return Err(Problem::new("it is missing", "Add it, or move the folder").in_file(ARTICLE));
    }

    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let slug = slug::tidy(source.keys.slug.as_deref().unwrap_or(&name));
    let has_cover = source.cover().is_some();
    let mut sample = Sampler::default().sample(desk, source)?;
    let Sample { heading, pictures, files, .. } = &mut sample;
    heading.slug = slug.unwrap_or_else(|| Digest::of(&*name).short(10));
    if heading.title.is_empty() {
        heading.title = name.into_owned();
    }
    // A front page of blanks would say little about a theme.
    if !has_cover {
        heading.cover = None;
        files.retain(|file, _| pictures.values().any(|picture| picture.file == *file));
    }
    Ok(Some(sample))
}
