//! `henshubu login`.

use std::io::{self, IsTerminal, Read};
use std::time::Duration;

use serde_json::json;

use super::{Exit, Failure, Global, terminal};
use crate::clock::Clock;
use crate::cx::Cx;
use crate::desk::{Desk, secrets};
use crate::ops::login::{self, CookieSite};
use crate::ops::replies;
use crate::text;

/// How long the owner has to log in.
const PATIENCE: Duration = Duration::from_mins(30);
/// Far more than a whole `Cookie` header.
const PASTED_BYTES: u64 = 64 * 1024;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where to log in
    #[arg(ignore_case = true)]
    service: Service,
    /// Take the cookie from standard input, on a machine with no screen
    #[arg(long)]
    stdin: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Service {
    Note,
    Substack,
    Crowdworks,
}

pub fn run(args: Args, global: &Global) -> Result<Exit, Failure> {
    let desk = global.open_desk()?;
    let settings = desk.settings();
    let site = match args.service {
        Service::Note => CookieSite::Note,
        Service::Substack => CookieSite::Substack,
        Service::Crowdworks => return keep_in_browser(&args, &desk),
    };
    let proof = if args.stdin {
        site.take_pasted(&paste(site)?, settings, &context()?)?
    } else {
        let page = site.login_page(settings).ok_or_else(no_section)?;
        terminal::say("Log in by hand in the window that opens. It closes once the login works");
        let spinner = terminal::spinner("waiting for you to log in");
        let report = |why: &str| terminal::say(why);
        let proof = site.take_from_browser(&page, &desk, report, &context()?)?;
        drop(spinner);
        proof
    };
    if site.secret().in_environment().is_some() {
        let variable = site.secret().variable();
        terminal::say(format_args!("{variable} is set, and wins over the stored login. Unset it"));
    }
    let (account, file) = (proof.map(|proof| proof.account), secrets::file());
    global.report(&json!({"account": account, "file": file}), || match &account {
        Some(account) => format!("Logged in as {account}. The login is in {}", file.display()),
        None => format!("Stored in {}, unproved: the settings name no account", file.display()),
    })?;
    Ok(Exit::Well)
}

/// For a site that the desk itself reads in the browser, the profile is the login.
fn keep_in_browser(args: &Args, desk: &Desk) -> Result<Exit, Failure> {
    if args.stdin {
        return Err(Failure::usage("this login lives in the browser. Leave out --stdin"));
    }
    let page = replies::login_page(desk).map_err(Failure::usage)?;
    terminal::say("Log in by hand in the window that opens, then close it");
    login::show_until_closed(&page, desk, &context()?)?;
    replies::request_patrol(desk)?;
    Ok(Exit::Well)
}

fn paste(site: CookieSite) -> Result<String, Failure> {
    let (stdin, mut bytes) = (io::stdin(), Vec::new());
    if stdin.is_terminal() {
        terminal::say(format_args!("Paste the cookie {} and press Enter", site.cookie_names()[0]));
        return Ok(stdin.lines().next().transpose()?.unwrap_or_default());
    }
    stdin.take(PASTED_BYTES).read_to_end(&mut bytes)?;
    Ok(text::decode(&bytes)?)
}

fn context() -> io::Result<Cx> {
    Ok(Cx::new(Clock::system(), terminal::on_signal()?, PATIENCE))
}

fn no_section() -> Failure {
    Failure::usage("henshubu.yaml has no section for this service. Add one, then log in")
}
