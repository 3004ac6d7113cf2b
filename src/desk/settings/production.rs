//! The settings of ComfyUI and the language model.

use schemars::JsonSchema;
use serde::Deserialize;

/// The ComfyUI servers.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Comfyui {
    /// Their addresses.
    pub servers: Vec<String>,
}

/// The language model.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Llm {}
