//! Substack as a place of publication.

mod arrange;
mod reading;
mod site;

use secrecy::SecretString;

use self::site::SubstackSite;
use super::Publisher;
use super::account::{self, Account, Probe};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::sites::Substack;
use crate::stop::Stop;

/// The publisher, if the settings have a section for it.
pub fn publisher(desk: &Desk) -> Option<Box<dyn Publisher + '_>> {
    let settings = desk.settings().substack.as_ref()?;
    Some(Box::new(Account {
        desk,
        site: SubstackSite::new(settings, None),
        spacing: settings.spacing.0,
    }))
}

/// Proves the stored login, or `cookie` in its place.
pub fn probe(settings: &Substack, cookie: Option<SecretString>, cx: &Cx) -> Result<Probe, Stop> {
    account::probe(&SubstackSite::new(settings, cookie), cx)
}

/// Makes a private draft with a picture, reads it back, and deletes it.
pub fn probe_live(settings: &Substack, cx: &Cx) -> Result<(), Stop> {
    account::try_draft(&SubstackSite::new(settings, None), cx)
}
