//! From a file to upright pixels, or to the reason why not.

use std::fmt::Display;
use std::io::{self, Cursor};

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{Format, Info, WEB_BYTES, container, svg};
use crate::limits;
use crate::problem::Problem;

/// A picture that has been proved whole.
pub(super) struct Picture {
    pub format: Format,
    /// The right way up. Of an animation, the first frame.
    pub pixels: DynamicImage,
    /// The RGB colour profile that the pixels are in.
    pub profile: Option<Vec<u8>>,
    /// The file without its metadata, if that shows the same picture on every site.
    pub bare: Option<Vec<u8>>,
    pub animated: bool,
}

impl Picture {
    pub fn info(&self) -> Info {
        Info { format: self.format, width: self.pixels.width(), height: self.pixels.height() }
    }
}

pub(super) fn open(file: &[u8]) -> Result<Picture, Problem> {
    let (format, walked) = match image::guess_format(file).ok() {
        Some(ImageFormat::Png) => (Format::Png, container::png(file)),
        Some(ImageFormat::Jpeg) => (Format::Jpeg, container::jpeg(file)),
        Some(ImageFormat::Gif) => (Format::Gif, container::gif(file)),
        Some(ImageFormat::WebP) => (Format::WebP, container::webp(file)),
        _ if svg::is_svg(file) => {
            let pixels = svg::rasterise_drawing(file)?.into();
            let format = Format::Svg;
            return Ok(Picture { format, pixels, profile: None, bare: None, animated: false });
        }
        _ if file.is_empty() => return Err(damaged("the file is empty")),
        _ => {
            let unknown =
                || Problem::new("this is not a picture", "Use a PNG, JPEG, GIF, WebP or SVG file");
            return Err(foreign(file).unwrap_or_else(unknown));
        }
    };
    let walked = walked.ok_or_else(|| damaged("it stops before its end"))?;

    let mut decoder = reader(file).map_err(damaged)?.into_decoder().map_err(damaged)?;
    check_size(decoder.dimensions())?;
    // Damaged metadata is no reason to refuse sound pixels.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let profile = decoder.icc_profile().ok().flatten();
    let mut pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    pixels.apply_orientation(orientation);

    let portable = format != Format::WebP && orientation == Orientation::NoTransforms;
    Ok(Picture {
        format,
        pixels,
        profile: profile.filter(|profile| is_worth_keeping(profile)),
        bare: portable.then_some(walked.bare),
        animated: walked.animated,
    })
}

/// Whether a colour profile describes RGB pixels, and leaves room for them in a published file.
fn is_worth_keeping(profile: &[u8]) -> bool {
    profile.get(16..20) == Some(b"RGB ") && profile.len() <= WEB_BYTES / 2
}

/// Room for the largest picture allowed, at 16 bits a channel.
pub(super) fn memory_limits() -> Limits {
    let mut memory = Limits::no_limits();
    memory.max_alloc = Some(limits::PIXELS * 8);
    memory
}

pub(super) fn check_size((width, height): (u32, u32)) -> Result<(), Problem> {
    match u64::from(width) * u64::from(height) {
        0 => Err(damaged("it has no pixels")),
        1..=limits::PIXELS => Ok(()),
        _ => Err(Problem::new(
            format!(
                "this picture is {width} x {height} pixels, and the limit is {} megapixels",
                limits::PIXELS / 1_000_000
            ),
            "Scale it down",
        )),
    }
}

pub(super) fn damaged(why: impl Display) -> Problem {
    Problem::new(format!("this picture is damaged or incomplete: {why}"), "Copy or export it again")
}

/// Whether the head of a file shows a fault that no further bytes could mend.
pub fn is_unacceptable(file: &[u8]) -> bool {
    let dimensions = || reader(file).ok()?.into_dimensions().ok();
    foreign(file).is_some() || dimensions().is_some_and(|size| check_size(size).is_err())
}

fn reader(file: &[u8]) -> io::Result<ImageReader<Cursor<&[u8]>>> {
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    reader.limits(memory_limits());
    Ok(reader)
}

/// What a file is, if its head shows it to be of a sort that the desk does not read.
fn foreign(file: &[u8]) -> Option<Problem> {
    const CONVERT: &str = "Convert it to JPEG or PNG: `sips -s format jpeg IN --out OUT.jpg` on a \
                           Mac, `magick IN OUT.jpg` elsewhere";
    let named = |name: &str| {
        Problem::new(format!("this is a file of type {name}, which not every site shows"), CONVERT)
    };
    if file.starts_with(b"version https://git-lfs") {
        Some(Problem::new("this is a Git LFS pointer, not the picture", "Run `git lfs pull` first"))
    } else if file.starts_with(b"%PDF") {
        Some(named("PDF"))
    } else if matches!(file.get(4..12), Some(b"ftypheic" | b"ftypheix" | b"ftypmif1")) {
        Some(named("HEIC"))
    } else {
        let other = image::guess_format(file).ok().filter(|format| !format.reading_enabled())?;
        Some(named(&other.extensions_str().first()?.to_uppercase()))
    }
}
