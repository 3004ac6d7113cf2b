//! The settings of the blog.

use schemars::JsonSchema;
use serde::Deserialize;

/// The built-in blog's name and manner.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Site {}

/// The git-deployed blog.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blog {
    /// The repository.
    pub repo: String,
}

impl Blog {
    /// Names the repository and branch.
    pub fn destination(&self) -> String {
        self.repo.clone()
    }
}
