//! Pictures as they are published: upright, without metadata, and small enough for every site.

use image::{Pixel, Rgba, RgbaImage};

use super::decode::{self, Picture};
use super::{Encoded, Format, Info, animation, encode};
use crate::problem::Problem;

/// The greatest width of a published picture: twice that of a column of text.
pub const WEB_WIDTH: u32 = 1600;
/// The greatest size of a published picture, which is note's limit.
pub const WEB_BYTES: usize = 10_000_000;
/// The width and height of a cover.
pub const COVER_SIZE: (u32, u32) = (1280, 670);

/// Up to this size, encoding a file again would cost more time and quality than it saves bytes.
const LIGHT_BYTES: usize = 600_000;

/// A picture for the body of an article. Drawings and screenshots stay lossless, photographs
/// become JPEG, and transparency and animation are kept.
pub fn for_web(bytes: &[u8]) -> Result<Encoded, Problem> {
    let mut picture = decode::open(bytes)?;
    let Info { width, height, .. } = picture.info();
    let fitting = as_it_is(&mut picture).filter(|bare| width <= WEB_WIDTH && fits(bare));
    let fitting = match fitting {
        Some(bare) if picture.animated || bare.bytes.len() <= LIGHT_BYTES => return Ok(bare),
        other => other,
    };
    if picture.animated {
        return shrink_to_fit((width, height), |size| animation::gif(bytes, picture.format, size));
    }
    let pixels = picture.pixels.into_rgba8();
    let lossy = picture.format == Format::Jpeg || is_photographic(&pixels);
    let again = || {
        shrink_to_fit((width, height), |size| {
            Ok(still(&encode::fill(&pixels, size), lossy, picture.profile.as_deref()))
        })
    };
    match fitting {
        None => again(),
        Some(bare) if !lossy => Ok(bare),
        Some(bare) => Ok(std::cmp::min_by_key(bare, again()?, |encoded| encoded.bytes.len())),
    }
}

/// A picture as a cover: still, opaque, and cropped about its centre to [`COVER_SIZE`].
pub fn cover(bytes: &[u8]) -> Result<Encoded, Problem> {
    let mut picture = decode::open(bytes)?;
    let bare = as_it_is(&mut picture)
        .filter(|bare| (bare.width, bare.height) == COVER_SIZE && bare.bytes.len() <= LIGHT_BYTES);
    let pixels = picture.pixels.into_rgba8();
    let opaque = encode::is_opaque(&pixels);
    if let Some(bare) = bare.filter(|_| opaque && !picture.animated) {
        return Ok(bare);
    }
    let mut cropped = encode::fill(&pixels, COVER_SIZE);
    if !opaque {
        // Link previews put black behind a transparent cover.
        for pixel in cropped.pixels_mut() {
            let mut paper = Rgba([u8::MAX; 4]);
            paper.blend(pixel);
            *pixel = paper.to_rgb().to_rgba();
        }
    }
    let lossy = picture.format == Format::Jpeg || is_photographic(&pixels);
    Ok(still(&cropped, lossy, picture.profile.as_deref()))
}

fn as_it_is(picture: &mut Picture) -> Option<Encoded> {
    let Info { format, width, height } = picture.info();
    picture.bare.take().map(|bytes| Encoded { bytes, format, width, height })
}

fn fits(encoded: &Encoded) -> bool {
    encoded.bytes.len() < WEB_BYTES
}

fn still(pixels: &RgbaImage, lossy: bool, profile: Option<&[u8]>) -> Encoded {
    lossy
        .then(|| encode::jpeg(pixels, profile))
        .flatten()
        .unwrap_or_else(|| encode::png(pixels, profile))
}

/// Encodes at [`WEB_WIDTH`] or less, and then smaller until the file fits.
fn shrink_to_fit(
    (width, height): (u32, u32),
    encode: impl Fn((u32, u32)) -> Result<Encoded, Problem>,
) -> Result<Encoded, Problem> {
    let mut scale = (f64::from(WEB_WIDTH) / f64::from(width)).min(1.0);
    loop {
        let scaled = |length| ((f64::from(length) * scale).round() as u32).max(1);
        let encoded = encode((scaled(width), scaled(height)))?;
        if fits(&encoded) {
            return Ok(encoded);
        }
        // A file's size goes roughly with its area.
        scale *= 0.9 * (WEB_BYTES as f64 / encoded.bytes.len() as f64).sqrt();
    }
}

/// Drawings and screenshots are mostly runs of one colour; photographs hardly ever repeat a pixel.
fn is_photographic(pixels: &RgbaImage) -> bool {
    let pairs = pixels.as_chunks::<4>().0.windows(2).step_by(13);
    let sampled = pairs.len();
    pairs.filter(|pair| pair[0] == pair[1]).count() * 2 < sampled
}
