//! Work on one package from outside the engine.

use std::time::Duration;

use super::office::{Office, STEERING};
use crate::clock::Clock;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::package::Package;
use crate::package::manifest::ManifestFile;
use crate::stop::Stop;

/// Waits for the package `id`, lets `work` change it, and has the desk take the change up. A
/// resource's lock, if one is needed, must be taken first.
pub fn with_package<T>(
    desk: &Desk,
    id: &str,
    cx: &Cx,
    work: impl FnOnce(&mut Package) -> Result<T, Stop>,
) -> Result<T, Stop> {
    let mut package = open(desk, id, cx)?;
    let end = work(&mut package);
    package.save()?;
    drop(package);
    // The desk and its audit log listen to the manifest, not to their own records.
    ManifestFile::read(&desk.package(id))?.touch()?;
    if let Ok(office) = Office::enter(desk, STEERING)? {
        office.settle()?;
    }
    end
}

fn open(desk: &Desk, id: &str, cx: &Cx) -> Result<Package, Stop> {
    loop {
        match Package::open(desk, id, &Clock::system())? {
            Some(package) => return Ok(package),
            None => cx.sleep(Duration::from_millis(50))?,
        }
    }
}
