//! The settings of note and Substack.

use schemars::JsonSchema;
use serde::Deserialize;

/// note.com.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The account's name in its address.
    pub account: String,
}

impl Note {
    /// Names the account.
    pub fn destination(&self) -> String {
        self.account.clone()
    }
}

/// Substack.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Substack {
    /// The publication's subdomain.
    pub publication: String,
}

impl Substack {
    /// Names the publication.
    pub fn destination(&self) -> String {
        self.publication.clone()
    }
}
