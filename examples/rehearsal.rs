//! The whole desk against stand-ins for note and Substack: three readable addresses, and no account.
//! `make rehearsal` runs it.

#![expect(clippy::unwrap_used, reason = "a rehearsal that cannot run has nothing to show")]

#[path = "../tests/standins/mod.rs"]
mod standins;
#[path = "../tests/suite/support/mod.rs"]
mod support;

use std::io::{self, IsTerminal};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use henshubu::desk::secrets::Secret;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use standins::note::{NoteStandin, SESSION};
use standins::substack::{SID, SubstackStandin};
use support::TestDesk;

const LOGINS: [(Secret, &str); 2] = [(Secret::NoteSession, SESSION), (Secret::SubstackSid, SID)];

/// Publish an article to a throwaway blog and to stand-ins for note and Substack
#[derive(Parser)]
struct Args {
    /// An article's folder or Markdown file. Default: the Japanese example
    article: Option<PathBuf>,
    /// Only start the stand-ins, and print how to point a desk of your own at them
    #[arg(long, conflicts_with = "article")]
    serve: bool,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let (note, substack) = (NoteStandin::start(), SubstackStandin::start());
    let settings = note.settings() + &substack.settings(false);
    if args.serve {
        println!("# Add to the desk's henshubu.yaml:\n{settings}");
        println!("# Set in the shell that runs the desk:");
        LOGINS
            .iter()
            .for_each(|(secret, cookie)| println!("export {}={cookie}", secret.variable()));
        serve_until_stopped();
        return ExitCode::SUCCESS;
    }

    // The blog's address has to outlive `submit`, so its port is chosen here.
    let listen = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut desk = TestDesk::with_settings(&format!("listen: {listen}\n{settings}")).with_browser();
    LOGINS.iter().for_each(|(secret, cookie)| desk.set_env(secret.variable(), *cookie));
    let example = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("examples/one-mac-desk");
    let article = std::path::absolute(args.article.unwrap_or_else(example)).unwrap();
    if !desk.command(&["submit", "--wait"]).arg(article).status().unwrap().success() {
        return ExitCode::FAILURE;
    }
    let (notes, posts) = (note.site().published().len(), substack.site().published().len());
    println!("\nPosts on note: {notes}. On Substack: {posts}. Emails: {}.", substack.site().emails);

    if io::stdout().is_terminal() {
        let daemon = desk.watch();
        println!("The board: {}/board/\nThe desk: {}", daemon.url(), desk.root().display());
        serve_until_stopped();
    }
    ExitCode::SUCCESS
}

fn serve_until_stopped() {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP]).unwrap();
    eprintln!("\nServing until Ctrl-C. Nothing is kept.");
    signals.forever().next();
}
