//! Scaling pixels and writing them as a file. The same pixels always give the same bytes.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{PixelType, ResizeOptions, Resizer};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, RgbaImage};
use jpeg_encoder::ColorType;

use super::{Encoded, Format};

/// High enough that the encoder leaves the colours at full resolution, so red text stays sharp.
const JPEG_QUALITY: u8 = 90;

/// The pixels at exactly `size`, cropped about the centre where the shapes differ.
pub(super) fn fill(pixels: &RgbaImage, (width, height): (u32, u32)) -> RgbaImage {
    if pixels.dimensions() == (width, height) {
        return pixels.clone();
    }
    let source = ImageRef::new(pixels.width(), pixels.height(), pixels, PixelType::U8x4)
        .expect("the buffer matches its own size");
    let mut scaled = Image::new(width, height, PixelType::U8x4);
    let options = ResizeOptions::new().fit_into_destination(None).use_alpha(!is_opaque(pixels));
    Resizer::new().resize(&source, &mut scaled, &options).expect("both have one pixel type");
    RgbaImage::from_raw(width, height, scaled.into_vec()).expect("the buffer matches its own size")
}

pub(super) fn is_opaque(pixels: &RgbaImage) -> bool {
    pixels.as_chunks::<4>().0.iter().all(|&[.., alpha]| alpha == u8::MAX)
}

pub(super) fn png(pixels: &RgbaImage, profile: Option<&[u8]>) -> Encoded {
    let (width, height) = pixels.dimensions();
    let mut bytes = Vec::new();
    let mut encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(2), FilterType::Up);
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.to_vec()).expect("PNG can hold a profile");
    }
    encoder
        .write_image(pixels, width, height, ExtendedColorType::Rgba8)
        .expect("a picture with pixels can be written to memory");
    Encoded { bytes, format: Format::Png, width, height }
}

/// `None` if JPEG cannot hold the picture: it is transparent, or over 65,535 pixels long.
pub(super) fn jpeg(pixels: &RgbaImage, profile: Option<&[u8]>) -> Option<Encoded> {
    let (width, height) = is_opaque(pixels).then(|| pixels.dimensions())?;
    let mut bytes = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut bytes, JPEG_QUALITY);
    if let Some(profile) = profile {
        encoder.add_icc_profile(profile).ok()?;
    }
    encoder
        .encode(pixels, width.try_into().ok()?, height.try_into().ok()?, ColorType::Rgba)
        .ok()?;
    Some(Encoded { bytes, format: Format::Jpeg, width, height })
}
