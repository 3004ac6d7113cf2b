//! Secrets with no shape of their own, known by the name or the place that they are given.

use super::{Found, alphanumeric_or, leading, placeholder, runs};

/// How far a name and its value are looked for on either side of what joins them.
const REACH: usize = 64;
/// How much of a value is judged. All of it is redacted.
const JUDGED: usize = 128;

const COOKIES: [(&str, &str); 3] = [
    ("_note_session_v5", "a note session cookie"),
    ("substack.sid", "a Substack session cookie"),
    ("connect.sid", "a session cookie"),
];

/// The endings of names, in lower case and without separators.
const PASSWORD_NAMES: &[&str] = &["password", "passwd", "passphrase", "パスワード"];
#[rustfmt::skip]
const SECRET_NAMES: &[&str] = &[
    "secret", "token", "apikey", "accesskey", "accountkey", "authkey", "secretkey", "secretkeybase",
    "privatekey", "credential", "credentials", "authorization", "トークン", "シークレット", "apiキー",
    "アクセスキー", "シークレットキー",
];
/// Endings that mean a secret only in the name of an environment variable.
const VARIABLE_NAMES: &[&str] = &["_KEY", "_PASS", "_PWD", "_SESSION", "_SID", "_COOKIE"];
/// Words in the name of a value that is there to be shown.
const PUBLIC_NAMES: &[&str] = &["public", "publishable", "sitekey", "gpg", "cache", "pagetoken"];

/// Programs whose `-p` gives a password.
const LOGIN_COMMANDS: &[&str] = &["mysql", "mariadb", "mongo", "sshpass", " login"];

/// The login cookies of note and Substack, in a header, a cookie jar or a browser's export.
pub(super) fn cookies(text: &str) -> impl Iterator<Item = Found> {
    COOKIES.into_iter().filter(|(name, _)| text.contains(name)).flat_map(move |(name, kind)| {
        let is_value = alphanumeric_or("%._+/-");
        let mut read_to = 0;
        text.match_indices(name).filter_map(move |(start, _)| {
            let after = Some(start + name.len()).filter(|&after| after > read_to)?;
            let near = &text[after..text.floor_char_boundary(after + REACH)];
            let start = after + runs(near, 20, is_value).next()?.0;
            let value = leading(&text[start..], is_value);
            read_to = start + value.len();
            let is_secret = !value.starts_with("//") && placeholder::is_random(value);
            is_secret.then_some(Found { kind, range: start..read_to })
        })
    })
}

/// The password in `scheme://user:password@host`.
pub(super) fn url_passwords(text: &str) -> impl Iterator<Item = Found> {
    text.match_indices("://").filter_map(|(scheme_end, separator)| {
        let start = scheme_end + separator.len();
        let authority =
            leading(&text[start..], |byte| byte.is_ascii_graphic() && !b"/?\"'`".contains(&byte));
        let (account, host) = authority.rsplit_once('@')?;
        let (user, password) = account.split_once(':')?;
        let start = start + user.len() + 1;
        let is_real = user.bytes().all(alphanumeric_or("%._+@-"))
            && !host.is_empty()
            && !is_stock_password(user, password);
        is_real.then(|| Found { kind: "a password in a URL", range: start..start + password.len() })
    })
}

/// Whether a password is one that manuals use, or a variable that stands for one.
fn is_stock_password(user: &str, password: &str) -> bool {
    const WORDS: &[&str] = &[
        "pass", "password", "passwd", "pwd", "pw", "secret", "token", "key", "api", "my", "db",
        "user", "admin", "root", "test", "guest", "postgres", "mysql", "foo", "bar", "here",
    ];
    let is_stock = |word: &str| {
        let word = word.to_ascii_lowercase();
        word.is_empty() || WORDS.contains(&word.trim_prefix("my"))
    };
    password == user
        || password.starts_with(['$', '<', '{', '[', '('])
        || password.split(['_', '-', '%']).all(is_stock)
        || placeholder::is_marked(password)
}

/// Random values given to a name that sounds secret: `API_KEY=...`, `"password": "..."`, in the
/// next cell of a table, or in a sentence.
pub(super) fn named_values(text: &str) -> impl Iterator<Item = Found> {
    values_after(text, text.match_indices(['=', ':', '：', '|', 'は']))
        .chain(values_after(text, text.match_indices(" is ")))
}

/// The secrets that follow `signs`, which must be in order.
fn values_after<'a>(
    text: &'a str,
    signs: impl Iterator<Item = (usize, &'a str)>,
) -> impl Iterator<Item = Found> {
    let mut found_to = 0;
    signs.filter_map(move |(at, sign)| {
        let after = Some(at + sign.len()).filter(|&after| after > found_to)?;
        let start = after + value_offset(&text[after..]);
        let near = leading(&text[start..text.floor_char_boundary(start + JUDGED)], is_value);
        if near.len() < Secret::Password.shortest() || text[..after].ends_with("::") {
            return None;
        }
        let secret = Secret::named(&text[text.ceil_char_boundary(at.saturating_sub(REACH))..at])?;
        secret.accepts(near).then(|| {
            found_to = start + leading(&text[start..], is_value).len();
            Found { kind: secret.kind(), range: start..found_to }
        })
    })
}

/// Secrets on a command line: `curl -u me:...`, `mysql -p...`, `--token ...`.
pub(super) fn arguments(text: &str) -> impl Iterator<Item = Found> {
    text.match_indices(" -").filter_map(|(space, _)| {
        let flag = leading(&text[space + 1..], alphanumeric_or("-"));
        let after = space + 1 + flag.len();
        let next = after + value_offset(&text[after..]);
        let is_to_a_login = || {
            let command = &text[text.ceil_char_boundary(space.saturating_sub(2 * REACH))..space];
            LOGIN_COMMANDS.iter().any(|name| command.contains(name))
        };
        let (secret, start) = match flag {
            "-u" | "--user" | "--proxy-user" => {
                return account_password(text, next);
            }
            "-p" if is_to_a_login() => (Secret::Password, next),
            _ if flag.starts_with("-p") && is_to_a_login() => {
                (Secret::Password, space + " -p".len())
            }
            _ if next > after => (Secret::named(flag.strip_prefix("--")?)?, next),
            _ => return None,
        };
        let value = leading(&text[start..], is_value);
        (secret.accepts(&value[..value.len().min(JUDGED)]))
            .then(|| Found { kind: secret.kind(), range: start..start + value.len() })
    })
}

/// The password in the `user:password` at an offset. The place says so much that a long value in
/// mixed case is enough, even if it could be pronounced.
fn account_password(text: &str, at: usize) -> Option<Found> {
    let (user, password) = leading(&text[at..], is_value).split_once(':')?;
    let is_mixed = password.len() >= Secret::Key.shortest()
        && password.contains(char::is_lowercase)
        && password.contains(char::is_uppercase);
    let is_real =
        (is_mixed || Secret::Password.accepts(password)) && !is_stock_password(user, password);
    let start = at + user.len() + 1;
    is_real.then(|| Found { kind: Secret::Password.kind(), range: start..start + password.len() })
}

fn is_value(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`,;\\<>".contains(&byte)
}

/// How far the value stands from its sign, past quotes, emphasis and an HTTP scheme.
fn value_offset(text: &str) -> usize {
    let value = text.trim_start_matches(|c| " \t\u{3000}\"'`\\*>、「『“".contains(c));
    let bare = ["Bearer ", "Basic ", "Token ", "Bot "].iter().find_map(|s| value.strip_prefix(s));
    text.len() - bare.unwrap_or(value).len()
}

/// What a name says that its value is.
#[derive(Clone, Copy)]
enum Secret {
    Password,
    Key,
}

impl Secret {
    /// Reads the name that `before` ends with.
    fn named(before: &str) -> Option<Self> {
        let before = before.trim_end_matches([' ', '\t', '"', '\'', '`', '\\', '*', ']', ':']);
        let in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | ' ');
        let name = &before[before.trim_end_matches(in_name).len()..];
        let plain = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
        let (phrase, last_word) = (plain(name), plain(name.rsplit(' ').next()?));
        if PUBLIC_NAMES.iter().any(|word| last_word.contains(word)) {
            None
        } else if PASSWORD_NAMES.iter().any(|ending| phrase.ends_with(ending)) {
            Some(Self::Password)
        } else {
            let is_key = SECRET_NAMES.iter().any(|ending| phrase.ends_with(ending))
                || VARIABLE_NAMES.iter().any(|ending| name.ends_with(ending));
            is_key.then_some(Self::Key)
        }
    }

    fn kind(self) -> &'static str {
        match self {
            Self::Password => "a password",
            Self::Key => "a secret key or token",
        }
    }

    fn shortest(self) -> usize {
        match self {
            Self::Password => 10,
            Self::Key => 16,
        }
    }

    fn accepts(self, written: &str) -> bool {
        let value = leading(
            written,
            alphanumeric_or(match self {
                Self::Password => "+/=_.~-!#$%&*@^?",
                Self::Key => "+/=_.~-%",
            }),
        );
        let is_code = value.starts_with(['$', '~', '.'])
            || written[value.len()..].starts_with(['(', '[', '{'])
            || written[value.len()..].starts_with("::");
        // A crypto token is known by the public address of its contract. A private key is longer.
        let is_address = value.strip_prefix("0x").is_some_and(|digits| digits.len() == 40);
        value.len() >= self.shortest()
            && !is_code
            && !is_address
            && !value.contains("...")
            && placeholder::is_random(value)
    }
}
