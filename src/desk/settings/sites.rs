//! The settings of note and Substack.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use url::{Host, Url};

use crate::text;
use crate::yaml::values::{Period, parsed};

/// note.com.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Note {
    /// The account's name in its address: `me` for note.com/me.
    pub account: Handle,
    /// The least time between two calls.
    #[serde(default = "seconds::<2>")]
    pub pace: Period,
    /// The least time between two new posts.
    #[serde(default = "seconds::<300>")]
    pub spacing: Period,
    /// Where note is. Default: `https://note.com`.
    base_url: Option<Origin>,
}

impl Note {
    /// Where note is.
    pub fn base_url(&self) -> Url {
        Origin::or(&self.base_url, "note.com")
    }

    /// Names the account.
    pub fn destination(&self) -> String {
        self.account.on(&self.base_url())
    }
}

/// Substack.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Substack {
    /// The publication's subdomain: `me` for me.substack.com, even if it has its own domain.
    pub publication: Handle,
    /// Whether a new post is mailed to subscribers. A mail cannot be recalled.
    #[serde(default)]
    pub send_email: bool,
    /// The least time between two calls.
    #[serde(default = "seconds::<1>")]
    pub pace: Period,
    /// The least time between two new posts.
    #[serde(default = "seconds::<300>")]
    pub spacing: Period,
    /// Where the publication is. Default: `https://<publication>.substack.com`.
    base_url: Option<Origin>,
    /// Where logins are proved. Default: `https://substack.com`, or `base_url` if that is on loopback.
    account_url: Option<Origin>,
}

impl Substack {
    /// Where the publication is.
    pub fn base_url(&self) -> Url {
        Origin::or(&self.base_url, &format!("{}.substack.com", self.publication))
    }

    /// Where logins are proved. A rehearsal that leaves this out stays on its own machine.
    pub fn account_url(&self) -> Url {
        let rehearsed = self.base_url.clone().filter(Origin::is_loopback);
        Origin::or(&self.account_url.clone().or(rehearsed), "substack.com")
    }

    /// Names the publication.
    pub fn destination(&self) -> String {
        self.publication.on(&self.account_url())
    }
}

fn seconds<const N: u64>() -> Period {
    Period::seconds(N)
}

/// An account's name, in lower case. It may be written with an `@`, or as the account's address.
#[derive(Debug, Clone, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct Handle(String);

impl Handle {
    /// Whether this is what a site calls `name`.
    pub fn is(&self, name: &str) -> bool {
        self.0.eq_ignore_ascii_case(name)
    }

    fn on(&self, site: &Url) -> String {
        format!("{self} on {}", site.host_str().unwrap_or_default())
    }
}

impl FromStr for Handle {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let folded = text::fold(written.trim());
        let name = folded.trim_start_matches("https://").trim_end_matches('/');
        let name = name.trim_start_matches("note.com/").trim_end_matches(".substack.com");
        let name = name.trim_start_matches('@');
        let allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        if name.is_empty() || !name.chars().all(allowed) || name.starts_with("xn--") {
            return Err(format!(
                "`{written}` is not an account's name; write `me` for note.com/me or me.substack.com"
            ));
        }
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Handle {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}

/// An address that a login may be sent to: over https, or on this machine.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String")]
struct Origin(Url);

impl Origin {
    fn or(given: &Option<Self>, host: &str) -> Url {
        let usual = || format!("https://{host}").parse().expect("a handle is a valid label");
        given.as_ref().map_or_else(usual, |origin| origin.0.clone())
    }

    fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }
}

impl FromStr for Origin {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let is_safe = |origin: &Self| match origin.0.scheme() {
            "https" => true,
            "http" => origin.is_loopback(),
            _ => false,
        };
        written.trim().parse().ok().map(Self).filter(is_safe).ok_or_else(|| {
            format!("`{written}` must begin with https://, since the login is sent there")
        })
    }
}

impl<'de> Deserialize<'de> for Origin {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parsed(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml;

    #[test]
    fn an_account_may_be_written_as_people_copy_it() {
        for written in ["me", "@Me", "ｍｅ", "https://note.com/me/", "me.substack.com"] {
            assert_eq!(written.parse(), Ok(Handle("me".into())), "{written}");
        }
        for written in ["", "blog.example.com", "me/../you", "編集部"] {
            assert!(written.parse::<Handle>().is_err(), "{written}");
        }
    }

    #[test]
    fn by_default_nothing_is_mailed_and_a_login_never_travels_in_the_clear() {
        let read = |rest: &str| yaml::read::<Substack>(&format!("publication: me\n{rest}"));
        let usual = read("").unwrap();
        assert!(!usual.send_email);
        assert_eq!(usual.base_url().as_str(), "https://me.substack.com/");
        assert_eq!(usual.account_url().as_str(), "https://substack.com/");

        let rehearsal = read("base_url: http://127.0.0.1:9").unwrap();
        assert_eq!(rehearsal.account_url(), rehearsal.base_url());
        assert_eq!(read("base_url: http://me.substack.com").unwrap_err().line, Some(2));
    }
}
