use std::io::Cursor;

use image::codecs::gif::{GifDecoder, GifEncoder};
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{
    AnimationDecoder, DynamicImage, Frame, ImageDecoder, ImageEncoder, ImageFormat, Rgba, RgbaImage,
};

use super::*;

const RED: Rgba<u8> = Rgba([255, 0, 0, 255]);
const BLUE: Rgba<u8> = Rgba([0, 0, 255, 255]);
const SECRET: &[u8] = b"35.6812N 139.7671E";

/// Red on the left, blue on the right.
fn halves(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, _| if x < width / 2 { RED } else { BLUE })
}

fn noise(width: u32, height: u32, alpha: u8) -> RgbaImage {
    let mut bytes = vec![0; (width * height * 4) as usize];
    fastrand::Rng::with_seed(1).fill(&mut bytes);
    bytes.iter_mut().skip(3).step_by(4).for_each(|byte| *byte = alpha);
    RgbaImage::from_raw(width, height, bytes).unwrap()
}

fn file(pixels: RgbaImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    DynamicImage::from(pixels).write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn pixels(file: &[u8]) -> RgbaImage {
    image::load_from_memory(file).unwrap().into_rgba8()
}

fn animation(width: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let frames = [RED, BLUE, RED].map(|colour| Frame::new(RgbaImage::from_pixel(width, 4, colour)));
    GifEncoder::new(&mut file).encode_frames(frames).unwrap();
    file
}

/// EXIF with an orientation, and a place.
fn exif(orientation: Orientation) -> Vec<u8> {
    let head = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0";
    [head, &[orientation.to_exif(), 0, 0, 0, 0, 0, 0][..], SECRET].concat()
}

fn photograph(orientation: Orientation, profile: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 90);
    encoder.add_exif_metadata(&exif(orientation)).unwrap();
    encoder.add_icc_profile(profile).unwrap();
    encoder.encode(&halves(64, 32), 64, 32, jpeg_encoder::ColorType::Rgba).unwrap();
    // Phones append a video or a depth map.
    [&file, SECRET].concat()
}

fn holds_secret(file: &[u8]) -> bool {
    file.windows(SECRET.len()).any(|window| window == SECRET)
}

fn svg(content: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="50">{content}</svg>"#)
        .into_bytes()
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let stills = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP];
    let files = stills.map(|format| file(noise(9, 4, 255), format));
    for whole in files.into_iter().chain([animation(9), svg("<rect width='9' height='4'/>")]) {
        let format = inspect(&whole).unwrap().format;
        for length in 0..whole.len() {
            assert!(inspect(&whole[..length]).is_err(), "{format:?} cut to {length}");
            assert!(!is_unacceptable(&whole[..length]), "{format:?} cut to {length}");
        }
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(2);
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif] {
        let whole = file(noise(9, 4, 255), format);
        let refused = (0..200).filter(|_| {
            let mut damaged = whole.clone();
            damaged[random.usize(12..whole.len())] = random.u8(..4);
            for_web(&damaged).is_err()
        });
        assert!(refused.count() > 0, "{format:?}");
    }
}

#[test]
fn too_many_pixels_are_refused_from_the_header() {
    let mut huge = animation(9);
    huge[6..10].copy_from_slice(&[0x30, 0x75, 0x30, 0x75]);
    assert!(inspect(&huge).unwrap_err().what.contains("30000 x 30000"));
    assert!(is_unacceptable(&huge[..huge.len() - 1]));
    let tall = br#"<svg xmlns="http://www.w3.org/2000/svg" width="800" height="9000000"/>"#;
    assert!(inspect(tall).unwrap_err().what.contains("megapixels"));
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let said = |file: &[u8]| inspect(file).unwrap_err().to_string();
    assert!(said(b"\0\0\0\x18ftypheic\0\0\0\0").contains("HEIC"));
    assert!(said(b"II*\0\x08\0\0\0").contains("Convert it to JPEG"));
    assert!(said(b"version https://git-lfs.github.com/spec/v1\n").contains("git lfs pull"));
    assert!(is_unacceptable(b"II*\0\x08\0\0\0") && is_unacceptable(b"%PDF-1.7"));
    assert!(said(b"<!doctype html><html><svg/></html>").contains("not a picture"));
}

#[test]
fn a_photograph_is_turned_upright_and_keeps_only_its_colour_profile() {
    let profile = [&[0; 16][..], b"RGB ", &[0; 108]].concat();
    for (orientation, size) in
        [(Orientation::NoTransforms, (64, 32)), (Orientation::Rotate90, (32, 64))]
    {
        let original = photograph(orientation, &profile);
        let web = for_web(&original).unwrap();
        assert_eq!((web.format, (web.width, web.height)), (Format::Jpeg, size));
        assert_eq!(inspect(&original).unwrap().width, size.0);
        let shown = pixels(&web.bytes);
        assert!(shown[(2, 2)][0] > 240 && shown[(size.0 - 2, size.1 - 2)][2] > 240);

        let mut decoder = image::codecs::jpeg::JpegDecoder::new(Cursor::new(&web.bytes)).unwrap();
        assert_eq!(decoder.icc_profile().unwrap().as_ref(), Some(&profile));
        assert!(!holds_secret(&web.bytes) && !holds_secret(&cover(&original).unwrap().bytes));
    }
}

#[test]
fn a_colour_profile_that_no_shrinking_could_make_room_for_is_dropped() {
    let profile = [&[0; 16][..], b"RGB ", &vec![0; WEB_BYTES]].concat();
    let web = for_web(&photograph(Orientation::NoTransforms, &profile)).unwrap();
    assert!(web.width == 64 && web.bytes.len() < WEB_BYTES, "{web:?}");
}

#[test]
fn a_light_file_loses_its_metadata_and_is_not_encoded_again() {
    let png = |exif: Option<Vec<u8>>| {
        let mut file = Vec::new();
        let mut encoder = PngEncoder::new(&mut file);
        exif.into_iter().for_each(|exif| encoder.set_exif_metadata(exif).unwrap());
        encoder.write_image(&halves(8, 8), 8, 8, image::ExtendedColorType::Rgba8).unwrap();
        file
    };
    let (plain, tagged) = (png(None), png(Some(exif(Orientation::NoTransforms))));
    assert!(holds_secret(&tagged));
    assert_eq!(for_web(&tagged).unwrap().bytes, plain);
    assert_eq!(generated(&tagged).unwrap().png, plain);

    let gif = animation(9);
    let comment = [b"!\xFE", &[SECRET.len() as u8][..], SECRET, b"\0;"].concat();
    assert_eq!(for_web(&[&gif[..gif.len() - 1], &comment].concat()).unwrap().bytes, gif);
}

#[test]
fn wide_pictures_shrink_into_the_format_that_suits_them() {
    for (source, format) in [
        (halves(3200, 20), Format::Png),
        (noise(3200, 20, 255), Format::Jpeg),
        (noise(3200, 20, 128), Format::Png),
    ] {
        let alpha = source[(0, 0)][3];
        let web = for_web(&file(source, ImageFormat::Png)).unwrap();
        assert_eq!((web.format, web.width, web.height), (format, 1600, 10));
        assert_eq!(pixels(&web.bytes)[(5, 5)][3], alpha);
    }
}

#[test]
#[ignore = "slow"]
fn a_heavy_picture_shrinks_until_it_fits() {
    let heavy = file(noise(1600, 2400, 128), ImageFormat::Png);
    assert!(heavy.len() > WEB_BYTES);
    let web = for_web(&heavy).unwrap();
    assert!(web.bytes.len() < WEB_BYTES && web.width > 1000, "{web:?}");
}

#[test]
fn a_wide_animation_stays_animated() {
    let web = for_web(&animation(2000)).unwrap();
    let frames = GifDecoder::new(Cursor::new(&web.bytes)).unwrap().into_frames();
    let colours: Vec<_> = frames.map(|frame| frame.unwrap().buffer()[(9, 1)]).collect();
    assert_eq!((web.width, colours), (1600, vec![RED, BLUE, RED]));
}

#[test]
fn a_cover_is_the_middle_of_a_picture_on_white() {
    let bands = RgbaImage::from_fn(128, 300, |x, y| match (x, y) {
        (_, ..100 | 200..) => RED,
        (..64, _) => BLUE,
        _ => Rgba([0; 4]),
    });
    let shown = pixels(&cover(&file(bands, ImageFormat::Png)).unwrap().bytes);
    assert_eq!(shown.dimensions(), COVER_SIZE);
    assert_eq!((shown[(0, 0)], shown[(1279, 669)]), (BLUE, Rgba([255; 4])));
}

#[test]
fn a_drawing_is_rasterised_with_its_text_or_refused() {
    let web =
        for_web(&svg(r#"<text y="40" font-size="40" font-family="Absent">図</text>"#)).unwrap();
    assert_eq!((web.format, web.width, web.height), (Format::Png, 200, 100));
    assert!(pixels(&web.bytes).pixels().any(|pixel| pixel[3] == 255));

    let refusal = |content| inspect(&svg(content)).unwrap_err().what;
    assert!(refusal(r#"<image href="private.png"/>"#).contains("linked"));
    assert!(refusal("<foreignObject><p>label</p></foreignObject>").contains("HTML"));
}

#[test]
fn a_drawing_shows_embedded_pictures_and_reads_no_file() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    let red = file(RgbaImage::from_pixel(4, 2, RED), ImageFormat::Png);
    let outside = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    std::fs::write(&outside, &red).unwrap();
    let middle = |href: &str| {
        let filter = format!(r#"<filter id="f"><feImage href="{href}"/></filter>"#);
        let drawing = svg(&format!(r#"{filter}<rect width="100" height="50" filter="url(#f)"/>"#));
        pixels(&for_web(&drawing).unwrap().bytes)[(100, 50)]
    };
    assert_eq!(middle(&format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&red))), RED);
    assert_ne!(middle(outside.path().to_str().unwrap()), RED);
}

#[test]
fn generated_pictures_are_compared_by_their_pixels() {
    let digest = |pixels, format| generated(&file(pixels, format)).unwrap().pixels;
    assert_eq!(digest(halves(8, 4), ImageFormat::Png), digest(halves(8, 4), ImageFormat::WebP));
    assert_ne!(digest(halves(8, 4), ImageFormat::Png), digest(halves(4, 8), ImageFormat::Png));
    assert!(generated(&file(RgbaImage::from_pixel(8, 4, RED), ImageFormat::Jpeg)).unwrap().is_flat);
    assert!(!generated(&file(halves(8, 4), ImageFormat::Png)).unwrap().is_flat);
}

#[test]
fn having_no_japanese_font_says_what_to_install() {
    let problem = fonts::Fonts::among(resvg::usvg::fontdb::Database::new()).err().unwrap();
    assert!(problem.remedy.contains("fonts-noto-cjk"));
}
