//! Having the system's service manager run a desk.

use std::path::PathBuf;
use std::str::FromStr;
use std::{env, io};

use minijinja::value::{Serde, Value};
use minijinja::{Environment, context};
use serde::Serialize;

use crate::desk::Desk;
use crate::durable;
use crate::hash::Digest;
use crate::problem::Problem;
use crate::yaml::values::Period;

/// A service reads no shell profile, so it is given these as they are now. None is a secret.
const INHERITED: [&str; 3] = ["PATH", "XDG_CONFIG_HOME", "TZ"];

/// A service manager.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Manager {
    /// Linux: a user unit
    Systemd,
    /// macOS: a launch agent
    Launchd,
}

impl Default for Manager {
    fn default() -> Self {
        if cfg!(target_os = "macos") { Self::Launchd } else { Self::Systemd }
    }
}

/// A timer's rhythm, as marks on the clock: only such timers make up for a run missed in sleep.
#[derive(Debug, Clone, Serialize)]
pub struct Every {
    unit: &'static str,
    marks: Vec<usize>,
}

impl FromStr for Every {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let seconds = written.parse::<Period>()?.0.as_secs() as usize;
        let dividing = |(unit, length, round): (_, usize, usize)| {
            let step = seconds / length;
            (seconds.is_multiple_of(length) && round.is_multiple_of(step))
                .then(|| Self { unit, marks: (0..round).step_by(step).collect() })
        };
        [("Hour", 3600, 24), ("Minute", 60, 60)].into_iter().find_map(dividing).ok_or_else(|| {
            "give whole minutes that divide an hour, or hours that divide a day, such as 15m".into()
        })
    }
}

/// The files that make a desk a service, and how to start it.
#[derive(Debug, Serialize)]
pub struct Service {
    /// The files.
    pub files: Vec<File>,
    /// The commands that start it, now and at each boot or login.
    pub start: Vec<String>,
    /// The timer of an earlier installation, which would otherwise go on firing.
    #[serde(skip)]
    obsolete: Option<PathBuf>,
}

/// One file of a service.
#[derive(Debug, Serialize)]
pub struct File {
    /// Where the manager looks for it.
    pub path: PathBuf,
    /// Its text.
    pub text: String,
}

impl Service {
    /// The service that keeps `watch` going, or with `every` starts `run`. Nothing is written.
    pub fn plan(desk: &Desk, manager: Manager, every: Option<&Every>) -> Result<Self, Problem> {
        let homeless = || Problem::new("this user has no home folder", "Set HOME");
        let home = dirs::home_dir().ok_or_else(homeless)?;
        let program = env::current_exe()
            .map_err(|error| Problem::new(error.to_string(), "Run henshubu by its full path"))?;
        let (name, job) = (name_of(desk), if every.is_some() { "run" } else { "watch" });
        let (program, root) = (program.to_string_lossy(), desk.root().to_string_lossy());
        let inherited = INHERITED.iter().filter_map(|name| Some((name, env::var(name).ok()?)));
        let values = context! {
            name => name.as_str(),
            home => home.to_string_lossy(),
            every => Value::from(Serde(every)),
            command => Value::from(Serde([&*program, job, "--desk", &*root])),
            environment => Value::from(Serde(Vec::from_iter(inherited))),
        };
        let file = |template, path| fill(desk, template, &values).map(|text| File { path, text });
        if manager == Manager::Launchd {
            let path = home.join(format!("Library/LaunchAgents/{name}.plist"));
            let quoted = shell_words::quote(&path.to_string_lossy()).into_owned();
            let start = vec![format!("launchctl bootstrap gui/$(id -u) {quoted}")];
            return Ok(Self { files: vec![file("launchd.plist", path)?], start, obsolete: None });
        }
        let units = dirs::config_dir().ok_or_else(homeless)?.join("systemd/user");
        let [service, timer] = ["service", "timer"].map(|end| units.join(format!("{name}.{end}")));
        let mut files = vec![file("systemd.service", service)?];
        files.extend(every.map(|_| file("systemd.timer", timer.clone())).transpose()?);
        let unit = if every.is_some() { "timer" } else { "service" };
        let start = vec![
            "systemctl --user daemon-reload".into(),
            format!("systemctl --user enable --now {name}.{unit}"),
            "loginctl enable-linger".into(),
        ];
        Ok(Self { files, start, obsolete: every.is_none().then_some(timer) })
    }

    /// Writes the files, in place of those of an earlier installation for the same desk.
    pub fn install(&self) -> io::Result<()> {
        self.files.iter().try_for_each(|file| durable::write(&file.path, &file.text))?;
        self.obsolete.iter().try_for_each(|path| durable::remove(path))
    }
}

/// Tells the desks of one user apart, even two whose folders have the same name.
fn name_of(desk: &Desk) -> String {
    let folder = desk.root().file_name().unwrap_or_default().to_string_lossy();
    let hash = Digest::of(desk.root().as_os_str().as_encoded_bytes()).short(6);
    let words = folder.split(|c: char| !c.is_ascii_alphanumeric());
    let words = words.filter(|word| !matches!(*word, "" | "henshubu")).take(4);
    Vec::from_iter(["henshubu"].into_iter().chain(words).chain([hash.as_str()])).join("-")
}

fn fill(desk: &Desk, template: &str, values: &Value) -> Result<String, Problem> {
    let mut environment = Environment::new();
    environment.add_filter("xml", |text: &str| html_escape::encode_text(text).into_owned());
    // systemd reads a quoted word much as JSON does, and then expands its `%` specifiers.
    environment
        .add_filter("systemd", |text: &str| serde_json::json!(text.replace('%', "%%")).to_string());
    let name = format!("service/{template}");
    let text = environment.render_str(&desk.templates().text(&name)?, values.clone());
    text.map(|text| text + "\n").map_err(|error| {
        Problem::new(error.to_string(), "Correct it, or remove it to use the built-in one")
            .in_file(format!("templates/{name}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rhythm_must_fit_the_clock() {
        let marks = |text: &str| text.parse::<Every>().map(|every| (every.unit, every.marks)).ok();
        assert_eq!(marks("15m"), Some(("Minute", vec![0, 15, 30, 45])));
        assert_eq!(marks("480m"), Some(("Hour", vec![0, 8, 16])));
        assert_eq!(marks("1d"), Some(("Hour", vec![0])));
        for unfit in ["0", "30s", "7m", "90m", "5h", "2d"] {
            assert_eq!(marks(unfit), None, "{unfit}");
        }
    }
}
