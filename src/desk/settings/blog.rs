//! The settings of the blog.

use std::fmt;
use std::num::NonZeroU32;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};
use url::Url;

use crate::problem::Problem;
use crate::yaml::values::parsed;
use crate::{text, yaml};

/// The built-in blog's name and manner.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Site {
    /// Its name. Default: the host in `blog.url`.
    pub title: Option<String>,
    /// A sentence about it, for the front page and the feed.
    pub description: Option<String>,
    /// Who publishes it, for the footer and the feed.
    pub author: Option<String>,
    /// Its language. The theme's own words are Japanese for `ja`, and otherwise English.
    pub language: String,
}

impl Default for Site {
    fn default() -> Self {
        Self { title: None, description: None, author: None, language: "ja".into() }
    }
}

/// The git-deployed blog.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blog {
    /// The repository, as `git clone` takes it. A relative path starts from the desk.
    pub repo: Address,
    /// The branch that is deployed.
    #[serde(default = "main_branch")]
    #[schemars(with = "Option<String>", !default)]
    pub branch: BranchName,
    /// Where readers find the site's front page.
    pub url: SiteUrl,
    /// What the repository holds.
    pub layout: Layout,
    /// How many builds the host allows in a month. Pushes are spaced out to stay within it.
    #[serde(default = "free_builds")]
    pub builds_per_month: NonZeroU32,
    /// How many files the host allows in a site.
    #[serde(default = "free_files")]
    pub max_files: NonZeroU32,
    /// For a generator: the folder that holds the posts, such as `content/posts`.
    pub folder: Option<Folder>,
    /// For a generator: a post's address below `url`, such as `/{year}/{month}/{day}/{slug}/`.
    pub url_pattern: Option<UrlPattern>,
    /// For a generator: the CSS selector of the article on a post's page. Default: `article`.
    pub selector: Option<Selector>,
    /// For a generator: the template of a post's front matter, with its `---` or `+++` lines.
    pub front_matter: Option<String>,
}

impl Blog {
    /// Refuses a key that this layout would ignore. `source` is the text of the settings.
    pub fn check(&self, source: &str) -> Result<(), Problem> {
        let keys = [
            ("folder", self.folder.is_some()),
            ("url_pattern", self.url_pattern.is_some()),
            ("selector", self.selector.is_some()),
            ("front_matter", self.front_matter.is_some()),
        ];
        match keys.into_iter().find(|(_, is_set)| *is_set && self.layout == Layout::Site) {
            None => Ok(()),
            Some((key, _)) => Err(Problem::new(
                format!("`{key}` has no effect with `layout: site`"),
                "Remove it, or name your generator in `layout`",
            )
            .at_line(yaml::line_of(source, "blog"))),
        }
    }

    /// Names the repository and branch, with no credentials.
    pub fn destination(&self) -> String {
        format!("{}#{}", self.repo, self.branch.0)
    }
}

fn main_branch() -> BranchName {
    BranchName("main".into())
}

fn free_builds() -> NonZeroU32 {
    const { NonZeroU32::new(500).expect("not zero") }
}

fn free_files() -> NonZeroU32 {
    const { NonZeroU32::new(20_000).expect("not zero") }
}

/// What a blog's repository holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub enum Layout {
    /// The finished pages of the built-in blog, which need no build command.
    Site,
    /// The source of a Hugo site.
    Hugo,
    /// The source of a Zola site.
    Zola,
    /// The source of an Astro site.
    Astro,
}

impl FromStr for Layout {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        match text::fold(word.trim()).as_str() {
            "site" => Ok(Self::Site),
            "hugo" => Ok(Self::Hugo),
            "zola" => Ok(Self::Zola),
            "astro" => Ok(Self::Astro),
            _ => Err(format!("`{word}` is not a layout; write `site`, `hugo`, `zola` or `astro`")),
        }
    }
}

/// Where a repository is. It prints without the credentials that it may hold.
#[derive(Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct Address {
    written: String,
    shown: String,
    secret: Option<String>,
}

impl Address {
    /// The address for git alone.
    pub fn with_credentials(&self) -> &str {
        &self.written
    }

    /// `text` without this address's credentials.
    pub fn scrub(&self, text: &str) -> String {
        let text = text.replace(&self.written, &self.shown);
        let Some(secret) = &self.secret else { return text };
        let decoded = percent_decode_str(secret).decode_utf8_lossy();
        text.replace(secret, "[redacted]").replace(&*decoded, "[redacted]")
    }
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        const UNCLEAR: &str = "`repo` is not an address such as git@github.com:me/blog.git";
        let written = written.trim().to_owned();
        if written.is_empty() || written.starts_with('-') || written.contains(char::is_control) {
            return Err(UNCLEAR);
        }
        let Some((scheme, rest)) = written.split_once("://") else {
            return Ok(Self { shown: written.clone(), written, secret: None });
        };
        let url = Url::parse(&written).map_err(|_| UNCLEAR)?;
        // Over HTTP a token can also stand in the place of the user's name.
        let token = url.scheme().starts_with("http").then_some(url.username());
        let password = url.password().filter(|password| *password != "x-oauth-basic");
        // Hiding a short name in messages would hide parts of other words too.
        let secret = password.or(token.filter(|it| it.len() >= 12)).map(str::to_owned);
        let shown = match rest.rsplit_once('@').filter(|_| password.or(token).is_some()) {
            Some((_, place)) => format!("{scheme}://{place}"),
            None => written.clone(),
        };
        Ok(Self { written, shown, secret })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.shown, f)
    }
}

/// The name of a branch.
#[derive(Debug, Clone)]
pub struct BranchName(pub String);

impl FromStr for BranchName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let name = name.trim().trim_start_matches("refs/heads/");
        let valid = git2::Branch::name_is_valid(name).unwrap_or(false);
        valid.then(|| Self(name.into())).ok_or_else(|| format!("`{name}` cannot name a branch"))
    }
}

/// The address of a site's front page. It ends in a slash.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct SiteUrl(pub Url);

impl FromStr for SiteUrl {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let written = written.trim().trim_end_matches('/');
        let scheme = if written.contains("://") { "" } else { "https://" };
        let plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && !url.authority().contains('@')
                && url.query().or(url.fragment()).is_none()
        };
        let url = Url::parse(&format!("{scheme}{written}/")).ok().filter(plain);
        url.map(Self).ok_or("`url` is not a public address such as https://blog.example.com")
    }
}

/// A folder within a repository, with no slash at either end.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct Folder(pub String);

impl FromStr for Folder {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let parts = written.trim().split(['/', '\\']);
        let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
        if parts.is_empty() || parts.iter().any(|part| part.starts_with('.')) {
            return Err(format!("`{written}` is not a folder such as content/posts"));
        }
        Ok(Self(parts.join("/")))
    }
}

/// A post's address below the site's, with placeholders and no slash in front.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct UrlPattern(pub String);

impl FromStr for UrlPattern {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let pattern = written.trim().trim_start_matches('/');
        let rest = ["{slug}", "{year}", "{month}", "{day}"]
            .iter()
            .fold(pattern.to_owned(), |rest, known| rest.replace(known, ""));
        if !pattern.contains("{slug}") || rest.contains(['{', '}', ':', '?', '#', '\\']) {
            return Err(format!(
                "`{written}` is not a path such as /posts/{{slug}}/; it needs {{slug}}, and may \
                 also have {{year}}, {{month}} and {{day}}"
            ));
        }
        Ok(Self(pattern.to_owned()))
    }
}

/// A CSS selector.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "String")]
pub struct Selector(pub String);

impl FromStr for Selector {
    type Err = String;

    fn from_str(css: &str) -> Result<Self, String> {
        let parsed = scraper::Selector::parse(css);
        parsed.map(|_| Self(css.into())).map_err(|_| format!("`{css}` is not a CSS selector"))
    }
}

macro_rules! deserialize_from_text {
    ($($type:ty),+) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                parsed(deserializer)
            }
        }
    )+};
}
deserialize_from_text!(Layout, Address, BranchName, SiteUrl, Folder, UrlPattern, Selector);

#[cfg(test)]
mod tests {
    use super::*;

    fn blog(repo: &str, more: &str) -> Result<Blog, Problem> {
        yaml::read(&format!("repo: '{repo}'\nurl: Blog.Example.com/x\nlayout: Hugo\n{more}"))
    }

    #[test]
    fn credentials_are_no_part_of_the_destination() {
        for repo in ["https://me:s3%40cret@host/b.git", "https://s3%40cret-token@host/b.git"] {
            let blog = blog(repo, "").unwrap();
            assert_eq!(blog.destination(), "https://host/b.git#main");
            assert!(!format!("{blog:?}").contains("cret"));
            assert!(!blog.repo.scrub("no s3@cret-token").contains("cret"));
        }
        assert_eq!(blog("ssh://git@host/b", "").unwrap().destination(), "ssh://git@host/b#main");
    }

    #[test]
    fn a_generators_key_is_refused_for_the_built_in_blog() {
        let hugo = blog("b.git", "selector: main").unwrap();
        assert_eq!(hugo.check(""), Ok(()));
        assert!(Blog { layout: Layout::Site, ..hugo }.check("").is_err());
    }

    #[test]
    fn values_are_tidied_or_refused_at_their_line() {
        let tidied = blog("b.git", "folder: ./content/blog/").unwrap();
        assert_eq!(tidied.url.0.as_str(), "https://blog.example.com/x/");
        assert_eq!(tidied.folder.unwrap().0, "content/blog");
        for wrong in
            ["folder: ../x", "branch: a b", "url_pattern: /:slug/", "selector: '>'", "max_files: 0"]
        {
            assert_eq!(blog("b.git", wrong).unwrap_err().line, Some(4), "{wrong}");
        }
    }
}
