//! The conformance data: real articles, specifications and recordings, kept outside the repository.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

/// A path in the conformance data, which is in `$CONFORMANCE_DATA` or beside the checkout.
pub fn data(path: &str) -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    std::env::var_os("CONFORMANCE_DATA").map_or_else(beside, PathBuf::from).join(path)
}

/// One real article.
#[derive(Debug, Deserialize)]
pub struct Article {
    /// Its path within the corpus.
    pub path: String,
    /// Whether it is plain CommonMark and GFM.
    pub plain: bool,
    /// From each picture's reference in the text to its path within the corpus.
    pub pictures: BTreeMap<String, String>,
}

impl Article {
    pub fn file(&self) -> PathBuf {
        data("corpus").join(&self.path)
    }

    pub fn text(&self) -> String {
        fs::read_to_string(self.file()).unwrap()
    }
}

pub fn articles() -> Vec<Article> {
    serde_json::from_slice(&fs::read(data("corpus/index.json")).unwrap()).unwrap()
}
