//! The secret that opens the board.

use std::net::SocketAddr;

use secrecy::{ExposeSecret, SecretString};

use crate::desk::secrets::{self, Secret};
use crate::problem::Problem;

/// The fewest characters of a token that cannot be guessed over a network.
const SHORTEST_TOKEN: usize = 16;

/// The token that the daemon's board asks for. One that listens beyond loopback must have one.
pub fn required_at(listen: SocketAddr) -> Result<Option<SecretString>, Problem> {
    let (token, name) = (Secret::BoardToken.get()?, Secret::BoardToken.variable());
    let what = match &token {
        Some(token) if token.expose_secret().chars().count() < SHORTEST_TOKEN => {
            format!("{name} has fewer than {SHORTEST_TOKEN} characters")
        }
        None if !listen.ip().is_loopback() => {
            format!("`listen: {listen}` opens the board to other machines, so it needs a token")
        }
        _ => return Ok(token),
    };
    let file = secrets::file();
    let remedy = format!("Set {name} to a long random word, in {}", file.display());
    Err(Problem::new(what, remedy))
}
