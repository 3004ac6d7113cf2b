//! Pictures that follow from their graphs, and are as hard to compress as real ones.

use std::sync::{Arc, OnceLock};

use henshubu::hash::Digest;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::Value;

use super::Mishap;

/// A file that is painted while its job runs.
pub type Png = Arc<OnceLock<Vec<u8>>>;

/// The value of the first input of this name that is not a link.
pub fn input<'a>(graph: &'a Value, name: &str) -> &'a Value {
    let values = graph.as_object().unwrap().values().map(|node| &node["inputs"][name]);
    values.into_iter().find(|value| !value.is_null() && !value.is_array()).unwrap_or(&Value::Null)
}

pub fn begin(graph: &Value, hardware: u8, mishap: Option<Mishap>) -> Png {
    let (png, graph) = (Png::default(), graph.clone());
    let painted = png.clone();
    std::thread::spawn(move || painted.set(paint(&graph, hardware, mishap)));
    png
}

fn paint(graph: &Value, hardware: u8, mishap: Option<Mishap>) -> Vec<u8> {
    let [width, height] = ["width", "height"].map(|side| input(graph, side).as_u64().unwrap_or(64));
    let width = if mishap == Some(Mishap::WrongSize) { width / 2 } else { width };
    let [width, height] = [width, height].map(|side| side as usize / 8 * 8);
    let look =
        Digest::of_json(&(["text", "seed", "ckpt_name"].map(|name| input(graph, name)), hardware));

    // Each row is a stretch of one grainy ribbon, from a place of its own.
    let mut random = fastrand::Rng::with_seed(u64::from_str_radix(&look.short(16), 16).unwrap());
    let tint = look.bytes().map(|byte| byte / 2);
    let ribbon: Vec<_> = (0..width * 6)
        .map(|index| tint[index % 3] + (index * 16 / width) as u8 + random.u8(..12))
        .collect();
    let mut pixels = Vec::new();
    for row in 0..height {
        let from = 3 * (row * width / height / 2 + random.usize(..width / 8));
        pixels.extend_from_slice(&ribbon[from..from + width * 3]);
    }
    if mishap == Some(Mishap::Black) {
        pixels.fill(0);
    }
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(&pixels, width as u32, height as u32, ExtendedColorType::Rgb8)
        .unwrap();

    const AFTER_HEADER: usize = 33;
    let chunk = format!("tEXtprompt\0{graph}").into_bytes();
    let length = (chunk.len() as u32 - 4).to_be_bytes();
    let whole = [&length, &chunk[..], &crc32(&chunk).to_be_bytes()].concat();
    png.splice(AFTER_HEADER..AFTER_HEADER, whole);
    if mishap == Some(Mishap::Damaged) {
        png.truncate(png.len() / 2);
    }
    png
}

fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
    !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift))
}
