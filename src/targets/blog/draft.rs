//! The next commit of the blog. Nothing in it replaces what is not the desk's, unless a person has
//! accepted that very [`Objection`].

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use super::allowance::{self, Tally};
use super::content::{self, Content};
use super::entry::{self, Entry, Placed, Spot};
use super::lists::{Card, List, Lists, Tag};
use super::table::Table;
use super::{Blog, Form};
use crate::cx::Cx;
use crate::hash::Digest;
use crate::package::revision::Revision;
use crate::problem::Problem;
use crate::record;
use crate::services::git::{Changes, Found, Snapshot, blob_id};
use crate::stop::Stop;

/// Something in the way, which only a person can overrule.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Objection {
    /// The folder that a new post asks for is someone else's.
    Taken(String),
    /// The desk did not write this file.
    Foreign(String),
    /// The desk wrote this file, and someone has changed it since.
    Edited(String),
    /// The blog holds a revision or a withdrawal that this desk knows nothing of.
    Ahead,
    /// The post of this slug was published, and someone has removed it.
    Removed(String),
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Taken(folder) => write!(f, "{folder} belongs to something else"),
            Self::Foreign(path) => write!(f, "{path} was not written by the desk"),
            Self::Edited(path) => write!(f, "{path} has been edited since the desk wrote it"),
            Self::Ahead => f.write_str(
                "this article was updated or withdrawn in a way that the desk has no record of, as \
                 after a restore from backup",
            ),
            Self::Removed(slug) => write!(f, "someone has removed the post {slug}"),
        }
    }
}

/// Several objections, in a fixed order.
pub type Objections = BTreeSet<Objection>;

/// Changes to a snapshot of the blog.
pub struct Draft<'a, 'repo> {
    blog: &'a Blog<'a>,
    base: &'a Snapshot<'repo>,
    /// Every article's entry.
    pub posts: Table<'a, Entry>,
    /// The built-in blog's lists.
    pub lists: Lists<'a>,
    /// The files that belong to no one post, each with git's name for what the desk wrote there.
    shared: Table<'a, String>,
    claimed: BTreeSet<String>,
    changes: Changes,
}

impl<'a, 'repo> Draft<'a, 'repo> {
    /// No changes yet.
    pub fn on(blog: &'a Blog<'a>, base: &'a Snapshot<'repo>) -> Result<Self, Stop> {
        Ok(Self {
            blog,
            base,
            posts: Table::open(base, "posts")?,
            lists: Lists::open(base)?,
            shared: Table::open(base, "files")?,
            claimed: BTreeSet::new(),
            changes: Changes::new(),
        })
    }

    /// `wanted` if nothing has that name among the posts, and otherwise the first free suffixed one.
    pub fn free_slug(&self, wanted: &str) -> Result<String, Stop> {
        let posts = self.blog.posts_folder();
        if !matches!(self.base.find(posts)?, Found::Folder | Found::Nothing) {
            return Err(obstacle(posts));
        }
        let mut slug = wanted.to_owned();
        for suffix in 2.. {
            let mut taken = self.claimed.contains(&slug);
            for ending in ["", ".html", ".md", ".mdx"] {
                taken |= self.base.find(&format!("{posts}/{slug}{ending}"))? != Found::Nothing;
            }
            if !taken {
                break;
            }
            slug = format!("{wanted}-{suffix}");
        }
        Ok(slug)
    }

    /// Whether a post's page is still there, edited or not.
    pub fn has_page(&self, post: &Placed) -> Result<bool, Stop> {
        let page = post.files.keys().find(|path| path.ends_with(self.blog.page_name()));
        Ok(page.map(|page| self.base.find(page)).transpose()? != Some(Found::Nothing))
    }

    /// What stands in the way of replacing the files of `old` by those of `new` under its slug.
    pub fn post_objections(
        &self,
        old: Option<&Placed>,
        new: Option<(&Revision, &str)>,
    ) -> Result<Objections, Stop> {
        let mut paths: BTreeSet<_> = old.iter().flat_map(|old| old.files.keys().cloned()).collect();
        if let Some((revision, slug)) = new {
            let names = content::pictures(revision).map(|picture| picture.file.as_str());
            paths.extend(names.chain([self.blog.page_name()]).map(|it| self.blog.path(slug, it)));
        }
        let objection = |path: &String| self.objection(path, old.and_then(|it| it.files.get(path)));
        paths.iter().filter_map(|path| objection(path).transpose()).collect()
    }

    /// What stands in the way of showing the changes to the lists.
    pub fn list_objections(&mut self) -> Result<Objections, Stop> {
        let mut objections = Objections::new();
        for (sheet, _) in self.lists.altered()? {
            objections.extend(self.shared_objection(&sheet.path())?);
        }
        Ok(objections)
    }

    /// Changes the lists from having `old` to having `new` at its spot.
    pub fn relist(
        &mut self,
        old: Option<&Placed>,
        new: Option<(&Content, &Spot)>,
    ) -> Result<(), Stop> {
        let old_tags = old.map_or_default(|old| Tag::all(&old.tags));
        let was = old.map(|old| old.spot.listed(&old_tags));
        match (&self.blog.form, new, was) {
            (Form::Bundles(_), ..) | (_, None, None) => Ok(()),
            (_, None, Some(was)) => self.lists.remove(was),
            (_, Some((content, spot)), _) => {
                self.lists.put(&card(content, spot), &content.tags, was)
            }
        }
    }

    /// Publishes the revision of the package in `folder` at `spot`, in place of any earlier one.
    pub fn publish(
        &mut self,
        (revision, folder): (&Revision, &Path),
        content: &Content,
        spot: Spot,
        hash: Digest,
    ) -> Result<(), Stop> {
        let old = self.unpublish(revision)?;
        self.relist(old.as_ref(), Some((content, &spot)))?;
        let page = match &self.blog.form {
            Form::Bundles(bundles) => bundles.index(content, &spot.slug, spot.date),
            Form::Pages => {
                let mut tags = content.tags.clone();
                for tag in &mut tags {
                    if !self.lists.is_shown(&List::Tag(tag.slug.clone()))? {
                        tag.slug.clear();
                    }
                }
                let (card, marker) = (card(content, &spot), entry::marker(revision));
                content.page(self.blog.theme()?, &card, &tags, &marker)
            }
        };
        let path = self.blog.path(&spot.slug, self.blog.page_name());
        let id = self.write(&path, page.map_err(Stop::Handover)?.as_bytes())?;
        let mut post = Placed { spot, tags: revision.tags.clone(), files: [(path, id)].into() };
        for picture in content::pictures(revision) {
            let path = self.blog.path(&post.spot.slug, &picture.file);
            let id = self.write(&path, &picture.read(folder)?)?;
            post.files.insert(path, id);
        }
        self.claimed.insert(post.spot.slug.clone());
        self.posts.set(&entry::key(revision), Some(Entry { hash, post: Some(post) })).map(drop)
    }

    /// Takes an article's post down, and leaves a note that says no more than that.
    pub fn withdraw(&mut self, revision: &Revision, hash: Digest) -> Result<(), Stop> {
        let old = self.unpublish(revision)?;
        self.relist(old.as_ref(), None)?;
        self.posts.set(&entry::key(revision), Some(Entry { hash, post: None })).map(drop)
    }

    /// Renders the lists that have changed and the theme's own files. Where there is an objection
    /// that is not among those `accepted`, the file is left as it is and the objection returned.
    pub fn furnish(&mut self, accepted: &Objections) -> Result<Objections, Stop> {
        let mut left = Objections::new();
        if let Form::Pages = self.blog.form {
            let theme = self.blog.theme()?;
            for (sheet, exists) in self.lists.altered()? {
                let view = exists.then(|| self.lists.view(&sheet)).transpose()?;
                let text = view.map(|view| theme.sheet(&sheet, &view)).transpose();
                let bytes = text.map_err(Stop::Handover)?.map(String::into_bytes);
                left.extend(self.share(&sheet.path(), bytes, accepted)?);
            }
            for (path, bytes) in theme.furniture().map_err(Stop::Handover)? {
                left.extend(self.share(&path, Some(bytes), accepted)?);
            }
        }
        Ok(left)
    }

    /// The changes with the record of them, or none if nothing would differ.
    pub fn finish(self, cx: &Cx) -> Result<Changes, Stop> {
        let Self { blog, base, posts, lists, shared, mut changes, .. } = self;
        for (path, bytes) in [posts.writes(), lists.writes(), shared.writes()].into_iter().flatten()
        {
            changes.insert(path, bytes.map(|bytes| base.store(&bytes)).transpose()?);
        }
        let tally = Tally::of(base)?;
        let mut files = tally.files;
        let mut real = Changes::new();
        for (path, id) in changes {
            let (wanted, committed) =
                (id.map_or(Found::Nothing, Found::File), base.committed(&path)?);
            if wanted != committed || wanted != base.find(&path)? {
                files += usize::from(id.is_some());
                files = files.saturating_sub(usize::from(committed != Found::Nothing));
                real.insert(path, id);
            }
        }
        if !real.is_empty() {
            files += usize::from(base.committed(allowance::PATH)? == Found::Nothing);
            if files > tally.files {
                blog.check_room(files)?;
            }
            let tally = record::encode(&tally.pushed(files, cx.now()));
            real.insert(allowance::PATH.into(), Some(base.store(&tally)?));
        }
        Ok(real)
    }

    /// Deletes the files of an article's post, and returns what it was.
    fn unpublish(&mut self, revision: &Revision) -> Result<Option<Placed>, Stop> {
        let old = self.posts.get(&entry::key(revision))?.and_then(|entry| entry.post.clone());
        self.changes
            .extend(old.iter().flat_map(|old| &old.files).map(|(it, _)| (it.clone(), None)));
        Ok(old)
    }

    fn share(
        &mut self,
        path: &str,
        bytes: Option<Vec<u8>>,
        accepted: &Objections,
    ) -> Result<Option<Objection>, Stop> {
        let objection = self.shared_objection(path)?.filter(|it| !accepted.contains(it));
        if objection.is_none() {
            self.changes.insert(path.to_owned(), None);
            let id = bytes.map(|bytes| self.write(path, &bytes)).transpose()?;
            self.shared.set(path, id)?;
        }
        Ok(objection)
    }

    fn shared_objection(&mut self, path: &str) -> Result<Option<Objection>, Stop> {
        let written = self.shared.get(path)?.cloned();
        self.objection(path, written.as_ref())
    }

    fn objection(&self, path: &str, written: Option<&String>) -> Result<Option<Objection>, Stop> {
        Ok(match (self.base.find(path)?, written) {
            (Found::Nothing, _) => None,
            (Found::File(id), Some(written)) if id.to_string() == *written => None,
            (Found::File(_), Some(_)) => Some(Objection::Edited(path.to_owned())),
            (Found::File(_), None) => Some(Objection::Foreign(path.to_owned())),
            (Found::Folder | Found::Obstacle, _) => return Err(obstacle(path)),
        })
    }

    /// Sets a file's content, and returns git's name for it.
    fn write(&mut self, path: &str, bytes: &[u8]) -> Result<String, Stop> {
        let id = match self.base.committed(path)? {
            Found::File(id) if id == blob_id(bytes) => id,
            _ => self.base.store(bytes)?,
        };
        self.changes.insert(path.to_owned(), Some(id));
        Ok(id.to_string())
    }
}

fn card(content: &Content, spot: &Spot) -> Card {
    Card { slug: spot.slug.clone(), date: spot.date, ..content.card.clone() }
}

fn obstacle(path: &str) -> Stop {
    Stop::Handover(Problem::new(
        format!("a link, folder or submodule in the blog's repository stands in the way of {path}"),
        "Move it, and the desk goes on by itself",
    ))
}
