//! Proving a connection, for `doctor` and `login`. Nothing here is ever seen by a reader.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};

use super::{Draft, Remote, Site, Status};
use crate::cx::Cx;
use crate::document;
use crate::picture::COVER_SIZE;
use crate::render::{self, Assets, PlacedPicture};
use crate::services::session::Upload;
use crate::stop::Stop;

const TITLE: &str = "henshubu: a test of the connection";

/// A login that works.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Probe {
    /// Whose it is, as `me on note.com`.
    pub account: String,
    /// Whether publishing would ask for a challenge, so that each draft is left to the owner.
    pub wants_challenge: bool,
}

/// Proves that the login is good and is the account's.
pub fn probe<S: Site>(site: &S, cx: &Cx) -> Result<Probe, Stop> {
    site.prove_login(cx)?;
    Ok(Probe { account: site.destination(), wants_challenge: site.wants_challenge(cx)? })
}

/// Makes a private draft with a picture, reads it back, and deletes it.
pub fn try_draft<S: Site>(site: &S, cx: &Cx) -> Result<(), Stop> {
    let login = site.prove_login(cx)?;
    let id = site.create(&login, TITLE, cx)?;
    let read = || {
        let draft = site.get(&login, &id, cx)?.filter(|draft| draft.status == Status::Draft);
        draft.ok_or_else(|| unfaithful(&format!("cannot find the test draft {id} again")))
    };
    let draft = read()?;
    let came_back = fill(site, &draft, cx).and_then(|()| read());
    site.delete_draft(&draft, cx)?;
    let version = came_back?.version;
    if version.pictures == 1 && version.passages.concat().contains("接続の確認") {
        Ok(())
    } else {
        Err(unfaithful("the test draft came back without its text or its picture"))
    }
}

fn fill<S: Site>(site: &S, draft: &Remote, cx: &Cx) -> Result<(), Stop> {
    let ((width, height), mut png) = (COVER_SIZE, Cursor::new(Vec::new()));
    let pixels = RgbImage::from_pixel(width, height, Rgb([40, 90, 140]));
    pixels.write_to(&mut png, ImageFormat::Png).expect("memory takes any picture");
    let picture = Upload { name: "test.png", mime: "image/png", bytes: png.into_inner() };

    let url = site.upload(picture.clone(), cx)?;
    let (bytes, mime) = (picture.bytes.len() as u64, picture.mime.to_owned());
    let pictures =
        [(picture.name.into(), PlacedPicture { url, width, height, bytes, mime })].into();
    let document = document::parse("接続の確認です。\n\n![](test.png)\n")?;
    let copy = render::render(&document, S::TARGET, &Assets { pictures, ..Assets::default() });
    site.fill(draft, Draft { title: TITLE, subtitle: "", body: &copy.body }, cx)?;
    Ok(site.set_cover(draft, picture, cx)?)
}

fn unfaithful(what: &str) -> Stop {
    Stop::invalid(what, "The site may have changed; look for a newer henshubu before publishing")
}
