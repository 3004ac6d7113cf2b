//! Settling an outcome that the desk cannot establish.

use url::Url;

use super::borrow::with_package;
use super::wiring;
use crate::article::publish::Outlet;
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::lock::Lock;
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
