//! Animations that cannot go out as they are, written again as GIF.

use std::io::Cursor;

use image::codecs::gif::{GifDecoder, GifEncoder, Repeat};
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::metadata::LoopCount;
use image::{AnimationDecoder, Frame, Frames, ImageResult};

use super::decode::{damaged, memory_limits};
use super::{Encoded, Format, encode};
use crate::limits;
use crate::problem::Problem;

/// Frames in an animation that has to be scaled. Even at one pixel, they fit in a small file.
const FRAMES: usize = 10_000;
/// Pixels in all its frames together.
const PIXELS: u64 = 10 * limits::PIXELS;
/// The coarsest sampling that the palette's chooser offers. Finer takes minutes.
const SPEED: i32 = 30;

/// The animation in `file`, scaled to `size`. One frame is in memory at a time.
pub(super) fn gif(file: &[u8], format: Format, size: (u32, u32)) -> Result<Encoded, Problem> {
    let (repeat, frames) = frames(file, format).map_err(damaged)?;
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, SPEED);
    encoder.set_repeat(repeat).map_err(damaged)?;
    for (count, frame) in (1..).zip(frames) {
        let frame = frame.map_err(damaged)?;
        if count > FRAMES || (count * frame.buffer().pixels().len()) as u64 > PIXELS {
            return Err(Problem::new(
                "this animation is too long to scale down",
                "Shorten it, or save it as a GIF of under 10 MB and at most 1600 pixels wide",
            ));
        }
        let scaled = Frame::from_parts(encode::fill(frame.buffer(), size), 0, 0, frame.delay());
        encoder.encode_frame(scaled).map_err(damaged)?;
    }
    drop(encoder);
    Ok(Encoded { bytes, format: Format::Gif, width: size.0, height: size.1 })
}

fn frames(file: &[u8], format: Format) -> ImageResult<(Repeat, Frames<'_>)> {
    fn parts<'a>(decoder: impl AnimationDecoder<'a>) -> (Repeat, Frames<'a>) {
        let repeat = match decoder.loop_count() {
            LoopCount::Infinite => Repeat::Infinite,
            LoopCount::Finite(count) => Repeat::Finite(count.get().try_into().unwrap_or(u16::MAX)),
        };
        (repeat, decoder.into_frames())
    }
    let file = Cursor::new(file);
    Ok(match format {
        Format::Png => parts(PngDecoder::with_limits(file, memory_limits())?.apng()?),
        Format::WebP => parts(WebPDecoder::new(file)?),
        _ => parts(GifDecoder::new(file)?),
    })
}
