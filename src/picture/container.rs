//! The chunks that picture files are made of.
//!
//! Decoders forgive a file that stops short, and paint the rest grey. Walking the chunks to the end
//! marker proves a file whole, and copying only those that affect the pixels removes its metadata
//! without encoding it again. Each function returns `None` for a file that stops short.

/// What a walk over a whole file found.
pub(super) struct Walked {
    /// The file with only its pixels and colour profile.
    pub bare: Vec<u8>,
    /// Whether it has more than one frame.
    pub animated: bool,
}

pub(super) fn png(file: &[u8]) -> Option<Walked> {
    const KEPT: [&[u8; 4]; 13] = [
        b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP",
        b"acTL", b"fcTL", b"fdAT",
    ];
    let mut rest = file;
    let mut walked = Walked { bare: rest.split_off(..8)?.to_vec(), animated: false };
    loop {
        let length = u32::from_be_bytes(*rest.first_chunk()?) as usize;
        let chunk = rest.split_off(..length + 12)?;
        let kind: &[u8; 4] = chunk[4..].first_chunk()?;
        if KEPT.contains(&kind) {
            walked.bare.extend_from_slice(chunk);
        }
        walked.animated |= kind == b"acTL";
        if kind == b"IEND" {
            return Some(walked);
        }
    }
}

pub(super) fn jpeg(file: &[u8]) -> Option<Walked> {
    const END: u8 = 0xD9;
    const SCAN: u8 = 0xDA;
    // Within a scan, FF is also followed by a stuffed zero, a restart marker or more padding.
    let next_marker = |data: &[u8]| {
        data.windows(2)
            .position(|pair| pair[0] == 0xFF && !matches!(pair[1], 0 | 0xD0..=0xD7 | 0xFF))
    };
    let mut rest = file;
    let mut bare = rest.split_off(..2)?.to_vec();
    loop {
        rest = &rest[next_marker(rest)?..];
        let marker = rest[1];
        if marker == END {
            bare.extend_from_slice(&rest[..2]);
            return Some(Walked { bare, animated: false });
        }
        let length = usize::from(u16::from_be_bytes(*rest[2..].first_chunk()?));
        let segment = rest.split_off(..length + 2)?;
        let payload = segment.get(4..)?;
        let kept = match marker {
            // Anything longer carries a thumbnail, which may show what was cropped away.
            0xE0 => payload.starts_with(b"JFIF\0") && length == 16,
            0xE2 => payload.starts_with(b"ICC_PROFILE\0"),
            0xEE => payload.starts_with(b"Adobe"),
            0xE1..=0xEF | 0xFE => false,
            _ => true,
        };
        if kept {
            bare.extend_from_slice(segment);
        }
        if marker == SCAN {
            bare.extend_from_slice(rest.split_off(..next_marker(rest)?)?);
        }
    }
}

pub(super) fn gif(file: &[u8]) -> Option<Walked> {
    let palette = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let mut rest = file;
    let mut bare = rest.split_off(..13 + palette(*file.get(10)?))?.to_vec();
    let mut frames = 0;
    loop {
        let (mut length, kept) = match rest {
            [b';', ..] => {
                bare.push(b';');
                return Some(Walked { bare, animated: frames > 1 });
            }
            [b',', ..] => {
                frames += 1;
                (11 + palette(*rest.get(9)?), true)
            }
            // Of the extensions, only a frame's timing and the loop count matter.
            [b'!', label, data @ ..] => (2, *label == 0xF9 || data.starts_with(b"\x0BNETSCAPE2.0")),
            _ => return None,
        };
        while let size @ 1.. = *rest.get(length)? {
            length += 1 + usize::from(size);
        }
        let block = rest.split_off(..=length)?;
        if kept {
            bare.extend_from_slice(block);
        }
    }
}

/// WebP is never passed on as it is, so there is nothing to copy.
pub(super) fn webp(file: &[u8]) -> Option<Walked> {
    let length = u32::from_le_bytes(*file.get(4..)?.first_chunk()?) as usize;
    let animated = file.get(12..16)? == b"VP8X" && file.get(20)? & 2 != 0;
    (file.len() >= length + 8).then(|| Walked { bare: Vec::new(), animated })
}
