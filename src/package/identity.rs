//! What tells one article from another: enough to recognise a repeat without reading either.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::hash::Digest;
use crate::text;

/// An article's marks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    /// The inputs of every revision that has been accepted.
    pub inputs: Vec<Digest>,
    /// Its title, folded. Empty while a brief has none.
    pub title: String,
    /// Its text in outline.
    pub sketch: Sketch,
    /// The day in its `date` key, or failing that in `publish_at`.
    pub date: Option<Date>,
    /// Its slug.
    pub slug: String,
    /// Whether a revision of it has been released.
    pub released: bool,
}

impl Identity {
    /// A title as it is compared.
    pub fn fold_title(title: &str) -> String {
        text::fold(title).split_whitespace().collect()
    }

    /// Whether the two have the same title.
    pub fn has_title_of(&self, other: &Self) -> bool {
        !self.title.is_empty() && self.title == other.title
    }

    /// Whether this resembles `other` and has no date that sets it apart. `accepted` gives the day
    /// that stands in for the other's date.
    pub fn repeats(&self, other: &Self, accepted: impl FnOnce() -> Date) -> bool {
        self.resembles(other)
            && self.date.is_none_or(|date| date == other.date.unwrap_or_else(accepted))
    }

    /// Whether the two have the same title, or mostly the same text.
    pub fn resembles(&self, other: &Self) -> bool {
        self.has_title_of(other) || self.sketch.is_mostly(&other.sketch)
    }
}

const BINS: usize = 64;
const SHINGLE: usize = 8;

/// A one-permutation MinHash of a text's runs of eight letters, and how many distinct runs it has.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    runs: usize,
    /// Sixteen bits of each bin's least hash, or zero for an empty bin.
    #[serde(with = "bins")]
    bins: Vec<u16>,
}

impl Sketch {
    /// The sketch of a plain text. Spacing, punctuation, width and case play no part.
    pub fn of(plain_text: &str) -> Self {
        let letters: Vec<_> =
            text::fold(plain_text).chars().filter(|c| c.is_alphanumeric()).collect();
        let mut hashes: Vec<_> =
            letters.windows(SHINGLE.min(letters.len()).max(1)).map(hash).collect();
        hashes.sort_unstable();
        hashes.dedup();
        let mut bins = vec![0; BINS];
        for hash in hashes.iter().rev() {
            bins[*hash as usize % BINS] = ((hash >> 8) as u16).max(1);
        }
        Self { runs: hashes.len(), bins }
    }

    /// Whether about three quarters or more of the shorter text stands in the longer one, and makes
    /// up a good part of that too.
    pub fn is_mostly(&self, other: &Self) -> bool {
        // This runs against every article of the desk. With no branch, the loop is vectorised.
        let (mut equal, mut filled) = (0_u16, 0_u16);
        for (&a, &b) in self.bins.iter().zip(&other.bins).take(BINS) {
            equal += u16::from((a == b) & (a != 0));
            filled += u16::from((a | b) != 0);
        }
        let jaccard = f64::from(equal) / f64::from(filled.max(1));
        let shared = jaccard * (self.runs + other.runs) as f64 / (1.0 + jaccard);
        jaccard >= 0.4 && shared >= 0.75 * self.runs.min(other.runs) as f64
    }
}

/// Sketches are stored, so this must not change with the standard library's hasher.
fn hash(letters: &[char]) -> u64 {
    letters.iter().fold(0_u64, |state, &letter| {
        let mixed = (state ^ u64::from(letter)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed ^ (mixed >> 29)
    })
}

/// The bins as one short string, since the index holds thousands of them.
mod bins {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bins: &[u16], serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<_> = bins.iter().flat_map(|bin| bin.to_le_bytes()).collect();
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u16>, D::Error> {
        let bytes =
            BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)?;
        Ok(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn prose(seed: u64, letters: usize) -> String {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..letters).map(|_| random.char('あ'..='ん')).collect()
    }

    #[test]
    fn a_corrected_or_extended_text_is_mostly_the_same_and_a_shared_footer_is_not() {
        for seed in 0..20 {
            let (body, other, footer) =
                (prose(seed, 3000), prose(seed + 100, 3000), prose(seed + 200, 700));
            let original = Sketch::of(&format!("{body}{footer}"));
            assert!(
                original
                    .is_mostly(&Sketch::of(&format!("{}{footer}", body.replacen('か', "ガ", 10))))
            );
            assert!(
                original
                    .is_mostly(&Sketch::of(&format!("{body}{footer}{}", prose(seed + 300, 1200))))
            );
            assert!(!original.is_mostly(&Sketch::of(&format!("{other}{footer}"))));
        }
    }

    #[test]
    fn empty_texts_resemble_nothing() {
        assert!(!Sketch::of("").is_mostly(&Sketch::of("")));
        assert!(Sketch::of("短い").is_mostly(&Sketch::of("短い。")));
    }
}
