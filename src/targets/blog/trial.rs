//! Trying a theme on articles that are not published, with no repository and no guards.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use url::Url;

use super::Blog;
use super::content::{Content, Heading};
use super::lists::Lists;
use super::output::Output;
use super::rebuild::{BATCH, Built};
use super::theme::{Theme, post_address};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::document::Document;
use crate::package::revision::Picture;
use crate::problem::Problem;
use crate::stop::Stop;

/// An article that was read straight from its folder.
#[derive(Debug)]
pub struct Sample {
    /// What is known of it besides its text.
    pub heading: Heading,
    /// Its body, with title and cover not repeated.
    pub document: Document,
    /// The pictures of the body, by their `src`.
    pub pictures: BTreeMap<String, Picture>,
    /// The content of those and of the cover, by file name.
    pub files: BTreeMap<String, Vec<u8>>,
}

/// The page that the built-in blog would give a post. It expects to be served two folders below the
/// theme's static files, with its pictures beside it.
pub fn sample_page(
    desk: &Desk,
    heading: Heading,
    document: &Document,
    pictures: &BTreeMap<String, Picture>,
) -> Result<String, Problem> {
    let settings = desk.settings();
    let nowhere = || Url::parse("http://127.0.0.1/").expect("a valid address");
    let url = settings.blog.as_ref().map_or_else(nowhere, |blog| blog.url.0.clone());
    let theme = Theme::load(desk.templates(), &settings.site, &url)?;
    let content = Content::new(heading, document, pictures, None);
    content.page(&theme, &content.card, &content.tags, "")
}

/// Builds the built-in blog into `out` from whatever `read` makes of each of `folders`. `local` is
/// the local blog's address.
pub fn trial(
    (desk, local): (&Desk, &Url),
    folders: &[PathBuf],
    read: impl Fn(&Path) -> Result<Option<Sample>, Problem> + Sync,
    out: &Path,
    cx: &Cx,
) -> Result<Built, Stop> {
    let blog = Blog::of(desk, local);
    let (theme, output) = (blog.theme()?, Output::open(out)?);
    let (mut slugs, mut listed, mut problems) = (HashSet::new(), Vec::new(), Vec::new());
    for folders in folders.chunks(BATCH) {
        cx.check()?;
        let render = |Sample { heading, document, pictures, files }| {
            (Content::new(heading, &document, &pictures, None), files)
        };
        let rendered = folders.par_iter().map(|folder| Ok(read(folder)?.map(render)));
        let mut posts = Vec::new();
        for post in rendered.collect::<Vec<Result<_, Problem>>>() {
            match post {
                Ok(post) => posts.extend(post),
                Err(problem) => problems.push(problem),
            }
        }
        for (content, _) in &mut posts {
            let (wanted, mut suffix) = (content.card.slug.clone(), 1);
            while !slugs.insert(content.card.slug.clone()) {
                suffix += 1;
                content.card.slug = format!("{wanted}-{suffix}");
            }
        }
        posts.par_iter().try_for_each(|(content, files)| {
            let folder = post_address(&content.card.slug);
            let page = content.page(theme, &content.card, &content.tags, "")?;
            output.write(&format!("{folder}index.html"), page.as_bytes())?;
            for (name, bytes) in files {
                output.write(&format!("{folder}{name}"), bytes)?;
            }
            Ok::<_, Stop>(())
        })?;
        listed.extend(posts.into_iter().map(|(content, _)| (content.card, content.tags)));
    }

    let nothing = BTreeMap::new();
    let (posts, mut lists) = (listed.len(), Lists::open(&nothing)?.with_every_tag());
    listed.sort_by_cached_key(|(card, _)| card.moment());
    listed.into_iter().try_for_each(|(card, tags)| lists.put(&card, &tags, None))?;
    lists.touch_all()?;
    for sheets in lists.altered()?.chunks(BATCH) {
        let views = sheets.iter().map(|(sheet, _)| Ok((sheet, lists.view(sheet)?)));
        views.collect::<Result<Vec<_>, Stop>>()?.into_par_iter().try_for_each(
            |(sheet, view)| {
                Ok::<_, Stop>(output.write(&sheet.path(), theme.sheet(sheet, &view)?.as_bytes())?)
            },
        )?;
    }
    for (path, bytes) in theme.furniture()? {
        output.write(&path, &bytes)?;
    }
    Ok(Built { posts, files: output.close()?, problems })
}
