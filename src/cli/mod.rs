//! The command line: one file for each command. Results go to stdout, progress and logs to stderr.

mod adopt;
mod check;
mod completions;
mod doctor;
mod exit;
mod init;
mod lock;
mod log;
mod login;
mod mcp;
mod output;
mod preview;
mod regenerate;
mod render;
mod replies;
mod run;
mod schema;
mod service;
mod site;
mod status;
mod steer;
mod submit;
mod terminal;
mod verify;
mod watch;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use clap::Parser;

use self::exit::{Exit, Failure};
use crate::desk::Desk;
use crate::package::state::Command as Steering;

/// An editorial desk for writing agents: drop a folder, get an illustrated article on a blog,
/// note.com and Substack, exactly once.
#[derive(Debug, Parser)]
#[command(
    version,
    after_help = "Exit status: 0 all well; 1 a package or check needs attention; 2 wrong usage or settings."
)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

/// The options that every command takes.
#[derive(Debug, clap::Args)]
struct Global {
    /// The desk's folder
    #[arg(long, global = true, value_name = "DIR", default_value = ".", display_order = 100)]
    desk: PathBuf,
    /// Report in JSON
    #[arg(long, global = true, display_order = 101)]
    json: bool,
    /// Set when a command has gone ahead under older settings.
    #[arg(skip)]
    settings_fault: OnceLock<String>,
}

impl Global {
    fn open_desk(&self) -> Result<Desk, Failure> {
        let desk = Desk::open(&self.desk).map_err(Failure::usage)?;
        if let Some(fault) = desk.settings_fault() {
            self.settings_fault.get_or_init(|| crate::ops::office::superseded(fault));
        }
        Ok(desk)
    }
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Set up a desk
    Init(init::Args),
    /// Prove each configured part, and say how to mend what fails
    Doctor(doctor::Args),
    /// Log in to a service by hand, and keep the login
    Login(login::Args),
    /// Have the system run the desk
    Service(service::Args),
    /// Drop article folders or Markdown files
    Submit(submit::Args),
    /// Run the desk until stopped, and serve the board and the local blog
    Watch(watch::Args),
    /// Work until nothing can move
    Run(run::Args),
    /// Show how packages and drops stand
    Status(status::Args),
    /// Show a package's history
    Log(log::Args),
    /// Take the files as they are now, and go on
    Retry(steer::RetryArgs),
    /// Accept the findings that `problem` shows, for this revision only
    Approve(steer::Args),
    /// Stop before the next outside effect
    Hold(steer::Args),
    /// Take articles off their targets
    Withdraw(steer::Args),
    /// Settle an unknown outcome: say which post is the package's, or that none is
    Adopt(adopt::Args),
    /// Validate an article, run the guards, and list what each target cannot show
    Check(check::Args),
    /// View an article's three copies, reloading on save
    Preview(preview::Args),
    /// Print one copy of an article
    Render(render::Args),
    /// Check live pages in a real browser
    Verify(verify::Args),
    /// Make a picture again from its JSON
    Regenerate(regenerate::Args),
    /// Work on the built-in blog
    Site(site::Args),
    /// Run another program while holding one of the desk's locks
    Lock(lock::Args),
    /// Answer clients' messages
    Replies(replies::Args),
    /// Serve the agents' interface (MCP) on standard input and output
    Mcp(mcp::Args),
    /// Print a JSON Schema
    Schema(schema::Args),
    /// Print shell completions
    Completions(completions::Args),
}

/// Runs the command on this process's command line.
pub fn main() -> ExitCode {
    let Cli { global, command } = Cli::parse();
    let global = &global;
    let end = match command {
        Command::Init(args) => init::run(args, global),
        Command::Doctor(args) => doctor::run(args, global),
        Command::Login(args) => login::run(args, global),
        Command::Service(args) => service::run(args, global),
        Command::Submit(args) => submit::run(args, global),
        Command::Watch(args) => watch::run(args, global),
        Command::Run(args) => run::run(args, global),
        Command::Status(args) => status::run(args, global),
        Command::Log(args) => log::run(args, global),
        Command::Retry(args) => steer::retry(args, global),
        Command::Approve(args) => steer::run(args, &Steering::Approve, global),
        Command::Hold(args) => steer::run(args, &Steering::Hold, global),
        Command::Withdraw(args) => steer::run(args, &Steering::Withdraw, global),
        Command::Adopt(args) => adopt::run(args, global),
        Command::Check(args) => check::run(args, global),
        Command::Preview(args) => preview::run(args, global),
        Command::Render(args) => render::run(args, global),
        Command::Verify(args) => verify::run(args, global),
        Command::Regenerate(args) => regenerate::run(args, global),
        Command::Site(args) => site::run(args, global),
        Command::Lock(args) => lock::run(args, global),
        Command::Replies(args) => replies::run(args, global),
        Command::Mcp(args) => mcp::run(args, global),
        Command::Schema(args) => schema::run(args, global),
        Command::Completions(args) => completions::run(args),
    };
    exit::conclude(match (end, global.settings_fault.get()) {
        (Ok(Exit::Well | Exit::Attention), Some(fault)) => Err(Failure::usage(fault)),
        (end, _) => end,
    })
}
