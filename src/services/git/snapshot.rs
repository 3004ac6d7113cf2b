//! The files of one commit, and the tree that follows from changing some.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use git2::{Commit, FileMode, ObjectType, Oid, Tree, TreeEntry, TreeWalkMode, TreeWalkResult};

use super::{Branch, Changes, EMAIL, Home, checkout};
use crate::stop::Stop;

/// What stands at a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// Nothing, and a file could be put there.
    Nothing,
    /// A file with this content.
    File(Oid),
    /// A folder.
    Folder,
    /// A link or submodule, or a file where the path needs a folder.
    Obstacle,
}

/// A branch at one moment.
pub struct Snapshot<'a> {
    branch: &'a Branch,
    commit: Option<Commit<'a>>,
    /// The folders read so far. libgit2 would parse a large one again for every path.
    folders: RefCell<HashMap<String, Option<Rc<Tree<'a>>>>>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn of(branch: &'a Branch, head: Option<Oid>) -> Result<Self, Stop> {
        let commit =
            branch.checked(head.map(|id| branch.repository.find_commit(id)).transpose())?;
        let root = branch.checked(commit.as_ref().map(Commit::tree).transpose())?;
        let folders = HashMap::from([(String::new(), root.map(Rc::new))]);
        Ok(Self { branch, commit, folders: folders.into() })
    }

    pub(super) fn commit(&self) -> Option<&Commit<'a>> {
        self.commit.as_ref()
    }

    /// Whether the last commit was made by anyone but a desk.
    pub fn ends_in_foreign_commit(&self) -> bool {
        self.commit.as_ref().is_some_and(|it| it.committer().email_bytes() != EMAIL.as_bytes())
    }

    /// What stands at `path`. In a checkout that includes edits which are not committed.
    pub fn find(&self, path: &str) -> Result<Found, Stop> {
        match &self.branch.home {
            Home::Checkout(folder) => Ok(checkout::find(folder, path)?),
            Home::Remote(_) => self.committed(path),
        }
    }

    /// What the commit has at `path`.
    pub fn committed(&self, path: &str) -> Result<Found, Stop> {
        let (above, name) = split(path);
        if let Some(folder) = self.folder(above)? {
            return Ok(folder.get_name(name).map_or(Found::Nothing, |entry| kind(&entry)));
        }
        let clear = above.is_empty() || self.committed(above)? == Found::Nothing;
        Ok(if clear { Found::Nothing } else { Found::Obstacle })
    }

    /// The content of a file.
    pub fn read(&self, id: Oid) -> Result<Vec<u8>, Stop> {
        Ok(self.branch.checked(self.branch.repository.find_blob(id))?.content().to_vec())
    }

    /// Stores content for a later commit.
    pub fn store(&self, bytes: &[u8]) -> Result<Oid, Stop> {
        self.branch.checked(self.branch.repository.blob(bytes))
    }

    /// Every file of the commit below `folder`, by its path from there.
    pub fn files(&self, folder: &str) -> Result<BTreeMap<String, Oid>, Stop> {
        let mut files = BTreeMap::new();
        if let Some(tree) = self.folder(folder)? {
            self.branch.checked(tree.walk(TreeWalkMode::PreOrder, |above, entry| {
                if let Found::File(id) = kind(entry) {
                    let name = String::from_utf8_lossy(entry.name_bytes());
                    files.insert(format!("{above}{name}"), id);
                }
                TreeWalkResult::Ok
            }))?;
        }
        Ok(files)
    }

    /// Writes the tree with `changes` made, and adds each tree written to `written`.
    pub(super) fn write_tree(
        &self,
        changes: &Changes,
        written: &mut Vec<Oid>,
    ) -> Result<Oid, Stop> {
        let changes: Vec<_> = changes.iter().map(|(path, id)| (path.as_str(), *id)).collect();
        self.write_folder("", &changes, written).map(|(id, _)| id)
    }

    /// The folder's new tree, and whether that is empty. `changes` are sorted, and relative to it.
    fn write_folder(
        &self,
        folder: &str,
        changes: &[(&str, Option<Oid>)],
        written: &mut Vec<Oid>,
    ) -> Result<(Oid, bool), Stop> {
        let (branch, before) = (self.branch, self.folder(folder)?);
        let mut tree = branch.checked(branch.repository.treebuilder(before.as_deref()))?;
        for group in changes.chunk_by(|a, b| a.0.split('/').next() == b.0.split('/').next()) {
            let (name, id, mode) = match group[0].0.split_once('/') {
                None => (group[0].0, group[0].1, FileMode::Blob),
                Some((name, _)) => {
                    let below =
                        group.iter().filter_map(|(it, id)| Some((it.split_once('/')?.1, *id)));
                    let path =
                        if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
                    let (id, empty) =
                        self.write_folder(&path, &below.collect::<Vec<_>>(), written)?;
                    (name, (!empty).then_some(id), FileMode::Tree)
                }
            };
            branch.checked(match id {
                Some(id) => tree.insert(name, id, mode.into()).map(drop),
                None if matches!(tree.get(name), Ok(None)) => Ok(()),
                None => tree.remove(name),
            })?;
        }
        let id = branch.checked(tree.write())?;
        written.push(id);
        Ok((id, tree.is_empty()))
    }

    fn folder(&self, path: &str) -> Result<Option<Rc<Tree<'a>>>, Stop> {
        if let Some(known) = self.folders.borrow().get(path) {
            return Ok(known.clone());
        }
        let (above, name) = split(path);
        let id = self.folder(above)?.and_then(|above| {
            above.get_name(name).filter(|it| kind(it) == Found::Folder).map(|it| it.id())
        });
        let tree = id.map(|id| self.branch.repository.find_tree(id)).transpose();
        let tree = self.branch.checked(tree)?.map(Rc::new);
        self.folders.borrow_mut().insert(path.to_owned(), tree.clone());
        Ok(tree)
    }
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn kind(entry: &TreeEntry<'_>) -> Found {
    match entry.kind() {
        Some(ObjectType::Tree) => Found::Folder,
        Some(ObjectType::Blob) if entry.filemode() != i32::from(FileMode::Link) => {
            Found::File(entry.id())
        }
        _ => Found::Obstacle,
    }
}
