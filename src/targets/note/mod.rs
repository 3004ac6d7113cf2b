//! note.com as a place of publication.

mod reading;
mod site;
pub mod tags;

use secrecy::SecretString;

use self::site::NoteSite;
use super::Publisher;
use super::account::{self, Account, Probe};
use crate::cx::Cx;
use crate::desk::Desk;
use crate::desk::settings::sites::Note;
use crate::stop::Stop;

/// The publisher, if the settings have a section for it.
pub fn publisher(desk: &Desk) -> Option<Box<dyn Publisher + '_>> {
    let settings = desk.settings().note.as_ref()?;
    Some(Box::new(Account {
        desk,
        site: NoteSite::new(settings, None),
        spacing: settings.spacing.0,
    }))
}

/// Proves the stored login, or `cookie` in its place, and asks whether publishing is challenged.
pub fn probe(settings: &Note, cookie: Option<SecretString>, cx: &Cx) -> Result<Probe, Stop> {
    account::probe(&NoteSite::new(settings, cookie), cx)
}

/// Makes a private draft with a picture, reads it back, and deletes it.
pub fn probe_live(settings: &Note, cx: &Cx) -> Result<(), Stop> {
    account::try_draft(&NoteSite::new(settings, None), cx)
}
