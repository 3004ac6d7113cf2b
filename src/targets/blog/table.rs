//! A map kept in the blog's repository, in files that stay few and small however large it grows.
//!
//! A key belongs to the one file whose name begins the bits of its hash: `r.json` at first, then
//! `r0.json` or `r1.json` once that has grown too large, and so on.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::problem::Problem;
use crate::record;
use crate::services::git::{Found, Snapshot};
use crate::stop::Stop;

/// The folder of the repository that holds the desk's records. Some hosts serve it, so it holds
/// nothing that the site's pages do not show, hashes apart.
pub const FOLDER: &str = ".henshubu";

const SHARD_BYTES: usize = 64 * 1024;
const ROOT: &str = "r";

/// Files that records are read from.
pub trait Stored {
    /// The names of the files in `folder`.
    fn names(&self, folder: &str) -> Result<Vec<String>, Stop>;

    /// The file at `path`, if there is one.
    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Stop>;
}

impl Stored for Snapshot<'_> {
    fn names(&self, folder: &str) -> Result<Vec<String>, Stop> {
        Ok(self.files(folder)?.into_keys().collect())
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Stop> {
        let Found::File(id) = self.committed(path)? else { return Ok(None) };
        self.read(id).map(Some)
    }
}

impl Stored for BTreeMap<String, Vec<u8>> {
    fn names(&self, folder: &str) -> Result<Vec<String>, Stop> {
        let name = |path: &String| Some(path.strip_prefix(folder)?.strip_prefix('/')?.to_owned());
        Ok(self.keys().filter_map(name).collect())
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>, Stop> {
        Ok(self.get(path).cloned())
    }
}

/// The record at `path`, if there is one.
pub fn read<T: DeserializeOwned>(stored: &dyn Stored, path: &str) -> Result<Option<T>, Stop> {
    let decoded = stored.bytes(path)?.map(|bytes| record::decode(&bytes)).transpose();
    decoded.map_err(|error| damaged(path, &error.to_string()))
}

/// A record that cannot be trusted stops the blog, since it says whose files are whose.
pub fn damaged(path: &str, why: &str) -> Stop {
    Stop::Handover(Problem::new(
        format!("the blog's record {path} cannot be used: {why}"),
        "Restore it from the repository's history, and the desk goes on by itself",
    ))
}

/// New content for files. `None` deletes one.
pub type Writes = BTreeMap<String, Option<Vec<u8>>>;

#[derive(Serialize, Deserialize)]
struct Shard<V> {
    entries: BTreeMap<String, V>,
}

/// The map. A file is read when one of its keys is first asked for.
pub struct Table<'a, V> {
    folder: String,
    stored: &'a dyn Stored,
    /// Every shard by name, with its entries once they are read.
    shards: BTreeMap<String, Option<BTreeMap<String, V>>>,
    changed: BTreeSet<String>,
}

impl<'a, V: Serialize + DeserializeOwned> Table<'a, V> {
    /// The table called `name`.
    pub fn open(stored: &'a dyn Stored, name: &str) -> Result<Self, Stop> {
        let folder = format!("{FOLDER}/{name}");
        let names = stored.names(&folder)?;
        let stems = names.iter().filter_map(|name| name.strip_suffix(".json"));
        let mut shards: BTreeMap<_, _> = stems.map(|stem| (stem.to_owned(), None)).collect();
        if shards.is_empty() {
            shards.insert(ROOT.to_owned(), Some(BTreeMap::new()));
        }
        Ok(Self { folder, stored, shards, changed: BTreeSet::new() })
    }

    /// The value of `key`.
    pub fn get(&mut self, key: &str) -> Result<Option<&V>, Stop> {
        let shard = self.shard_of(key)?;
        Ok(self.load(&shard)?.get(key))
    }

    /// Sets or removes the value of `key`, and returns what it was.
    pub fn set(&mut self, key: &str, value: Option<V>) -> Result<Option<V>, Stop> {
        let shard = self.shard_of(key)?;
        self.changed.insert(shard.clone());
        let entries = self.load(&shard)?;
        Ok(match value {
            Some(value) => entries.insert(key.to_owned(), value),
            None => entries.remove(key),
        })
    }

    /// Every entry, which takes reading every file.
    pub fn all(&mut self) -> Result<impl Iterator<Item = (&String, &V)>, Stop> {
        for shard in Vec::from_iter(self.shards.keys().cloned()) {
            self.load(&shard)?;
        }
        Ok(self.shards.values().flatten().flatten())
    }

    /// The files that store what has changed.
    pub fn writes(self) -> Writes {
        let changed = self.shards.into_iter().filter(|(name, _)| self.changed.contains(name));
        let mut pending: Vec<_> = changed.filter_map(|(name, it)| Some((name, it?))).collect();
        let mut writes = Writes::new();
        while let Some((name, entries)) = pending.pop() {
            let (path, shard) = (format!("{}/{name}.json", self.folder), Shard { entries });
            let bytes = record::encode(&shard);
            let fits = bytes.len() <= SHARD_BYTES || shard.entries.len() == 1;
            writes.insert(path, fits.then_some(bytes));
            if !fits {
                let is_low = |key: &str| bits(key).nth(name.len() - ROOT.len()) == Some('0');
                let (low, high) = shard.entries.into_iter().partition(|(key, _)| is_low(key));
                pending.extend([(format!("{name}0"), low), (format!("{name}1"), high)]);
            }
        }
        writes
    }

    fn shard_of(&self, key: &str) -> Result<String, Stop> {
        let (mut name, mut bits) = (ROOT.to_owned(), bits(key));
        while !self.shards.contains_key(&name) {
            name.push(bits.next().ok_or_else(|| damaged(&self.folder, "a file of it is missing"))?);
        }
        Ok(name)
    }

    fn load(&mut self, name: &str) -> Result<&mut BTreeMap<String, V>, Stop> {
        let entries = self.shards.entry(name.to_owned()).or_default();
        if entries.is_none() {
            let shard: Option<Shard<V>> =
                read(self.stored, &format!("{}/{name}.json", self.folder))?;
            *entries = shard.map(|shard| shard.entries);
        }
        Ok(entries.get_or_insert_default())
    }
}

fn bits(key: &str) -> impl Iterator<Item = char> + use<> {
    let bits_of = |byte: u8| (0..8).map(move |bit| if byte << bit < 0x80 { '0' } else { '1' });
    Digest::of(key).bytes().into_iter().flat_map(bits_of)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn apply(files: &mut BTreeMap<String, Vec<u8>>, writes: Writes) {
        for (path, bytes) in writes {
            match bytes {
                Some(bytes) => files.insert(path, bytes),
                None => files.remove(&path),
            };
        }
    }

    fn filled() -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for round in 0..4 {
            let mut table = Table::open(&files, "t").unwrap();
            for key in round * 100..(round + 1) * 100 {
                table.set(&key.to_string(), Some(format!("{key:1000}"))).unwrap();
            }
            let writes = table.writes();
            apply(&mut files, writes);
        }
        files
    }

    #[test]
    fn a_table_splits_as_it_grows_and_one_change_writes_one_file() {
        let files = filled();
        assert!(files.len() > 4 && files.values().all(|file| file.len() <= SHARD_BYTES));
        let mut table = Table::<String>::open(&files, "t").unwrap();
        for key in 0..400 {
            assert_eq!(table.get(&key.to_string()).unwrap(), Some(&format!("{key:1000}")));
        }
        assert_eq!(table.all().unwrap().count(), 400);
        table.set("7", None).unwrap();
        assert_eq!(table.writes().len(), 1);
    }

    #[test]
    fn a_lost_file_is_not_read_as_an_empty_one() {
        let mut files = filled();
        files.pop_first();
        let mut table = Table::<String>::open(&files, "t").unwrap();
        for key in 0..400 {
            assert!(!matches!(table.get(&key.to_string()), Ok(None)));
        }
    }
}
