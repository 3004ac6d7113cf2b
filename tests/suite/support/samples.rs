//! Pictures and prose that differ by their seed.

use std::io::Cursor;
use std::sync::LazyLock;

use image::{ImageFormat, Rgb, RgbImage};

/// The usual cover. Fitting any other takes a debug build longer than publishing its article.
pub static COVER: LazyLock<Vec<u8>> = LazyLock::new(|| cover(0));

/// A PNG of noise, which does not compress: about three bytes to a pixel.
pub fn png(width: u32, height: u32, seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let picture =
        RgbImage::from_fn(width, height, |_, _| Rgb([random.u8(..), random.u8(..), random.u8(..)]));
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A cover that needs no cropping.
pub fn cover(shade: u8) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let pixels = RgbImage::from_pixel(1280, 670, Rgb([shade, 90, 140]));
    pixels.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Japanese-looking Markdown of about this many characters, in chapters. No two seeds give
/// articles that resemble each other.
pub fn prose(seed: u64, characters: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut phrase = || {
        let word: String = (0..2).map(|_| random.char('一'..='亭')).collect();
        word + random.choice(["の", "を", "は", "に", "から", "として、"]).unwrap()
    };
    let paragraph = |number: usize| {
        let heading = if number.is_multiple_of(8) {
            format!("## 第{}章 {}こと\n\n", number / 8 + 1, phrase())
        } else {
            String::new()
        };
        let sentences: String =
            (0..3).map(|_| (0..8).map(|_| phrase()).collect::<String>() + "書いた。").collect();
        format!("{heading}{sentences}\n\n")
    };
    (0..characters.div_ceil(100)).map(paragraph).collect()
}
