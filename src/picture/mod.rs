//! Pictures, as bytes in and bytes out: proving them whole, fitting them for the web, and drawing
//! the title card. A [`Problem`] from here has no file yet; the caller names it.

mod animation;
pub mod card;
mod container;
mod decode;
mod encode;
mod fonts;
mod svg;
#[cfg(test)]
mod tests;
mod web;

use std::iter::zip;

use serde::{Deserialize, Serialize};

pub use self::decode::is_unacceptable;
pub use self::web::{COVER_SIZE, WEB_BYTES, WEB_WIDTH, cover, for_web};
use crate::hash::Digest;
use crate::problem::Problem;

/// A kind of picture file that the desk reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// PNG, still or animated.
    Png,
    /// JPEG.
    Jpeg,
    /// GIF, still or animated.
    Gif,
    /// WebP. It is read, and never written.
    WebP,
    /// SVG. It is read, and never written.
    Svg,
}

impl Format {
    /// The usual end of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Gif => "gif",
            Self::WebP => "webp",
            Self::Svg => "svg",
        }
    }

    /// The media type.
    pub fn mime(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Gif => "image/gif",
            Self::WebP => "image/webp",
            Self::Svg => "image/svg+xml",
        }
    }
}

/// What a picture file holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Info {
    /// Its format, going by its content and not by its name.
    pub format: Format,
    /// Its width in pixels, the right way up.
    pub width: u32,
    /// Its height in pixels, the right way up.
    pub height: u32,
}

/// A picture that is ready to publish: PNG, JPEG or GIF.
#[derive(Clone, PartialEq, Eq)]
pub struct Encoded {
    /// The file.
    pub bytes: Vec<u8>,
    /// Its format.
    pub format: Format,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
}

impl std::fmt::Debug for Encoded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { bytes, format, width, height } = self;
        write!(f, "{format:?} {width}x{height}, {} bytes", bytes.len())
    }
}

/// Proves that a picture is whole by decoding it.
pub fn inspect(bytes: &[u8]) -> Result<Info, Problem> {
    decode::open(bytes).map(|picture| picture.info())
}

/// What a generator returned.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Generated {
    /// The same pixels, with none of the text that generators embed.
    pub png: Vec<u8>,
    /// Its width in pixels.
    pub width: u32,
    /// Its height in pixels.
    pub height: u32,
    /// Whether it is all but one colour, as when a generator fails and returns black.
    pub is_flat: bool,
    /// A hash of what it shows, whatever its compression and metadata.
    pub pixels: Digest,
}

/// Proves a generated picture whole, and cleans it.
pub fn generated(bytes: &[u8]) -> Result<Generated, Problem> {
    const NOISE: u8 = 6;
    let picture = decode::open(bytes)?;
    let pixels = picture.pixels.into_rgba8();
    let (width, height) = pixels.dimensions();
    let first = pixels[(0, 0)].0;
    let is_like_first = |pixel: &[u8; 4]| zip(pixel, first).all(|(a, b)| a.abs_diff(b) <= NOISE);
    let bare = picture.bare.filter(|_| picture.format == Format::Png);
    Ok(Generated {
        png: bare.unwrap_or_else(|| encode::png(&pixels, picture.profile.as_deref()).bytes),
        width,
        height,
        is_flat: pixels.as_chunks().0.iter().all(is_like_first),
        pixels: Digest::of_json(&(width, height, Digest::of(pixels.as_raw()))),
    })
}
