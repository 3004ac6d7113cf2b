//! A real IMAP server on loopback, for one test.

use std::fs::{self, File, Permissions};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use crate::support::{eventually, finish};

pub const USER: &str = "owner@example.com";
pub const PASSWORD: &str = "abcdefghijklmnop";
/// A folder beside the inbox.
pub const LABEL: &str = "仕事 R&D 通知";

pub struct Dovecot {
    pub port: u16,
    pub tls_port: u16,
    folder: TempDir,
    process: Child,
}

impl Dovecot {
    pub fn start() -> Self {
        // A socket's path is short, and the mail's owner must be able to reach the folder.
        let open_to_all = Permissions::from_mode(0o755);
        let folder = tempfile::Builder::new().permissions(open_to_all).tempdir_in("/tmp").unwrap();
        let root = folder.path().display().to_string();
        fs::create_dir(folder.path().join("home")).unwrap();
        fs::set_permissions(folder.path().join("home"), Permissions::from_mode(0o777)).unwrap();
        output(
            "openssl",
            &format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost \
             -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE \
             -keyout {root}/key.pem -out {root}/cert.pem"
            ),
        );
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [port, tls_port] = listeners.map(|listener| listener.local_addr().unwrap().port());
        fs::write(folder.path().join("dovecot.conf"), configuration(&root, port, tls_port))
            .unwrap();
        let log = folder.path().join("stderr");
        let mut command = Command::new(program());
        command
            .args(["-F", "-c", &format!("{root}/dovecot.conf")])
            .stderr(File::create(&log).unwrap());
        let mut dovecot = Self { port, tls_port, folder, process: command.spawn().unwrap() };
        assert!(eventually(|| {
            assert!(
                dovecot.process.try_wait().unwrap().is_none(),
                "{:?}",
                fs::read_to_string(&log)
            );
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        }));
        dovecot
    }

    /// Its self-signed certificate.
    pub fn certificate(&self) -> PathBuf {
        self.folder.path().join("cert.pem")
    }

    /// The `mail` key of a desk's `replies` section.
    pub fn settings(&self) -> String {
        format!("mail: {{user: {USER}, server: 'imap://127.0.0.1:{}', every: 1s}}", self.port)
    }

    /// Delivers a mail in ISO-2022-JP.
    pub fn deliver(&self, from: &str, subject: &str, body: &str) {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let jis = |text: &str| encoding_rs::ISO_2022_JP.encode(text).0.into_owned();
        let head = format!(
            "From: {from}\r\nSubject: =?ISO-2022-JP?B?{}?=\r\n\
             Content-Type: text/plain; charset=ISO-2022-JP\r\n\r\n",
            BASE64_STANDARD.encode(jis(subject))
        );
        self.session().append("INBOX", &[head.into_bytes(), jis(body)].concat()).finish().unwrap();
    }

    pub fn unread(&self) -> usize {
        let mut session = self.session();
        session.examine("INBOX").unwrap();
        session.search("UNSEEN").unwrap().len()
    }

    fn session(&self) -> imap::Session<TcpStream> {
        let mut client = imap::Client::new(TcpStream::connect(("127.0.0.1", self.port)).unwrap());
        client.read_greeting().unwrap();
        client.login(USER, PASSWORD).map_err(|(error, _)| error).unwrap()
    }
}

impl Drop for Dovecot {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", fs::read_to_string(self.folder.path().join("log")).unwrap_or_default());
        }
        let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        let _ = self.process.wait();
    }
}

/// It is in `sbin`, which is not on every user's path.
fn program() -> &'static str {
    Some("/usr/sbin/dovecot").filter(|path| fs::exists(path).unwrap()).unwrap_or("dovecot")
}

fn output(program: &str, arguments: &str) -> String {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace());
    finish(command).exits(0).stdout.trim().to_owned()
}

fn configuration(root: &str, port: u16, tls_port: u16) -> String {
    // Dovecot refuses to handle mail as root, and anyone else can run it only as themselves.
    let user = if geteuid().is_root() { "nobody".to_owned() } else { output("id", "-un") };
    let group = output("id", &format!("-gn {user}"));
    let by_version = if output(program(), "--version").starts_with("2.3") {
        format!(
            "ssl_cert = <{root}/cert.pem\nssl_key = <{root}/key.pem\ndisable_plaintext_auth = no
            mail_location = maildir:{root}/home/mail
            passdb {{\n driver = static\n args = password={PASSWORD}\n}}
            userdb {{\n driver = static\n args = uid={user} gid={group} home={root}/home\n}}"
        )
    } else {
        format!(
            "dovecot_config_version = 2.4.0\ndovecot_storage_version = 2.4.0
            ssl_server_cert_file = {root}/cert.pem\nssl_server_key_file = {root}/key.pem
            auth_allow_cleartext = yes\nmail_driver = maildir\nmail_path = {root}/home/mail
            passdb static {{\n password = {PASSWORD}\n}}
            userdb static {{\n fields {{\n uid = {user}\n gid = {group}\n home = {root}/home\n }}\n}}"
        )
    };
    format!(
        "{by_version}
        protocols = imap\nlisten = 127.0.0.1\nfirst_valid_uid = 1\nauth_failure_delay = 0
        base_dir = {root}/run\nstate_dir = {root}/state\nlog_path = {root}/log
        default_login_user = {user}\ndefault_internal_user = {user}\ndefault_internal_group = {group}
        namespace inbox {{\n inbox = yes\n mailbox \"{LABEL}\" {{\n auto = create\n }}\n}}
        service anvil {{\n chroot =\n}}
        service imap-login {{
          chroot =
          inet_listener imap {{\n port = {port}\n}}
          inet_listener imaps {{\n port = {tls_port}\n ssl = yes\n}}
        }}\n"
    )
}
