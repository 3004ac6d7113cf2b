//! `henshubu.yaml`. A section turns its service on, and an unknown key is an error.

pub mod blog;
pub mod guards;
pub mod notify;
pub mod production;
pub mod replies;
pub mod sites;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::{fs, str::FromStr};

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::files::{Stamp, optional};
use crate::problem::Problem;
use crate::target::Target;
use crate::yaml::values::{List, Period, parsed};
use crate::{text, yaml};

/// The name of the settings file.
pub const FILE: &str = "henshubu.yaml";
const OTHER_SPELLING: &str = "henshubu.yml";

/// A desk's settings. With none, it has a local blog on loopback and draws its own covers.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Where the board and the local blog are served.
    pub listen: SocketAddr,
    /// How long an unsealed drop must stay unchanged before it is taken.
    pub settle: Period,
    /// Whether to listen for file events. Scanning finds every change without them, more slowly.
    pub file_events: bool,
    /// What `run` does when another program holds a lock that it needs.
    pub on_busy: OnBusy,
    /// Authors whose packages stop for approval before release.
    pub review: List<String>,
    /// How outages are waited out.
    pub retry: Retry,
    /// The zone of times written without an offset, such as `Asia/Tokyo`. Default: the machine's.
    #[schemars(with = "String")]
    #[serde(deserialize_with = "parsed")]
    pub timezone: Zone,
    /// The Chrome or Chromium program. Default: the first one found.
    pub chrome: Option<PathBuf>,
    /// The audit log.
    pub audit: Audit,
    /// What the guards hold back, and where pictures may be fetched from.
    pub guards: guards::Guards,
    /// The built-in blog's name and manner.
    pub site: blog::Site,
    /// The git-deployed blog. Default: a local one in `site/`.
    pub blog: Option<blog::Blog>,
    /// note.com.
    pub note: Option<sites::Note>,
    /// Substack.
    pub substack: Option<sites::Substack>,
    /// The ComfyUI servers that draw pictures. Default: title cards drawn by the desk.
    pub comfyui: Option<production::Comfyui>,
    /// The language model that writes from briefs and fills in what is missing.
    pub llm: Option<production::Llm>,
    /// Which notifications are sent.
    pub notify: notify::Notify,
    /// Answering clients' messages.
    pub replies: Option<replies::Replies>,
    /// The text that these were read from.
    #[serde(skip)]
    pub source: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 8722).into(),
            settle: Period::seconds(15),
            file_events: true,
            on_busy: OnBusy::Wait,
            review: List::default(),
            retry: Retry::default(),
            timezone: Zone::default(),
            chrome: None,
            audit: Audit::default(),
            guards: guards::Guards::default(),
            site: blog::Site::default(),
            blog: None,
            note: None,
            substack: None,
            comfyui: None,
            llm: None,
            notify: notify::Notify::default(),
            replies: None,
            source: String::new(),
        }
    }
}

impl Settings {
    /// Reads the settings of the desk in `root`.
    pub fn load(root: &Path) -> Result<Self, Problem> {
        let name = match [FILE, OTHER_SPELLING].map(|name| root.join(name).exists()) {
            [true, true] => {
                return Err(Problem::new(
                    format!("{OTHER_SPELLING} stands beside it"),
                    "Keep one of the two",
                )
                .in_file(FILE));
            }
            [false, true] => OTHER_SPELLING,
            _ => FILE,
        };
        optional(fs::read(root.join(name)))
            .map_err(|error| Problem::new(error.to_string(), "Make the file readable"))
            .and_then(|bytes| Self::parse(&text::decode(&bytes.unwrap_or_default())?))
            .map_err(|problem| problem.in_file(name))
    }

    /// Reads the text of a settings file.
    pub fn parse(source: &str) -> Result<Self, Problem> {
        let settings = Self { source: source.to_owned(), ..yaml::read(source)? };
        if settings.retry.first.0.is_zero() || settings.retry.longest.0.is_zero() {
            return Err(Problem::new(
                "a retry with no wait would hammer the service",
                "Give `first` and `longest` a length, such as 5s",
            )
            .at_line(yaml::line_of(source, "retry")));
        }
        settings.blog.iter().try_for_each(|blog| blog.check(source))?;
        Ok(settings)
    }

    /// Whether the folder `root` has a settings file.
    pub fn exists(root: &Path) -> bool {
        [FILE, OTHER_SPELLING].iter().any(|name| root.join(name).exists())
    }

    /// Changes whenever the settings file of the desk in `root` does.
    pub fn stamp(root: &Path) -> Stamp {
        let of = |name| root.join(name).metadata().map_or_default(|file| Stamp::of(&file));
        of(FILE).and(of(OTHER_SPELLING))
    }

    /// The desk's time zone.
    pub fn zone(&self) -> TimeZone {
        self.timezone.0.clone().unwrap_or_else(TimeZone::system)
    }

    /// The repository or account that `target` stands for now, or `None` if it is not configured.
    /// Packages store this, so its form must not change.
    pub fn destination(&self, target: Target) -> Option<String> {
        match target {
            Target::Blog => Some(
                self.blog.as_ref().map_or_else(|| "the local blog".into(), blog::Blog::destination),
            ),
            Target::Note => self.note.as_ref().map(sites::Note::destination),
            Target::Substack => self.substack.as_ref().map(sites::Substack::destination),
        }
    }

    /// The targets of an article that names none. The local blog is one only where no `blog` is
    /// configured, and then it still serves as the gate for the others.
    pub fn targets(&self) -> Vec<Target> {
        Target::ALL.into_iter().filter(|&target| self.destination(target).is_some()).collect()
    }
}

/// What to do about a lock that another program holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnBusy {
    /// Queue for it.
    #[serde(alias = "Wait", alias = "WAIT")]
    Wait,
    /// Leave the work to the next run.
    #[serde(alias = "Defer", alias = "DEFER")]
    Defer,
}

/// How outages are waited out.
#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Retry {
    /// The first wait. Each later one is twice as long.
    pub first: Period,
    /// The longest wait.
    pub longest: Period,
    /// How long to keep trying before the package has failed.
    pub give_up: Period,
}

impl Default for Retry {
    fn default() -> Self {
        Self {
            first: Period::seconds(5),
            longest: Period::seconds(30 * 60),
            give_up: Period::seconds(24 * 3600),
        }
    }
}

/// The audit log's settings.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Audit {
    /// A private git remote that the audit log is pushed to.
    pub backup: Option<String>,
}

/// A named time zone, or by default the machine's.
#[derive(Debug, Clone, Default)]
pub struct Zone(Option<TimeZone>);

impl FromStr for Zone {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        TimeZone::get(name)
            .map(|zone| Self(Some(zone)))
            .map_err(|_| format!("`{name}` is not a time zone such as Asia/Tokyo"))
    }
}
