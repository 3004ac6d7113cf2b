//! The `guards` section of the settings.

use schemars::JsonSchema;
use serde::Deserialize;

/// The section.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Guards {}
