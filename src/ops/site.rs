//! `site build`: the built-in blog afresh, from what is published or from a folder of articles.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use url::Url;

use super::wiring;
use crate::article::slug;
use crate::article::source::{Reference, Source};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::files::Doing;
use crate::hash::Digest;
use crate::package::names::{self, ARTICLE, Role};
use crate::package::revision::{Picture, illustration_src};
use crate::package::state::Command;
use crate::picture::{self, Encoded};
use crate::problem::Problem;
use crate::stop::Stop;
use crate::target::Target;
use crate::targets::blog::{self, Built, Heading, Sample};
use crate::yaml::values::When;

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
    let today = When::at(cx.now(), &desk.settings().zone());
    let read = |folder: &Path| {
        sample(desk, folder, today).map_err(|problem| {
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

/// The article in `folder` with the author's own pictures, or `None` if it is marked as private.
fn sample(desk: &Desk, folder: &Path, today: When) -> Result<Option<Sample>, Problem> {
    let mut source = Source::read(folder)?;
    let command = source.manifest.word().map(Command::named);
    if source.document.front.private.is_some()
        || matches!(command, Some(Command::Hold | Command::Withdraw | Command::Unknown(_)))
    {
        return Ok(None);
    }
    if source.markdown.is_none() {
        return Err(Problem::new("it is missing", "Add it, or move the folder").in_file(ARTICLE));
    }

    let mut files = BTreeMap::new();
    let mut convert = |reference: &Reference, fit: fn(&[u8]) -> Result<Encoded, Problem>| {
        let encoded =
            fit(&source.picture(reference)?).map_err(|problem| reference.blame(problem))?;
        let picture = Picture::of(&encoded);
        files.insert(picture.file.clone(), encoded.bytes);
        Ok::<_, Problem>(picture)
    };
    let is_local = |reference: &Reference| reference.url().is_none();
    let cover = source.cover().filter(is_local);
    let cover_file = cover.as_ref().map(|cover| convert(cover, picture::cover)).transpose()?;
    let in_text = source.pictures_in_text().into_iter().map(|it| (it.src.clone(), it));
    let illustrations = source.illustrations().map(|(chapter, it)| (illustration_src(chapter), it));
    let mut pictures = BTreeMap::new();
    for (src, reference) in in_text.chain(illustrations).filter(|(_, it)| is_local(it)) {
        pictures.insert(src, convert(&reference, picture::for_web)?);
    }

    let mut document = std::mem::take(&mut source.document);
    document.drop_leading_picture(|src| cover.as_ref().is_some_and(|cover| cover.src == src));
    for wanted in source.keys.illustrations.iter().flatten() {
        let src = illustration_src(wanted.chapter);
        if pictures.contains_key(&src) {
            document.illustrate(wanted.chapter, &src, wanted.caption.as_deref());
        }
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let slug = slug::tidy(source.keys.slug.as_deref().unwrap_or(&name));
    let heading = Heading {
        title: source.keys.title.clone().unwrap_or_else(|| name.to_string()),
        slug: slug.unwrap_or_else(|| Digest::of(&*name).short(10)),
        description: source.keys.description.clone(),
        date: source.keys.date.map_or(today, |date| date.fixed(&desk.settings().zone())),
        tags: source.tags().to_vec(),
        cover: cover_file.map(|cover| cover.file),
        cover_is_card: false,
    };
    Ok(Some(Sample { heading, document, pictures, files }))
}
