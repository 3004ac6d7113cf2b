//! Settling an outcome that the desk cannot establish, and other work on a package from outside
//! the engine.

use std::time::Duration;

use url::Url;

use super::office::{Office, STEERING};
use super::wiring;
use crate::article::publish::Outlet;
use crate::clock::Clock;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
use crate::package::Package;
use crate::package::manifest::ManifestFile;
use crate::stop::Stop;
use crate::target::Target;

/// Records that the post at `url` is the package's at `target`, or that it has none there.
pub fn adopt(
    desk: &Desk,
    id: &str,
    target: Target,
    url: Option<&Url>,
    cx: &Cx,
) -> Result<(), Stop> {
    let _account = Lock::new(desk, target.name()).wait("adopt", cx)?;
    with_package(desk, id, cx, |package| {
        let local = wiring::local_blog(desk, desk.settings().listen);
        Outlet { desk, local: &local, target }.adopt(package, url, cx)?;
        let what = url.map_or_else(
            || format!("says that {target} has no such post"),
            |url| format!("says that {url} is its post on {target}"),
        );
        package.log_as(&ManifestFile::read(package.folder())?.saved_by(), None, &what);
        Ok(())
    })
}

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
    match Office::enter(desk, STEERING)? {
        Ok(office) => office.settle()?,
        // A running desk listens to the manifest, not to its own records.
        Err(_) => ManifestFile::read(&desk.package(id))?.touch()?,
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
