//! The settings of ComfyUI and the language model.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use url::Url;

use crate::yaml::values::{List, Period, parsed};

/// The ComfyUI servers.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Comfyui {
    /// Their addresses. Each draws one picture at a time, and they share the waiting work.
    #[serde(deserialize_with = "at_least_one")]
    pub servers: List<Address>,
    /// How long one picture may take, including the wait behind other clients' jobs.
    pub timeout: Period,
    /// How many chapters get a picture when a manifest has no `illustrations`.
    pub illustrations: usize,
}

impl Default for Comfyui {
    fn default() -> Self {
        let usual = "http://127.0.0.1:8188".parse().expect("a valid address");
        Self { servers: List(vec![usual]), timeout: Period::seconds(10 * 60), illustrations: 3 }
    }
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<List<Address>, D::Error> {
    Some(List::deserialize(deserializer)?).filter(|servers| !servers.is_empty()).ok_or_else(|| {
        serde::de::Error::custom("`servers` is empty; for title cards, remove `comfyui` altogether")
    })
}

/// The language model, behind an OpenAI-compatible API.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Llm {
    /// The API's address, such as `http://127.0.0.1:11434/v1`.
    pub base_url: Address,
    /// The model's name on that server.
    pub model: String,
    /// Default: the server's own, which is all that some reasoning models accept.
    pub temperature: Option<f64>,
    /// The longest reply, in tokens. A model's hidden reasoning counts towards it.
    #[serde(default = "Llm::default_max_tokens")]
    pub max_tokens: NonZeroU32,
    /// How long one reply may take.
    #[serde(default = "Llm::default_timeout")]
    pub timeout: Period,
    /// A model on the same server that can see. If set, it judges every picture that is drawn.
    pub vision_model: Option<String>,
    /// Whether the model adds a plain-words explanation to an unexpected error.
    #[serde(default)]
    pub explain_errors: bool,
}

impl Llm {
    fn default_max_tokens() -> NonZeroU32 {
        const { NonZeroU32::new(8192).expect("it is not zero") }
    }

    fn default_timeout() -> Period {
        Period::seconds(10 * 60)
    }
}

/// Where a server answers. With no scheme it is `http`.
#[derive(Debug, Clone, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Address(Url);

impl Address {
    /// The address of `route` below this one.
    pub fn route(&self, route: &str) -> Url {
        let mut url = self.0.clone();
        url.set_path(&format!("{}/{route}", self.0.path().trim_end_matches('/')));
        url
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let scheme = if written.contains("://") { "" } else { "http://" };
        let mut url = Url::parse(&format!("{scheme}{}", written.trim()))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or("this is not an address such as http://127.0.0.1:8188")?;
        url.set_fragment(None);
        if url.username().is_empty() && url.password().is_none() && url.query().is_none() {
            Ok(Self(url))
        } else {
            Err("this address holds a password or a query, and the settings must hold no secrets")
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}
