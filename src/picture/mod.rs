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

use serde::{Deserialize, Serialize};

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

/// A generated picture as a PNG with the same pixels, and none of the text that generators embed.
pub fn clean_png(bytes: &[u8]) -> Result<Vec<u8>, Problem> {
    let picture = decode::open(bytes)?;
    match picture.bare {
        Some(bare) if picture.format == Format::Png => Ok(bare),
        _ => Ok(encode::png(&picture.pixels.into_rgba8(), picture.profile.as_deref()).bytes),
    }
}

/// Whether a picture is all but one colour, as when a generator fails and returns black.
pub fn is_flat(bytes: &[u8]) -> Result<bool, Problem> {
    const NOISE: u8 = 6;
    let pixels = decode::open(bytes)?.pixels.into_rgb8();
    let first = *pixels.get_pixel(0, 0);
    Ok(pixels
        .pixels()
        .all(|pixel| pixel.0.iter().zip(first.0).all(|(a, b)| a.abs_diff(b) <= NOISE)))
}

/// A hash of what a picture shows, whatever its compression and metadata.
pub fn pixel_digest(bytes: &[u8]) -> Result<Digest, Problem> {
    let pixels = decode::open(bytes)?.pixels.into_rgba8();
    Ok(Digest::of_json(&(pixels.dimensions(), Digest::of(pixels.as_raw()))))
}
