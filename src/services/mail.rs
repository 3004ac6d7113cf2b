//! New mail over IMAP. The mailbox is only examined, so nothing in it is marked, moved or deleted.

use std::io::{Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use base64::Engine;
use base64::alphabet::IMAP_MUTF7;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use mail_parser::MessageParser;
use regex::{Captures, Regex};
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use rustls_platform_verifier::ConfigVerifierExt;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};

use crate::cx::Cx;
use crate::desk::secrets::Secret;
use crate::desk::settings::replies::{ImapServer, Mailbox};
use crate::kill_point;
use crate::problem::Problem;
use crate::stop::Stop;

const TIMEOUT: Duration = Duration::from_secs(30);
/// The most mails that one look reads. Older ones are passed over.
const MAILS: usize = 50;
/// How much of each is read.
const MAIL_BYTES: usize = 256 * 1024;

/// How far a mailbox has been read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    validity: u32,
    next: u32,
}

/// One mail, decoded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mail {
    /// Its subject.
    pub subject: String,
    /// Its text and its HTML.
    pub body: String,
}

/// The mails from exactly `sender` that have arrived since `cursor`, and the cursor after them.
/// With no cursor, or one from before the mailbox was renumbered, nothing counts as new.
pub fn arrivals(
    mailbox: &Mailbox,
    password: SecretString,
    sender: &str,
    cursor: Option<Cursor>,
    cx: &Cx,
) -> Result<(Vec<Mail>, Cursor), Stop> {
    let (mailbox, sender, timeout) = (mailbox.clone(), sender.to_owned(), cx.timeout(TIMEOUT)?);
    let read = cx.interruptible(move || {
        let failed = |why: &dyn std::fmt::Display| {
            Stop::outage(format!("the mailbox at {} cannot be read: {why}", mailbox.server.host))
        };
        let stream = connect(&mailbox.server, timeout).map_err(|error| failed(&error))?;
        let mut client = imap::Client::new(stream);
        client.read_greeting().map_err(|error| failed(&error))?;
        let mut session = match client.login(&mailbox.user, password.expose_secret()) {
            Ok(session) => session,
            Err((imap::Error::No(_), _)) => return Err(refused(&mailbox.user)),
            Err((error, _)) => return Err(failed(&error)),
        };
        let read = read_new(&mut session, &mailbox.folder, &sender, cursor);
        // What has been read is good whether or not the server says goodbye.
        let _ = session.logout();
        read.map_err(|error| failed(&error))
    })?;
    kill_point::pass("a look at the mailbox");
    read
}

trait Stream: Read + Write {}
impl<S: Read + Write> Stream for S {}

fn connect(
    server: &ImapServer,
    timeout: Duration,
) -> Result<Box<dyn Stream>, Box<dyn std::error::Error>> {
    let mut attempt = Err(std::io::Error::other("its name has no address"));
    for address in (server.host.as_str(), server.port).to_socket_addrs()? {
        attempt = attempt.or_else(|_| TcpStream::connect_timeout(&address, timeout));
    }
    let socket = attempt?;
    socket.set_read_timeout(Some(timeout))?;
    socket.set_write_timeout(Some(timeout))?;
    if !server.tls {
        return Ok(Box::new(socket));
    }
    let config = Arc::new(ClientConfig::with_platform_verifier()?);
    let connection = ClientConnection::new(config, server.host.clone().try_into()?)?;
    Ok(Box::new(StreamOwned::new(connection, socket)))
}

fn read_new(
    session: &mut imap::Session<Box<dyn Stream>>,
    folder: &str,
    sender: &str,
    cursor: Option<Cursor>,
) -> imap::Result<(Vec<Mail>, Cursor)> {
    let state = session.examine(wire_name(folder))?;
    let now =
        Cursor { validity: state.uid_validity.unwrap_or(0), next: state.uid_next.unwrap_or(1) };
    let Some(Cursor { next, .. }) = cursor.filter(|old| old.validity == now.validity) else {
        return Ok((Vec::new(), now));
    };
    let quoted = sender.replace(|c: char| !c.is_ascii_graphic() || matches!(c, '"' | '\\'), "");
    // `n:*` includes the newest mail even if its number is below n.
    let found = session.uid_search(format!("UID {next}:* FROM \"{quoted}\""))?;
    let mut uids: Vec<_> = found.into_iter().filter(|uid| (next..now.next).contains(uid)).collect();
    uids.sort_unstable();
    let newest: Vec<_> = uids.iter().rev().take(MAILS).map(u32::to_string).collect();
    if newest.is_empty() {
        return Ok((Vec::new(), now));
    }
    let fetched = session.uid_fetch(newest.join(","), format!("BODY.PEEK[]<0.{MAIL_BYTES}>"))?;
    Ok((fetched.iter().filter_map(|mail| decode(mail.body()?, sender)).collect(), now))
}

/// A folder's name in IMAP's own UTF-7, which the library leaves to its caller. Gmail's folders are
/// the owner's labels, in any script.
fn wire_name(folder: &str) -> String {
    static SHIFTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("&|[^ -~]+").expect("a valid pattern"));
    let shift = |run: &Captures<'_>| {
        let units = run[0].trim_start_matches('&').encode_utf16();
        let bytes: Vec<_> = units.flat_map(u16::to_be_bytes).collect();
        format!("&{}-", GeneralPurpose::new(&IMAP_MUTF7, NO_PAD).encode(bytes))
    };
    SHIFTED.replace_all(folder, shift).into_owned()
}

/// The server's search matches any part of the header, a display name included.
fn decode(raw: &[u8], sender: &str) -> Option<Mail> {
    let message = MessageParser::default().parse(raw)?;
    let is_from_sender = message.from()?.first()?.address()?.eq_ignore_ascii_case(sender);
    let parts = message.text_body().chain(message.html_body());
    is_from_sender.then(|| Mail {
        subject: message.subject().unwrap_or_default().to_owned(),
        body: parts.filter_map(|part| part.text()).collect::<Vec<_>>().join("\n"),
    })
}

fn refused(user: &str) -> Stop {
    Stop::Login(Problem::new(
        format!("the mail server refused the password of {user}"),
        format!("Make an app password, and put it in {}", Secret::ImapPassword.variable()),
    ))
}
