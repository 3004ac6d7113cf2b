//! `SHA256SUMS`, by which a sender says exactly what a complete drop holds.

use std::collections::BTreeMap;
use std::io;

use unicode_normalization::UnicodeNormalization;

use crate::hash::Digest;
use crate::package::listing::Listing;
use crate::package::names::{self, Role, SEAL};
use crate::problem::Problem;
use crate::{limits, text};

/// The sums, by path in composed form.
#[derive(Debug, Clone)]
pub struct Seal(BTreeMap<String, (usize, Digest)>);

impl Seal {
    /// The text of a seal for a folder, as `sha256sum` would write it.
    pub fn text_for(listing: &Listing) -> io::Result<String> {
        listing.paths().map(|path| Ok(format!("{}  {path}\n", listing.digest(path)?))).collect()
    }

    /// Reads the seal of a folder, as written by `sha256sum` or `shasum`, with or without `--tag`.
    pub fn read(listing: &Listing) -> Result<Self, Problem> {
        let bytes = listing
            .read(listing.named(SEAL).unwrap_or(SEAL), limits::ARTICLE_BYTES)
            .map_err(|error| Problem::new(error.to_string(), "Send it again"));
        let text = bytes
            .and_then(|bytes| text::decode(&bytes))
            .map_err(|problem| problem.in_file(SEAL))?;
        let mut sums = BTreeMap::new();
        for (index, line) in text
            .lines()
            .enumerate()
            .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
        {
            let refuse = |what| {
                Problem::new(what, "Make it inside the folder, with `sha256sum` or `shasum -a 256`")
                    .in_file(SEAL)
                    .at_line(index + 1)
            };
            let (sum, path) = parse_line(line)
                .ok_or_else(|| refuse("this is not a SHA-256 sum and a file name"))?;
            let path: String = path.replace('\\', "/").trim_start_matches("./").nfc().collect();
            if path.starts_with('/') || path.split('/').any(|part| part == "..") {
                return Err(refuse("this path leaves the folder"));
            }
            // A seal cannot hold its own sum, and litter changes under the sender's feet.
            if !path.eq_ignore_ascii_case(SEAL)
                && !path.split('/').any(|part| names::role(part) == Role::Litter)
            {
                sums.insert(path, (index + 1, sum));
            }
        }
        Ok(Self(sums))
    }

    /// Whether it has a sum for `path`.
    pub fn lists(&self, path: &str) -> bool {
        self.0.contains_key(path)
    }

    /// Proves that every file that it lists and that passes `among` is there with its sum.
    pub fn verify(&self, listing: &Listing, among: impl Fn(&str) -> bool) -> Result<(), Problem> {
        for (path, (line, sum)) in self.0.iter().filter(|(path, _)| among(path)) {
            let (what, remedy) = match listing.digest(path) {
                Ok(found) if found == *sum => continue,
                Ok(_) => (
                    format!("waiting for {path} to match its sum"),
                    "If the transfer is over, send the file again or correct the sum",
                ),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    (format!("waiting for {path}"), "If the transfer is over, send it")
                }
                Err(error) => (error.to_string(), "Make it readable for the desk"),
            };
            return Err(Problem::new(what, remedy).in_file(SEAL).at_line(*line));
        }
        Ok(())
    }
}

fn parse_line(line: &str) -> Option<(Digest, &str)> {
    let line = line.trim();
    let (sum, path) = match line.strip_prefix("SHA256 (") {
        Some(tagged) => tagged.rsplit_once(") = ").map(|(path, sum)| (sum, path))?,
        None => {
            line.split_once([' ', '\t']).map(|(sum, path)| (sum, path.trim_prefix([' ', '*'])))?
        }
    };
    Some((sum.parse().ok()?, path))
}
