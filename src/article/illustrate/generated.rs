//! What the desk needs to know of a generator's file.

use crate::hash::Digest;
use crate::picture;
use crate::problem::Problem;

#[derive(Debug)]
pub struct Generated {
    pub png: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pub is_flat: bool,
    pub pixels: Digest,
}

pub fn generated(file: &[u8]) -> Result<Generated, Problem> {
    let picture::Info { width, height, .. } = picture::inspect(file)?;
    let (png, pixels) = (picture::clean_png(file)?, picture::pixel_digest(file)?);
    Ok(Generated { png, width, height, is_flat: picture::is_flat(file)?, pixels })
}
