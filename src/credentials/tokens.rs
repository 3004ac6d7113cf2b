//! Tokens and secret addresses that are known by how they begin.

use std::ops::RangeInclusive;

use super::{Found, alphanumeric_or, leading, placeholder, runs};

/// No shape is shorter, so ordinary words are passed over unread.
const SHORTEST: usize = 20;
const ANY: usize = usize::MAX;

/// One issuer's way of writing a secret: a prefix, and then a body.
struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// What the body may hold besides letters and digits.
    symbols: &'static str,
    length: RangeInclusive<usize>,
    /// What the body must hold, where the prefix alone says too little.
    holds: &'static str,
}

const fn shape(
    kind: &'static str,
    prefixes: &'static [&'static str],
    symbols: &'static str,
    length: RangeInclusive<usize>,
) -> Shape {
    Shape { kind, prefixes, symbols, length, holds: "" }
}

#[rustfmt::skip]
const SHAPES: &[Shape] = &[
    shape("an AWS access key", &["AKIA", "ASIA"], "", 16..=16),
    shape("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], "_", 30..=ANY),
    shape("a GitLab token", &["glpat-", "glrt-", "gldt-"], "_-.", 20..=ANY),
    shape("an Anthropic API key", &["sk-ant-"], "_-", 24..=ANY),
    shape("an API key", &["sk-", "gsk_", "xai-", "pplx-", "r8_", "nvapi-", "tvly-"], "_-", 24..=ANY),
    shape("a Hugging Face token", &["hf_"], "", 30..=ANY),
    shape("a Google API key", &["AIza"], "_-", 35..=35),
    shape("a Google OAuth secret", &["GOCSPX-", "ya29."], "_-.", 24..=ANY),
    shape("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"], "-", 20..=ANY),
    shape("a Stripe key", &["sk_live_", "rk_live_", "whsec_"], "", 20..=ANY),
    shape("an npm token", &["npm_"], "", 36..=ANY),
    shape("a PyPI token", &["pypi-AgE"], "_-", 50..=ANY),
    shape("a Docker Hub token", &["dckr_pat_"], "_-", 24..=ANY),
    shape("a DigitalOcean token", &["dop_v1_", "doo_v1_"], "", 64..=ANY),
    shape("a Shopify token", &["shpat_", "shpss_", "shpca_"], "", 32..=ANY),
    shape("a Notion token", &["ntn_"], "", 40..=ANY),
    shape("a Tailscale key", &["tskey-"], "-", 30..=ANY),
    shape("an age secret key", &["AGE-SECRET-KEY-1"], "", 58..=ANY),
    Shape { holds: ".", ..shape("a SendGrid key", &["SG."], "_-.", 66..=67) },
    Shape { holds: ".eyJ", ..shape("a JSON Web Token", &["eyJ"], "_-.", 60..=ANY) },
    Shape { holds: ".", ..shape("a session cookie", &["s%3A"], "_-.%", 60..=ANY) },
    shape("a Slack webhook address", &["hooks.slack.com/services/", "hooks.slack.com/workflows/", "hooks.slack.com/triggers/"], "/", 36..=ANY),
    shape("a Discord webhook address", &["discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "discord.com/api/v10/webhooks/"], "/_-", 40..=ANY),
    shape("a Teams webhook address", &["webhook.office.com/webhookb2/"], "/@-", 60..=ANY),
    Shape { holds: ":", ..shape("a Telegram bot address", &["api.telegram.org/bot"], ":_-", 40..=ANY) },
    Shape { holds: "/private-", ..shape("a secret calendar address", &["google.com/calendar/ical/"], "/%@._-", 30..=ANY) },
    shape("a secret calendar address", &["icloud.com/published/"], "/_-", 40..=ANY),
    shape("a secret calendar address", &["outlook.office365.com/owa/calendar/", "outlook.live.com/owa/calendar/"], "/@._-", 60..=ANY),
];

pub(super) fn find(text: &str) -> Vec<Found> {
    let mut found = Vec::new();
    for (offset, run) in runs(text, SHORTEST, |byte| byte.is_ascii_graphic()) {
        // A body that was read once is not read again for its shape, which keeps the scan linear.
        let mut read_to = [0; SHAPES.len()];
        for start in (0..=run.len() - SHORTEST).filter(|&start| starts_word(run, start)) {
            for (shape, read_to) in SHAPES.iter().zip(&mut read_to) {
                let Some(rest) = shape.after_prefix(&run[start..]).filter(|_| start >= *read_to)
                else {
                    continue;
                };
                let body = leading(rest, alphanumeric_or(shape.symbols));
                *read_to = run.len() - rest.len() + body.len();
                if shape.accepts(body) {
                    let end = *read_to - (body.len() - body.trim_end_matches('.').len());
                    found.push(Found { kind: shape.kind, range: offset + start..offset + end });
                }
            }
        }
    }
    found
}

impl Shape {
    fn after_prefix<'a>(&self, text: &'a str) -> Option<&'a str> {
        self.prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
    }

    fn accepts(&self, body: &str) -> bool {
        // What stands before `holds` is public, such as a calendar owner's address.
        let Some((_, secret)) = body.split_once(self.holds) else { return false };
        let is_slug = !body.contains(|c: char| c.is_ascii_uppercase())
            && body.split(['-', '_']).all(|word| word.len() < 16);
        self.length.contains(&body.len()) && !is_slug && !placeholder::is_marked(secret)
    }
}

/// Whether a word starts here. The last character of an escape, `\n` or `%3D`, belongs to none.
fn starts_word(run: &str, start: usize) -> bool {
    let (before, rest) = run.as_bytes().split_at(start);
    match before {
        _ if !rest.first().is_some_and(u8::is_ascii_alphabetic) => false,
        [] | [.., b'\\', _] | [.., b'%', _, _] => true,
        [.., before] => !before.is_ascii_alphanumeric(),
    }
}
