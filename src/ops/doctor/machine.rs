//! What a desk needs of the machine that it is on.

use std::io;
use std::path::Path;
use std::process::Command;

use indicatif::BinaryBytes;

use super::{Finding, Verdict};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Held;
use crate::desk::secrets::{self, Secret};
use crate::files::Doing;
use crate::ops::office::Occupant;
use crate::ops::{board_token, status};
use crate::picture::card;
use crate::problem::Problem;
use crate::services::browser::{Browser, Options};
use crate::stop::Stop;
use crate::{child, durable, intake, limits};

/// Below this not even one ordinary article is sure to fit.
const SCARCE: u64 = limits::FILE_BYTES;

/// The folders, the disk, locks, secrets and the daemon.
pub fn desk(desk: &Desk) -> Vec<Finding> {
    let running = Occupant::of(desk).filter(|occupant| !occupant.is_stuck);
    let idle = "nothing runs this desk now; `henshubu service install` keeps it running";
    let running = running.map_or_else(|| idle.into(), |occupant| occupant.to_string());
    let listen = desk.settings().listen;
    let board = board_token::required_at(listen).map(|token| {
        format!("http://{listen}/board/{}", if token.is_some() { ", with a token" } else { "" })
    });
    let mut findings = vec![
        Finding::of("folders", folders(desk)),
        disk(desk.root()),
        Finding::of("locks", locks(desk.root())),
        Finding::of("secrets", set_secrets()),
        Finding::of("board", board),
        Finding::new("daemon", Verdict::Ok, running),
    ];
    let troubles = status::troubles(desk).into_iter();
    findings.extend(troubles.map(|trouble| Finding::new("daemon", Verdict::Warning, trouble)));
    findings
}

/// A Japanese font, git and Chrome.
pub fn programs(desk: &Desk, cx: &Cx) -> Vec<Finding> {
    let git = child::run(Command::new("git").arg("--version"), cx);
    let git = git.map(|output| String::from_utf8_lossy(&output.stdout).trim().to_owned());
    let options = Options { program: desk.settings().chrome.clone(), ..Options::default() };
    let chrome = Browser::launch(&options, cx).and_then(|browser| browser.version(cx));
    vec![Finding::of("fonts", card::font()), Finding::of("git", git), Finding::of("chrome", chrome)]
}

fn folders(desk: &Desk) -> Result<String, Problem> {
    intake::require_inbox(desk)?;
    let folders = [desk.root().into(), desk.inbox(), desk.packages(), desk.state(), desk.locks()];
    for folder in folders.iter().filter(|folder| folder.exists()) {
        scratch_file(folder).map_err(|error| {
            Problem::new(error.to_string(), "Make it a folder that this user can write to")
        })?;
    }
    Ok(format!("{} can be written to", desk.root().display()))
}

fn disk(root: &Path) -> Finding {
    let free = match fs4::available_space(root) {
        Ok(free) => free,
        Err(error) => return Finding::new("disk", Verdict::Warning, error),
    };
    let (verdict, remedy) = match free {
        ..SCARCE => (Verdict::Failed, ". Make room"),
        SCARCE..limits::DROP_BYTES => (Verdict::Warning, ". Make room soon"),
        _ => (Verdict::Ok, ""),
    };
    Finding::new("disk", verdict, format!("{} free{remedy}", BinaryBytes(free)))
}

/// Some network filesystems grant a lock to everyone who asks.
fn locks(root: &Path) -> Result<&'static str, Stop> {
    let remedy = "Keep the desk on a local disk, and share only inbox/";
    let unusable = |error: io::Error| Stop::invalid(error.to_string(), remedy);
    let file = scratch_file(root)?;
    let first = Held::try_take(file.path()).map_err(unusable)?;
    match (&first, Held::try_take(file.path()).map_err(unusable)?) {
        (Some(_), None) => Ok("a second holder is kept out"),
        _ => Err(Stop::invalid("locks on this filesystem keep nobody out", remedy)),
    }
}

fn set_secrets() -> Result<String, Problem> {
    let mut set = Vec::new();
    for secret in Secret::ALL {
        set.extend(secret.get()?.map(|_| secret.variable()));
    }
    let file = secrets::file();
    Ok(if set.is_empty() {
        format!("none set; they go in {}", file.display())
    } else {
        set.join(", ")
    })
}

fn scratch_file(folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    let file = tempfile::Builder::new().prefix(durable::TEMP_PREFIX).tempfile_in(folder);
    file.doing("write in", folder)
}
