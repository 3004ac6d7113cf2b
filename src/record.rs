//! The desk's own JSON files. Each carries a format version, and a damaged one is an error, never
//! an empty record.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::durable;
use crate::files::{Doing, optional};

/// The version that this build writes, and the newest that it reads.
pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// A struct as the bytes of its file, with `format` as the first key.
pub fn encode<T: Serialize>(record: &T) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(&Versioned { format: FORMAT, record })
        .expect("records are structs with text keys");
    bytes.push(b'\n');
    bytes
}

/// The struct in a file's bytes. The error's kind is `InvalidData` for a damaged record, and
/// `Unsupported` for one of a newer format.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    let invalid = |why: String| io::Error::new(io::ErrorKind::InvalidData, why);
    let damaged = |error| invalid(format!("it is damaged ({error})"));
    match serde_json::from_slice(bytes).map_err(damaged)? {
        Version { format: ..=FORMAT } => serde_json::from_slice(bytes).map_err(damaged),
        Version { format } => Err(io::Error::new(
            io::ErrorKind::Unsupported,
            format!("it has format {format}, from a newer henshubu; upgrade this one"),
        )),
    }
}

/// Reads a record, or `None` if its file does not exist.
pub fn read<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    optional(fs::read(path).and_then(|bytes| decode(&bytes))).doing("read", path)
}

/// Writes a record durably.
pub fn write<T: Serialize>(path: &Path, record: &T) -> io::Result<()> {
    durable::write(path, encode(record))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Count {
        count: u8,
    }

    #[test]
    fn only_whole_records_of_a_known_format_are_read() {
        let bytes = encode(&Count { count: 3 });
        assert_eq!(decode::<Count>(&bytes).unwrap(), Count { count: 3 });
        assert!(decode::<Count>(&bytes[..bytes.len() / 2]).is_err());
        assert!(decode::<Count>(b"").is_err());
        let newer = decode::<Count>(br#"{"format": 2, "count": 3}"#).unwrap_err();
        assert!(newer.to_string().contains("upgrade"));
    }
}
