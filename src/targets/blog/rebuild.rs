//! Rendering the published blog afresh, as after a change of theme.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;
use url::Url;

use super::content::Content;
use super::draft::{Draft, Objection, Objections};
use super::entry::{self, Entry, Placed};
use super::output::Output;
use super::{Blog, Form, table};
use crate::cx::Cx;
use crate::desk::{Desk, settings};
use crate::hash::Digest;
use crate::package::revision::Revision;
use crate::problem::Problem;
use crate::services::git::{Advance, Branch, Changes, Snapshot};
use crate::stop::Stop;

/// So many posts are rendered side by side, and no more are in memory at once.
pub(super) const BATCH: usize = 128;

/// What a build did.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Built {
    /// The posts that were rendered.
    pub posts: usize,
    /// The files that were written, changed or deleted.
    pub files: usize,
    /// What was left as it is or left out, and why.
    pub problems: Vec<Problem>,
}

/// Renders every post whose published revision this desk holds, and every list, and pushes what
/// differs. With `out`, the site that the push would make is written there instead. `local` is the
/// local blog's address. The caller holds the `blog` lock.
pub fn rebuild(desk: &Desk, local: &Url, out: Option<&Path>, cx: &Cx) -> Result<Built, Stop> {
    let blog = Blog::of(desk, local);
    if let Form::Bundles(_) = blog.form {
        let problem = Problem::new(
            "this blog is built by its own generator",
            "Use `site build` with `layout: site`, or with --from",
        );
        return Err(problem.in_file(settings::FILE).into());
    }
    let folders: Vec<_> = crate::package::ids(desk)?.iter().map(|id| desk.package(id)).collect();
    blog.with_branch(cx, |branch: &Branch| {
        loop {
            let base = branch.snapshot()?;
            let (changes, built) = stage(&blog, &base, &folders, cx)?;
            if let Some(out) = out {
                return Ok(Built { files: export(&base, changes, out)?, ..built });
            }
            let message = "Render the site afresh\n";
            if branch.advance(&base, &changes, message, cx)? == Advance::Done {
                return Ok(built);
            }
        }
    })?
}

fn stage(
    blog: &Blog<'_>,
    base: &Snapshot<'_>,
    folders: &[PathBuf],
    cx: &Cx,
) -> Result<(Changes, Built), Stop> {
    let (mut draft, mut built) = (Draft::on(blog, base)?, Built::default());
    let live =
        |(key, entry): (&String, &Entry)| Some((key.clone(), (entry.hash, entry.post.clone()?)));
    let mut waiting: BTreeMap<_, _> = draft.posts.all()?.filter_map(live).collect();
    let mut left = Objections::new();
    for folders in folders.chunks(BATCH) {
        cx.check()?;
        let rendered: Vec<_> =
            folders.par_iter().filter_map(|it| Some((it, published(it, &waiting)?))).collect();
        for (folder, (revision, content)) in rendered {
            let Some((hash, post)) = waiting.remove(&entry::key(&revision)) else { continue };
            let mut objections = draft.post_objections(Some(&post), None)?;
            if !draft.has_page(&post)? {
                objections.insert(Objection::Removed(post.spot.slug.clone()));
            }
            if objections.is_empty() {
                draft.publish((&revision, folder), &content, post.spot, hash)?;
                built.posts += 1;
            }
            left.extend(objections);
        }
    }
    draft.lists.touch_all()?;
    left.extend(draft.furnish(&Objections::new())?);
    let kept = |objection: &Objection| Problem::new(objection.to_string(), "It was left so");
    let elsewhere = |(_, post): &(Digest, Placed)| {
        Problem::new(
            format!("this desk does not hold the published revision of {}", post.spot.slug),
            "Its page was left as it is",
        )
    };
    built.problems = left.iter().map(kept).chain(waiting.values().map(elsewhere)).collect();
    let changes = draft.finish(cx)?;
    built.files = changes.keys().filter(|path| !path.starts_with(table::FOLDER)).count();
    Ok((changes, built))
}

/// The released revision in `folder` and its content, if that very revision is on the blog. One
/// that cannot be read is reported with the others that the desk does not hold.
fn published(
    folder: &Path,
    live: &BTreeMap<String, (Digest, Placed)>,
) -> Option<(Revision, Content)> {
    let revision = Revision::read(folder).ok()??;
    live.get(&entry::key(&revision)).filter(|(hash, _)| *hash == revision.hash())?;
    let content = Content::released(&revision, None).ok()?;
    Some((revision, content))
}

fn export(base: &Snapshot<'_>, changes: Changes, out: &Path) -> Result<usize, Stop> {
    let output = Output::open(out)?;
    let mut files: Changes =
        base.files("")?.into_iter().map(|(path, id)| (path, Some(id))).collect();
    files.extend(changes);
    // Others commit to the repository too, and a name such as `..` must not be followed.
    let hidden =
        |path: &str| path.split('/').any(|name| name.starts_with('.') && name != ".well-known");
    for (path, id) in files {
        if let Some(id) = id.filter(|_| !hidden(&path)) {
            output.write(&path, &base.read(id)?)?;
        }
    }
    Ok(output.close()?)
}
