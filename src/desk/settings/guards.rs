//! The `guards` section of the settings.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use url::Url;

use crate::text;
use crate::yaml::values::List;

/// What the guards hold back, and where pictures may be fetched from.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Guards {
    /// Hosts that no article may link to. Each covers its subdomains.
    pub deny_hosts: List<Host>,
    /// Private hosts that pictures may be fetched from. Each is one exact host, perhaps with a port.
    #[serde(deserialize_with = "valid_hosts")]
    pub allow_hosts: List<String>,
    /// The length of an article in characters, by genre. `default` covers the genres not named.
    pub length: BTreeMap<String, Length>,
}

impl Guards {
    /// The range that applies to a genre, with the key that it stands under.
    pub fn length_of(&self, genre: Option<&str>) -> (&str, Length) {
        let named = |name| self.length.iter().find(|(key, _)| text::fold(key) == text::fold(name));
        genre
            .and_then(named)
            .or_else(|| named("default"))
            .map_or(("default", Length::default()), |(key, length)| (key, *length))
    }
}

fn valid_hosts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<List<String>, D::Error> {
    Ok(List(List::<Host>::deserialize(deserializer)?.iter().map(Host::to_string).collect()))
}

/// A range of lengths, in characters other than white space.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Length {
    /// The fewest.
    pub min: usize,
    /// The most.
    pub max: usize,
}

impl Default for Length {
    /// A note of one sentence is a post, and so is a long manual.
    fn default() -> Self {
        Self { min: 0, max: 1_000_000 }
    }
}

/// A host name or address, perhaps with a port. A pasted `https://example.com/` names its host.
#[derive(Debug, Clone, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Host {
    name: String,
    port: Option<u16>,
}

impl Host {
    /// Whether `url` is on exactly this host.
    pub fn is(&self, url: &Url) -> bool {
        self.subdomain_in(url) == Some("")
    }

    /// Whether `url` is on this host or one of its subdomains.
    pub fn covers(&self, url: &Url) -> bool {
        self.subdomain_in(url).is_some_and(|labels| labels.is_empty() || labels.ends_with('.'))
    }

    fn subdomain_in<'a>(&self, url: &'a Url) -> Option<&'a str> {
        let on_port = self.port.is_none() || self.port == url.port_or_known_default();
        url.host_str()?.trim_end_matches('.').strip_suffix(&self.name).filter(|_| on_port)
    }
}

impl FromStr for Host {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let folded = text::fold(written.trim());
        let bare = folded.split_once("://").map_or(&*folded, |(_, rest)| rest);
        let bare = bare.trim_start_matches(['*', '.']).trim_end_matches('/');
        let (name, port) = match bare.rsplit_once(':').map(|(name, port)| (name, port.parse())) {
            Some((name, Ok(port))) if !name.contains(':') || name.ends_with(']') => {
                (name, Some(port))
            }
            _ => (bare, None),
        };
        url::Host::parse(name.trim_end_matches('.'))
            .or_else(|_| url::Host::parse(&format!("[{name}]")))
            .ok()
            .filter(|_| !name.contains('*'))
            .map(|host| Self { name: host.to_string(), port })
            .ok_or_else(|| {
                format!("`{written}` is not a host such as example.com or nas.local:8080")
            })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_read_as_people_write_it() {
        let read = |written: &str| written.parse::<Host>().map(|host| host.to_string());
        for written in
            ["Shop.Example", "https://shop.example/", "*.shop.example", "ｓｈｏｐ．example."]
        {
            assert_eq!(read(written).as_deref(), Ok("shop.example"), "{written}");
        }
        assert_eq!(read("fd00::1").as_deref(), Ok("[fd00::1]"));
        assert_eq!(read("[fd00::1]:80").as_deref(), Ok("[fd00::1]:80"));
        for written in ["shop.example/sale", "a b", "*", "shop.*", "10.0.0.0/8"] {
            assert!(read(written).is_err(), "{written}");
        }
    }

    #[test]
    fn a_host_covers_subdomains_on_label_boundaries_only() {
        let host: Host = "shop.example".parse().unwrap();
        let judge = |url: &str| {
            let url = url.parse().unwrap();
            (host.is(&url), host.covers(&url))
        };
        assert_eq!(judge("https://SHOP.example.:8443/a"), (true, true));
        assert_eq!(judge("https://www.shop.example/"), (false, true));
        assert_eq!(judge("https://workshop.example/"), (false, false));
        assert_eq!(judge("https://shop.example@other.example/shop.example"), (false, false));
    }
}
