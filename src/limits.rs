//! The sizes beyond which input is refused. Each is far above real use.

const MIB: u64 = 1 << 20;

/// Bytes in a manifest, a settings file or front matter.
pub const YAML_BYTES: u64 = MIB / 4;
/// Bytes in `article.md`.
pub const ARTICLE_BYTES: u64 = 16 * MIB;
/// Bytes in any one file of a drop.
pub const FILE_BYTES: u64 = 100 * MIB;
/// Bytes in a whole drop.
pub const DROP_BYTES: u64 = 1024 * MIB;
/// Files and folders in a drop.
pub const DROP_FILES: usize = 2000;
/// Folders within folders in a drop.
pub const FOLDER_DEPTH: usize = 16;
/// Pixels in a picture.
pub const PIXELS: u64 = 120_000_000;
/// Levels of nesting in Markdown, raw HTML and YAML.
pub const NESTING: usize = 64;
/// Line ends and Markdown markers in a text. The parser needs 50 to 250 bytes for each.
pub const MARKERS: usize = 2_000_000;
/// Items in a list of words in YAML.
pub const LIST_ITEMS: usize = 5000;
/// Characters in a title.
pub const TITLE_CHARS: usize = 300;
/// Tags on one article.
pub const TAGS: usize = 100;
